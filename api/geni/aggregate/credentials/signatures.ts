import type { X509Certificate } from 'node:crypto';
import { DOMParser, type Element, onErrorStopParsing } from '@xmldom/xmldom';
import { SignedXml } from 'xml-crypto';
import { parseXml, type XmlElement } from '../../../../ontology/xml.ts';
import { CallError } from '../codes.ts';
import { type Chain, certificatesIn, MAX_CHAIN_LENGTH } from './certificates.ts';

const SIGNATURE = 'http://www.w3.org/2000/09/xmldsig#';
const MAX_LENGTH = 256 * 1024;
const MAX_ELEMENTS = 1000;
const MAX_LEVELS = 8;

/** A `credential` element, read from the very bytes that its signature covers. */
export interface SignedPart {
  readonly xml: XmlElement;
  readonly signer: Chain;
}

export const invalid = (problem: string): CallError =>
  new CallError('credentialInvalid', `The credential is invalid: ${problem}.`);

/** A credential, its parent and so on, each under a sound signature. Whether to trust the signers is still open. */
export function signedParts(text: string): SignedPart[] {
  const root = parse(text);
  const credentials = [...root.getElementsByTagNameNS('*', 'credential')];
  if (root.localName !== 'signed-credential' || credentials.length === 0) throw invalid('it is no signed-credential');
  if (credentials.length > MAX_LEVELS) throw invalid(`it is delegated more than ${MAX_LEVELS - 1} times`);
  const isChain = credentials.every(({ parentNode }, level) =>
    level === 0
      ? parentNode === root
      : parentNode?.nodeName === 'parent' && parentNode.parentNode === credentials[level - 1],
  );
  if (!isChain) throw invalid('it holds a credential element that is neither the signed one nor its parent');

  const signatures = [...root.getElementsByTagNameNS(SIGNATURE, 'Signature')];
  return credentials.map((credential) => {
    const id = credential.getAttribute('xml:id');
    const signature = signatures.find((candidate) => {
      const [reference, ...others] = candidate.getElementsByTagNameNS('*', 'Reference');
      return others.length === 0 && reference?.getAttribute('URI') === `#${id}`;
    });
    if (!id || !signature) throw invalid('a credential element in it is not signed');
    return verified(text, signature);
  });
}

function parse(text: string): Element {
  if (text.length > MAX_LENGTH) throw new CallError('tooBig', `A credential may be ${MAX_LENGTH / 1024} KiB long.`);
  if (text.includes('<!DOCTYPE')) throw invalid('it has a DOCTYPE');
  if ((text.match(/<[^/]/g)?.length ?? 0) > MAX_ELEMENTS) throw invalid(`it has more than ${MAX_ELEMENTS} elements`);
  try {
    return new DOMParser({ onError: onErrorStopParsing }).parseFromString(text, 'text/xml').documentElement as Element;
  } catch {
    throw invalid('it is not well-formed XML');
  }
}

function verified(text: string, signature: Element): SignedPart {
  const signer = signerOf(signature);
  const checker = new SignedXml({ publicCert: signer[0].publicKey });
  try {
    checker.loadSignature(signature);
    checker.checkSignature(text);
  } catch {
    // It throws for some faults and returns false for others. Either way, nothing is left signed.
  }
  const [signed] = checker.getSignedReferences();
  if (signed === undefined) throw invalid('its signature does not match its content');
  const xml = parseXml({ name: 'credential', text: signed });
  if (xml.local !== 'credential') throw invalid('its signature is over something else');
  return { xml, signer };
}

/** A signature lists its certificates in any order. The signer's is the one that issued none of the others. */
function signerOf(signature: Element): Chain {
  const elements = [...signature.getElementsByTagNameNS(SIGNATURE, 'X509Certificate')];
  const listed = chainOf(elements.map(({ textContent }) => textContent?.trim() ?? '').filter(Boolean), 'its signature');
  const isIssuer = (issuer: X509Certificate): boolean =>
    listed.some((other) => other.subject !== issuer.subject && other.checkIssued(issuer));
  return [listed.find((certificate) => !isIssuer(certificate)) ?? listed[0], ...listed];
}

export function chainOf(texts: readonly string[], place: string): Chain {
  let certificates: X509Certificate[];
  try {
    certificates = texts.flatMap(certificatesIn);
  } catch {
    throw invalid(`${place} holds something that is no certificate`);
  }
  const [first, ...others] = certificates;
  if (first && certificates.length <= MAX_CHAIN_LENGTH) return [first, ...others];
  throw invalid(`${place} must hold from 1 to ${MAX_CHAIN_LENGTH} certificates`);
}
