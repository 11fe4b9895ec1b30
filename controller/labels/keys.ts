import { createPrivateKey, generateKeyPairSync, type JsonWebKey, type KeyObject } from 'node:crypto';
import { UnreadableError } from '../../ontology/unreadable.ts';

/** The JWS algorithm for each curve that labels may be signed with. */
export const ALGORITHMS: Readonly<Record<string, string>> = { Ed25519: 'EdDSA', 'P-256': 'ES256' };

export interface SigningKey {
  readonly algorithm: string;
  readonly key: KeyObject;
}

/** A new pair, each as the text of a JWK. */
export function generateLabelKeys(): { privateKey: string; publicKey: string } {
  const { privateKey, publicKey } = generateKeyPairSync('ed25519');
  const text = (key: KeyObject): string => JSON.stringify(key.export({ format: 'jwk' }));
  return { privateKey: text(privateKey), publicKey: text(publicKey) };
}

/** Reads a private JWK. `name` says where it is from, should it be no good. */
export function signingKey(text: string, name: string): SigningKey {
  try {
    const jwk: JsonWebKey = JSON.parse(text.trim());
    const key = createPrivateKey({ key: jwk, format: 'jwk' });
    const algorithm = ALGORITHMS[jwk.crv ?? ''];
    if (algorithm) return { algorithm, key };
  } catch {
    // The library's message could quote the key.
  }
  throw new UnreadableError(name, 'it is not a private Ed25519 or P-256 key in JWK form');
}
