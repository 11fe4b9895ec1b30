import type { X509Certificate } from 'node:crypto';
import { readTime } from '../../../../model/scalars.ts';
import { formatSeconds } from '../../../../model/units.ts';
import { parseUrn } from '../../../../model/urn.ts';
import { childOf, childrenOf, textOf } from '../../../../ontology/xml.ts';
import { CallError } from '../codes.ts';
import { type Chain, isAuthorityOver, nameOf, trustedUrn, urnOf } from './certificates.ts';
import { chainOf, invalid, type SignedPart, signedParts } from './signatures.ts';

/** What a credential that has passed every test allows, and whom. */
export interface Grant {
  readonly owner: string;
  readonly target: string;
  readonly privileges: readonly string[];
  readonly expires: number;
}

/** What one signer states. */
interface Level {
  readonly signer: Chain;
  readonly owner: Chain;
  readonly target: Chain;
  readonly privileges: readonly { readonly name: string; readonly canDelegate: boolean }[];
  readonly expires: number;
}

/** What `*` stands for, by the type of the target. */
const DEFAULT_PRIVILEGES = new Map([
  ['slice', ['refresh', 'embed', 'bind', 'control', 'info']],
  ['user', ['refresh', 'resolve', 'info']],
]);

/** Verifies an SFA credential, through all its delegations. Throws a `CallError` for the first fault. */
export function verifyCredential(text: string, roots: readonly X509Certificate[], now: number): Grant {
  const levels = signedParts(text.trim()).map(levelOf);
  const grants = levels.map(({ signer, owner, target, privileges, expires }): Grant => {
    trustedUrn(signer, roots, now);
    return {
      owner: trustedUrn([...owner, ...signer], roots, now),
      target: trustedUrn([...target, ...signer], roots, now),
      privileges: privileges.map(({ name }) => name),
      expires,
    };
  });
  for (const [index, level] of levels.entries()) {
    const parent = levels[index + 1];
    if (parent) checkDelegation(level, parent);
    else checkIssuer(level);
  }
  const grant = grants[0] as Grant;
  if (grant.expires > now) return grant;
  throw new CallError('credentialExpired', `The credential expired at ${formatSeconds(grant.expires)}.`);
}

function levelOf({ xml, signer }: SignedPart): Level {
  const field = (name: string, parent = xml): string => textOf(childOf(parent, name)).trim();
  if (field('type') !== 'privilege') throw invalid('its type is not "privilege"');
  const expires = readTime(field('expires'))?.getTime();
  if (expires === undefined) throw invalid('its expires is no time');
  const [owner, target] = [chainOf([field('owner_gid')], 'owner_gid'), chainOf([field('target_gid')], 'target_gid')];
  const defaults = DEFAULT_PRIVILEGES.get(parseUrn(urnOf(target[0]) ?? '')?.type ?? '');
  const privileges = childrenOf(childOf(xml, 'privileges'), 'privilege').flatMap((privilege) => {
    const [stated, canDelegate] = [field('name', privilege), /^(1|true)$/i.test(field('can_delegate', privilege))];
    return (stated === '*' && defaults ? defaults : [stated]).map((name) => ({ name, canDelegate }));
  });
  return { signer, owner, target, privileges, expires };
}

function checkIssuer({ signer: [signer], target: [target] }: Level): void {
  if (isAuthorityOver(signer, target)) return;
  const message = `The credential is signed by ${nameOf(signer)}, who is no authority over ${nameOf(target)}.`;
  throw new CallError('credentialUntrusted', message);
}

function checkDelegation({ signer: [signer], target, privileges, expires }: Level, parent: Level): void {
  if (!signer.publicKey.equals(parent.owner[0].publicKey)) {
    throw invalid(`it is delegated by ${nameOf(signer)}, who does not own its parent`);
  }
  if (!target[0].raw.equals(parent.target[0].raw)) throw invalid("its target is not its parent's");
  if (expires > parent.expires)
    throw invalid(`it outlasts its parent, which expires at ${formatSeconds(parent.expires)}`);
  const delegable = new Set(parent.privileges.filter(({ canDelegate }) => canDelegate).map(({ name }) => name));
  const added = privileges.find(({ name }) => !delegable.has(name));
  if (added) throw invalid(`its parent does not allow the privilege "${added.name}" to be delegated`);
}
