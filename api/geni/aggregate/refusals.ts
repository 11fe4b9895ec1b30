import type { Substrate } from '../../../embedder/substrate.ts';
import { type Denial, isDenial } from '../../../leasing/denial.ts';
import type { Reason } from '../../../model/reason.ts';
import { portUrn } from '../../../model/urn.ts';
import { reasonText } from '../reason-text.ts';
import { CallError, type Code } from './codes.ts';

const BY_REASON: Readonly<Record<string, Code>> = {
  'tag-unavailable': 'vlanUnavailable',
  'tags-exhausted': 'vlanUnavailable',
  'no-common-tag': 'vlanUnavailable',
  'insufficient-bandwidth': 'insufficientBandwidth',
  'insufficient-capacity': 'insufficientNodes',
  'no-host-large-enough': 'insufficientNodes',
  'hosts-fragmented': 'insufficientNodes',
  'name-taken': 'alreadyExists',
  'past-limit': 'outOfRange',
  'term-over': 'outOfRange',
  contended: 'busy',
  'stale-slice': 'busy',
};

const BY_OUTCOME: Readonly<Record<Denial['outcome'], Code>> = {
  invalid: 'badArguments',
  infeasible: 'refused',
  undecided: 'timedOut',
  conflict: 'refused',
  'not-found': 'searchFailed',
};

export function codeOf({ outcome, reasons }: Denial): Code {
  return reasons.map(({ code }) => BY_REASON[code]).find(Boolean) ?? BY_OUTCOME[outcome];
}

/** The result, unless it is a refusal, which ends the call with the nearest code. */
export function accepted<T>(result: T | Denial, substrate: Substrate): T {
  if (!isDenial(result)) return result;
  throw new CallError(codeOf(result), result.reasons.map((reason) => withHop(reason, substrate)).join('\n'));
}

/** Reasons name a port for people; a stitching client knows it, and the far end of its wire, by their URNs. */
function withHop(reason: Reason, substrate: Substrate): string {
  const port = substrate.resolvePort(reason.port ?? '');
  if (!port || BY_REASON[reason.code] !== 'vlanUnavailable') return reasonText(reason);
  const what =
    typeof reason.needed === 'string' ? `VLAN tag ${reason.needed} is not available` : 'No VLAN tag is available';
  const hops = [port, ...substrate.wiring.targetsOf(port)].map(({ advertised }) => portUrn(advertised));
  return `${what} on hop ${hops.join(', nor on hop ')}. ${reasonText(reason)}`;
}
