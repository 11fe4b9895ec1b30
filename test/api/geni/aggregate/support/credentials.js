import { createHash, sign } from 'node:crypto';

/*
 * Credentials in the shape that geni-tools gives them. The XML is written in canonical form and signed with node:crypto
 * alone, so the library that verifies them has no hand in making them.
 */

const DSIG = 'http://www.w3.org/2000/09/xmldsig#';
const XSI = 'xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"';
const ALGORITHMS = {
  sha1: [`${DSIG}rsa-sha1`, `${DSIG}sha1`],
  sha256: ['http://www.w3.org/2001/04/xmldsig-more#rsa-sha256', 'http://www.w3.org/2001/04/xmlenc#sha256'],
};

export const HOUR = 3_600_000;
export const inHours = (hours) => `${new Date(Date.now() + hours * HOUR).toISOString().slice(0, 19)}Z`;
export const unarmoured = (pem) => pem.replace(/-----[^-]+-----/g, '').trim();

const tag = (name, content) => `<${name}>${content}</${name}>`;
const algorithm = (name, uri) => `<${name} Algorithm="${uri}"></${name}>`;

function signatureOf(id, body, signer, hash) {
  const digest = createHash(hash).update(`<credential ${XSI} xml:id="${id}">${body}</credential>`).digest('base64');
  const reference = [
    tag('Transforms', algorithm('Transform', `${DSIG}enveloped-signature`)),
    algorithm('DigestMethod', ALGORITHMS[hash][1]),
    tag('DigestValue', digest),
  ];
  const info = [
    algorithm('CanonicalizationMethod', 'http://www.w3.org/TR/2001/REC-xml-c14n-20010315'),
    algorithm('SignatureMethod', ALGORITHMS[hash][0]),
    `<Reference URI="#${id}">${reference.join('')}</Reference>`,
  ].join('\n');
  // Inclusive canonicalisation hands down the ancestors' namespaces and xml:id.
  const canonical = `<SignedInfo xmlns="${DSIG}" ${XSI} xml:id="Sig_${id}">${info}</SignedInfo>`;
  const value = sign(hash, Buffer.from(canonical), signer.key).toString('base64');
  const certificates = signer.chain.toReversed().map((pem) => tag('X509Certificate', unarmoured(pem)));
  const keyInfo = tag('KeyInfo', tag('X509Data', certificates.join('')));
  return `<Signature xmlns="${DSIG}" xml:id="Sig_${id}">${tag('SignedInfo', info)}${tag('SignatureValue', value)}${keyInfo}</Signature>`;
}

/** `privileges` says of each whether it may be delegated. `parent` is an earlier result. */
export function credential({ owner, parent, target = parent.target, ...options }) {
  const { signer = parent?.owner ?? target.issuer, expires = parent?.expires ?? inHours(72), hash = 'sha1' } = options;
  const privileges = Object.entries(options.privileges ?? { '*': true }).map(([name, canDelegate]) =>
    tag('privilege', tag('name', name) + tag('can_delegate', canDelegate)),
  );
  const id = `ref${parent?.signatures.length ?? 0}`;
  const body = [
    tag('type', options.type ?? 'privilege'),
    tag('serial', 8),
    tag('owner_gid', owner.chain.join('')),
    tag('owner_urn', owner.urn),
    tag('target_gid', target.chain.join('')),
    tag('target_urn', target.urn),
    tag('expires', expires),
    tag('privileges', privileges.join('')),
    parent ? tag('parent', parent.element) : '',
  ].join('');
  const element = `<credential xml:id="${id}">${body}</credential>`;
  const signatures = [...(parent?.signatures ?? []), signatureOf(id, body, signer, hash)];
  const text = `<?xml version="1.0"?>\n<signed-credential ${XSI}>${element}${tag('signatures', signatures.join(''))}</signed-credential>\n`;
  return { owner, target, expires, element, signatures, text };
}
