import { BlockList, isIP } from 'node:net';
import type { RequestHandler } from 'express';
import { ServiceError } from '../../service/errors.ts';

const LOOPBACK = new BlockList();
LOOPBACK.addSubnet('127.0.0.0', 8);
LOOPBACK.addAddress('::1', 'ipv6');

export function isLoopback(host: string): boolean {
  const address = host.replace(/^\[(.*)\]$/, '$1');
  const family = isIP(address);
  return family === 0 ? host === 'localhost' : LOOPBACK.check(address, family === 4 ? 'ipv4' : 'ipv6');
}

/**
 * Keeps web pages away from a server on loopback. A foreign `Origin` is a cross-site call, and a foreign `Host` is a
 * page whose own name was made to resolve to this machine.
 */
export function localGuard(allowedHosts: readonly string[]): RequestHandler {
  const allowed = new Set(allowedHosts.map((name) => name.toLowerCase()));
  return ({ headers: { host = '', origin } }, _response, next) => {
    const own = URL.parse(`http://${host}`);
    if (!own || !(isLoopback(own.hostname) || allowed.has(own.hostname))) {
      throw new ServiceError('forbidden', `This server does not answer to the host "${host}"; see --allow-host.`);
    }
    if (origin !== undefined) {
      const page = URL.parse(origin);
      if (!page || !(page.host === own.host || allowed.has(page.hostname))) {
        throw new ServiceError('forbidden', `Pages from ${origin} may not call this server.`);
      }
    }
    next();
  };
}
