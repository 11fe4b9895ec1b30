import type { X509Certificate } from 'node:crypto';
import { UnreadableError } from '../../../../ontology/unreadable.ts';
import { ServiceError } from '../../../../service/errors.ts';
import { readSources } from '../../../../service/files.ts';
import { certificatesIn, isAuthorityOver } from '../credentials/certificates.ts';

/** Every certificate in these files and folders that is an authority's. */
export async function readRoots(paths: readonly string[]): Promise<X509Certificate[]> {
  const sources = await readSources(paths, ({ content }) => Buffer.from(content).includes('-----BEGIN CERTIFICATE'));
  const certificates = sources.flatMap(({ name, content }) => {
    try {
      return certificatesIn(Buffer.from(content).toString());
    } catch {
      throw new UnreadableError(name, 'it must hold certificates in PEM form');
    }
  });
  const roots = certificates.filter((certificate) => certificate.ca && isAuthorityOver(certificate, certificate));
  if (roots.length > 0) return roots;
  const needed = 'a CA certificate with a name such as urn:publicid:IDN+example.org+authority+sa';
  throw new ServiceError('bad-request', `The trusted roots (${paths.join(', ')}) must include ${needed}.`);
}
