import { X509Certificate } from 'node:crypto';
import { createServer, type Server, type ServerOptions } from 'node:https';
import type { TLSSocket } from 'node:tls';
import type { Logger } from 'pino';
import { UnreadableError } from '../../ontology/unreadable.ts';
import { readSource } from '../../service/files.ts';

export interface TlsOptions {
  /** PEM files: the server's certificate with its issuers after it, and its key, which has no passphrase. */
  readonly certificate: string;
  readonly key: string;
  /** PEM files of authorities. A client certificate under one of them identifies a user, as a token does. */
  readonly clientCa?: readonly string[];
}

const readPem = async (path: string): Promise<Buffer> => Buffer.from((await readSource(path)).content);

export async function readIdentity(files: TlsOptions): Promise<{ cert: Buffer; key: Buffer }> {
  return { cert: await readPem(files.certificate), key: await readPem(files.key) };
}

export async function createTlsServer(files: TlsOptions, options: ServerOptions, log: Logger): Promise<Server> {
  const identity = await readIdentity(files);
  try {
    const server = createServer({ ...identity, passphrase: '', ...options });
    return server.on('tlsClientError', ({ code }: NodeJS.ErrnoException, { authorizationError }: TLSSocket) =>
      log.info({ code: authorizationError ?? code }, 'handshake failed'),
    );
  } catch (error) {
    const problem = `with ${files.key}, it must be a PEM certificate and its key, with no passphrase`;
    throw new UnreadableError(files.certificate, `${problem} (${(error as { reason?: string }).reason})`);
  }
}

/** The API's own server. It asks for a client certificate but does not insist, since a token will do as well. */
export async function createApiServer(files: TlsOptions, log: Logger): Promise<Server> {
  const ca = await Promise.all((files.clientCa ?? []).map(readAuthority));
  const asking = { ca, allowPartialTrustChain: true, requestCert: true, rejectUnauthorized: false };
  return createTlsServer(files, ca.length > 0 ? asking : {}, log);
}

/** Node would pass over a file that holds no certificate, and then nobody could get in. */
async function readAuthority(path: string): Promise<string> {
  const pem = (await readPem(path)).toString().trim();
  try {
    new X509Certificate(pem);
    return pem;
  } catch {
    throw new UnreadableError(path, 'it must hold certificates in PEM form');
  }
}
