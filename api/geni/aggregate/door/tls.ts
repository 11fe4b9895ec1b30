import { constants } from 'node:crypto';
import { createServer, type Server } from 'node:https';
import type { TLSSocket } from 'node:tls';
import type { Logger } from 'pino';
import { UnreadableError } from '../../../../ontology/unreadable.ts';
import { readSource } from '../../../../service/files.ts';
import type { Service } from '../../../../service/service.ts';
import type { Route } from '../../../http/route.ts';
import type { GeniOptions } from './options.ts';
import { readRoots } from './roots.ts';
import { tlsRoutes } from './routes.ts';

/** A server that completes no handshake without a client certificate under a trusted root, and its routes. */
export async function openGeniDoor(
  service: Service,
  options: GeniOptions,
  log: Logger,
): Promise<{ server: Server; routes: Route[] }> {
  const roots = await readRoots(options.trustedRoots);
  const cert = Buffer.from((await readSource(options.certificate)).content);
  const key = Buffer.from((await readSource(options.key)).content);
  let server: Server;
  try {
    server = createServer({
      cert,
      key,
      passphrase: '',
      ca: roots.map(String),
      allowPartialTrustChain: true,
      requestCert: true,
      rejectUnauthorized: true,
      // A resumed session has lost the issuers of the client's certificate, whose names must be checked.
      secureOptions: constants.SSL_OP_NO_TICKET,
    });
  } catch (error) {
    const problem = `with ${options.key}, it must be a PEM certificate and its key, with no passphrase`;
    throw new UnreadableError(options.certificate, `${problem} (${(error as { reason?: string }).reason})`);
  }
  server.on('tlsClientError', ({ code }: NodeJS.ErrnoException, { authorizationError }: TLSSocket) =>
    log.info({ code: authorizationError ?? code }, 'handshake failed'),
  );
  return { server, routes: tlsRoutes(service, roots, log) };
}
