import type { X509Certificate } from 'node:crypto';
import { CallError, type Code } from '../codes.ts';
import { type Grant, verifyCredential } from './credential.ts';

/** Version 2 sends the text alone. */
export type Offered = string | { readonly geni_type: string; readonly geni_value: string };

/** Any one of these covers the call. */
export const PRIVILEGES = { use: ['sa', 'embed', 'control'], shutDown: ['embed'] } as const;

export interface Demand {
  readonly caller: string;
  /** Absent if any credential of the caller's will do. */
  readonly slice?: { readonly urn: string; readonly privileges: readonly string[] };
}

/** A credential that is for something else says least about why a call failed. */
const BESIDE_THE_POINT: Code = 'credentialMismatch';

/** Of the credentials that allow the call, each on its own, the one that lasts longest. */
export function authorize(
  offered: readonly Offered[],
  demand: Demand,
  roots: readonly X509Certificate[],
  now: number,
): Grant {
  const texts = offered.flatMap((credential) => {
    if (typeof credential === 'string') return credential;
    // Omni fails to tell the type of a delegated credential, so only what is known to be ABAC is passed over.
    return credential.geni_type.toLowerCase() === 'geni_abac' ? [] : credential.geni_value;
  });
  if (offered.length === 0) throw new CallError('forbidden', 'The call has no credential.');
  if (texts.length === 0) throw new CallError('unsupported', 'Only credentials of type geni_sfa are supported.');

  const grants: Grant[] = [];
  const faults: CallError[] = [];
  for (const text of texts) {
    try {
      grants.push(meeting(demand, verifyCredential(text, roots, now)));
    } catch (error) {
      if (!(error instanceof CallError)) throw error;
      faults.push(error);
    }
  }
  const [longest] = grants.sort((a, b) => b.expires - a.expires);
  if (longest) return longest;
  const code = faults.find((fault) => fault.code !== BESIDE_THE_POINT)?.code ?? BESIDE_THE_POINT;
  throw new CallError(code, faults.map(({ message }) => message).join('\n'));
}

function meeting({ caller, slice }: Demand, grant: Grant): Grant {
  if (grant.owner !== caller) {
    throw new CallError('credentialMismatch', `The credential belongs to ${grant.owner}, and the caller is ${caller}.`);
  }
  if (!slice) return grant;
  if (grant.target !== slice.urn) {
    throw new CallError('credentialMismatch', `The credential is for ${grant.target}, and the call is not.`);
  }
  if (slice.privileges.some((name) => grant.privileges.includes(name))) return grant;
  throw new CallError('forbidden', `The credential lacks the privilege ${slice.privileges.join(' or ')}.`);
}
