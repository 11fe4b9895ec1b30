import { ambiguityOf } from '../embedder/indexing/directory.ts';
import { opticalDevicesOf } from '../embedder/indexing/optical.ts';
import type { Substrate } from '../embedder/substrate.ts';
import type { Broker } from '../leasing/broker.ts';
import { deny } from '../leasing/denial.ts';
import { elementsUsedBy } from '../leasing/scheduler/outages.ts';
import { localName } from '../model/names.ts';
import { RefusedError, ServiceError } from './errors.ts';

export interface Element {
  readonly kind: 'domain' | 'switch' | 'port' | 'host';
  readonly id: string;
}

type Candidate = Element | { readonly kind: 'risk' | 'withdrawn'; readonly id: string };

/** The element that has this IRI. */
export function elementOf(substrate: Substrate, id: string): Element | undefined {
  if (substrate.domainOf(id)) return { kind: 'domain', id };
  if (substrate.portOf(id)) return { kind: 'port', id };
  if (substrate.hosts.of(id)) return { kind: 'host', id };
  const isDevice = opticalDevicesOf(substrate).has(id) || substrate.switchOf(id) !== undefined;
  return isDevice ? { kind: 'switch', id } : undefined;
}

/** The IRI of the element that an operator names. What is done to it harms slices, so nothing is guessed. */
export function elementNamed(broker: Broker, name: string, advice = ''): string {
  return theOnly(broker, name, candidatesFor(broker.substrate, name), advice).id;
}

/** As `elementNamed`, but the name may also be that of a risk, which stands for all the ports that state it. */
export function elementsNamed(broker: Broker, name: string): string[] {
  const { substrate } = broker;
  const atRisk = substrate.ports.filter(({ advertised }) => advertised.risks?.includes(name)).map(({ id }) => id);
  const risks = atRisk.length > 0 ? [{ kind: 'risk', id: name } as const] : [];
  const { kind, id } = theOnly(broker, name, [...candidatesFor(substrate, name), ...risks], ' Nor is it a risk.');
  return kind === 'risk' ? atRisk : [id];
}

function candidatesFor(substrate: Substrate, name: string): Element[] {
  const exact = elementOf(substrate, name);
  if (exact) return [exact];
  const named: Element[] = [
    ...substrate.directory.candidates(name),
    ...substrate.hosts.named(name).map(({ advertised: { id } }) => ({ kind: 'host', id }) as const),
  ];
  if (named.length > 0) return named;
  // Plans and refusals show ports and switches by the last part of their IRIs, so that is what people type.
  const shown = [...substrate.ports, ...substrate.switches]
    .map(({ id }) => id)
    .concat([...opticalDevicesOf(substrate).keys()]);
  return [...new Set(shown.filter((id) => localName(id) === name))].flatMap((id) => elementOf(substrate, id) ?? []);
}

function theOnly(broker: Broker, name: string, candidates: readonly Candidate[], advice: string): Candidate {
  const [first, second] = candidates;
  if (second) {
    const message = `"${name}" ${ambiguityOf(candidates)}`;
    throw new RefusedError(deny('invalid', { code: 'ambiguous-name', message, element: name }));
  }
  if (first) return first;
  // What is no longer advertised may still carry slices, and an operator must be able to move them off it.
  if ([...broker.liveSlices()].some(({ plan }) => elementsUsedBy(plan).has(name)))
    return { kind: 'withdrawn', id: name };
  const nearest = broker.substrate.directory.nearest(name, ['domain', 'port']);
  const hint = nearest ? ` The nearest name is <${nearest.id}>.` : '';
  throw new ServiceError('not-found', `No domain, switch, port or host is advertised as ${name}.${advice}${hint}`);
}
