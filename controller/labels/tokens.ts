import { errors, importJWK, type JWTPayload, jwtVerify, SignJWT } from 'jose';
import type { Label, Produced, Task } from '../../model/task.ts';
import { ALGORITHMS, type SigningKey } from './keys.ts';

const TYPE = 'selvedge-label+jwt';
const CLOCK_TOLERANCE_SECONDS = 60;

const seconds = (instant: string): number => Math.floor(Date.parse(instant) / 1000);

/** The producer's word that `tag` is the label's, for this slice, on these ports, for this term. */
export function signLabel(task: Task, label: Produced, tag: number, { algorithm, key }: SigningKey): Promise<string> {
  return new SignJWT({ iss: task.step.domain, sub: task.slice, label: label.label, tag, ports: label.stretch })
    .setProtectedHeader({ alg: algorithm, typ: TYPE })
    .setNotBefore(seconds(task.term.start))
    .setExpirationTime(seconds(task.term.end))
    .sign(key);
}

export interface Producer {
  readonly id: string;
  readonly labelKeys: readonly string[];
}

/** Why the token does not vouch for the label as this task would use it, or undefined if it does. */
export async function checkLabel(
  task: Task,
  label: Label,
  token: string | undefined,
  producer: Producer,
): Promise<string | undefined> {
  if (producer.labelKeys.length === 0) return 'its producer advertises no key';
  if (token === undefined) return 'it is not signed';
  for (const text of producer.labelKeys) {
    try {
      const jwk = JSON.parse(text);
      const algorithms = [ALGORITHMS[jwk.crv] ?? 'EdDSA'];
      const { payload } = await jwtVerify(token, await importJWK(jwk, algorithms[0]), {
        algorithms,
        typ: TYPE,
        clockTolerance: CLOCK_TOLERANCE_SECONDS,
      });
      return mismatch(payload, task, label, producer);
    } catch (error) {
      if (error instanceof errors.JWTExpired) return 'its term has ended';
      if (error instanceof errors.JWTClaimValidationFailed) return `its "${error.claim}" is not valid`;
    }
  }
  return 'it is not signed by any key that its producer advertises';
}

function mismatch(claims: JWTPayload, task: Task, label: Label, producer: Producer): string | undefined {
  const ports: unknown[] = Array.isArray(claims.ports) ? claims.ports : [];
  if (claims.iss !== producer.id) return 'it was issued by another domain';
  if (claims.sub !== task.slice) return 'it was issued for another slice';
  if (claims.label !== label.label) return 'it was issued for another label';
  if (claims.tag !== label.tag) return 'it was issued for another tag';
  if (!label.ports.every(({ port }) => ports.includes(port))) return 'it was issued for other ports';
  if (claims.nbf !== seconds(task.term.start) || claims.exp !== seconds(task.term.end)) {
    return 'it was issued for another term';
  }
  return undefined;
}
