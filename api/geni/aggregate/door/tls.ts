import { constants } from 'node:crypto';
import type { Server } from 'node:https';
import type { Logger } from 'pino';
import type { Service } from '../../../../service/service.ts';
import type { Route } from '../../../http/route.ts';
import { createTlsServer } from '../../../http/tls.ts';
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
  const insisting = {
    ca: roots.map(String),
    allowPartialTrustChain: true,
    requestCert: true,
    rejectUnauthorized: true,
    // A resumed session has lost the issuers of the client's certificate, whose names must be checked.
    secureOptions: constants.SSL_OP_NO_TICKET,
  };
  const server = await createTlsServer(options, insisting, log);
  return { server, routes: tlsRoutes(service, roots, log) };
}
