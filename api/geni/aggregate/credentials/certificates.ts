import { X509Certificate } from 'node:crypto';
import { formatSeconds } from '../../../../model/units.ts';
import { parseUrn } from '../../../../model/urn.ts';
import { CallError } from '../codes.ts';

/** A certificate, then any others that may lead from it to a root. */
export type Chain = readonly [X509Certificate, ...X509Certificate[]];

export const MAX_CHAIN_LENGTH = 10;

/** The certificates in PEM text. ProtoGENI leaves the armour off a lone one, as XML signatures do. */
export function certificatesIn(text: string): X509Certificate[] {
  const armoured = [...text.matchAll(/-----BEGIN CERTIFICATE-----([^-]*)-----END CERTIFICATE-----/g)];
  const bodies = armoured.length > 0 ? armoured.map(([, body = '']) => body) : [text];
  return bodies.map(readCertificate);
}

/** OpenSSL leaves the key and the dates unread until they are used, so a damaged one would fail later. */
function readCertificate(base64: string): X509Certificate {
  const certificate = new X509Certificate(Buffer.from(base64, 'base64'));
  const { publicKey, validFrom, validTo } = certificate;
  if (publicKey && !Number.isNaN(Date.parse(validFrom) + Date.parse(validTo))) return certificate;
  throw new Error('its dates cannot be read');
}

/** Who a certificate says that its holder is. Node quotes a name that holds a comma, and escapes the comma. */
export function urnOf({ subjectAltName }: X509Certificate): string | undefined {
  // A damaged extension is null, whatever Node's types say.
  return (subjectAltName ?? '')
    .split(', ')
    .filter((name) => name.startsWith('URI:'))
    .map((name): string => (name.startsWith('URI:"') ? JSON.parse(name.slice(4)) : name.slice(4)))
    .find(parseUrn);
}

export const nameOf = (certificate: X509Certificate): string =>
  urnOf(certificate) ?? certificate.subject?.replaceAll('\n', ', ') ?? 'a nameless holder';

/** `example:east` is over itself and `example:east:lab`, and not over `example:eastern`. */
export function isAuthorityOver(issuer: X509Certificate, subject: X509Certificate): boolean {
  const [above, below] = [issuer, subject].map((certificate) => parseUrn(urnOf(certificate) ?? ''));
  return above?.type === 'authority' && below !== undefined && `${below.authority}:`.startsWith(`${above.authority}:`);
}

/** The holder's URN, if each issuer up to a root is an authority over the name that it vouches for. */
export function trustedUrn([holder, ...offered]: Chain, roots: readonly X509Certificate[], now: number): string {
  const urn = urnOf(holder);
  if (!urn) throw new CallError('credentialInvalid', `The certificate of ${nameOf(holder)} has no urn:publicid name.`);
  const unused = new Set([...roots, ...offered]);
  for (let certificate = holder; ; ) {
    requireCurrent(certificate, now);
    if (roots.some(({ raw }) => raw.equals(certificate.raw))) return urn;
    const issuers = [...unused].filter((issuer) => hasIssued(issuer, certificate));
    // A renewed certificate has the name and key of the one that it replaces.
    const issuer = issuers.find((candidate) => isCurrent(candidate, now)) ?? issuers[0];
    if (!issuer) {
      throw new CallError('credentialUntrusted', `The certificate of ${urn} does not lead to a trusted root.`);
    }
    if (!isAuthorityOver(issuer, certificate)) {
      const message = `${nameOf(issuer)} issued the certificate of ${nameOf(certificate)}, but is no authority over that name.`;
      throw new CallError('credentialUntrusted', message);
    }
    unused.delete(issuer);
    certificate = issuer;
  }
}

function hasIssued(issuer: X509Certificate, subject: X509Certificate): boolean {
  return issuer.ca && subject.checkIssued(issuer) && subject.verify(issuer.publicKey);
}

function isCurrent({ validFrom, validTo }: X509Certificate, now: number): boolean {
  return Date.parse(validFrom) <= now && now <= Date.parse(validTo);
}

function requireCurrent(certificate: X509Certificate, now: number): void {
  if (isCurrent(certificate, now)) return;
  const [from, to] = [certificate.validFrom, certificate.validTo].map((time) => formatSeconds(Date.parse(time)));
  throw new CallError('credentialExpired', `The certificate of ${nameOf(certificate)} is valid from ${from} to ${to}.`);
}
