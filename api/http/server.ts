import { once, setMaxListeners } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import { setTimeout } from 'node:timers/promises';
import { type Logger, pino } from 'pino';
import { ServiceError } from '../errors.ts';
import { systemProblem } from '../files.ts';
import type { Service } from '../service.ts';
import { createApp } from './app.ts';
import { isLoopback, localGuard } from './local-guard.ts';

/** How long calls under way may take to finish once the server is closing. */
const GRACE_MS = 10_000;
/** Longer than the idle time of common proxies, which would otherwise send a call down a closing connection. */
const KEEP_ALIVE_MS = 65_000;

export interface ListenOptions {
  /** Anything but loopback needs a token in the ledger. */
  readonly host?: string;
  /** The default, 0, takes any free port. */
  readonly port?: number;
  /** Names besides loopback's that `Host` and `Origin` may carry, such as a reverse proxy's. They need a token too. */
  readonly allowHosts?: readonly string[];
  readonly log?: Logger;
}

export interface RunningServer {
  readonly url: string;
  /** Takes no more calls, and waits for those under way. The service stays open. */
  close(): Promise<void>;
}

export async function serveHttp(service: Service, options: ListenOptions = {}): Promise<RunningServer> {
  const { host = '127.0.0.1', port = 0, allowHosts = [], log = pino({ enabled: false }) } = options;
  const isLocal = isLoopback(host);
  if ((!isLocal || allowHosts.length > 0) && !(await service.access.isRequired())) {
    const advice = 'Make one with `selvedge token create`, on the same --data or --database.';
    const name = isLocal ? allowHosts[0] : host;
    throw new ServiceError('forbidden', `Serving ${name} needs authentication, and the ledger has no token. ${advice}`);
  }

  const closing = new AbortController();
  setMaxListeners(0, closing.signal);
  const app = createApp(service, { log, closing: closing.signal, guard: isLocal ? localGuard(allowHosts) : undefined });
  const underWay = new Set<ServerResponse>();
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (request, response) => {
    underWay.add(response.on('close', () => underWay.delete(response)));
    if (closing.signal.aborted) response.setHeader('Connection', 'close');
    app(request, response);
  });
  await once(server.listen(port, host.replace(/^\[(.*)\]$/, '$1')), 'listening').catch((error: unknown) => {
    throw new ServiceError('unavailable', `Cannot listen on ${host}, port ${port}: ${systemProblem(error)}.`);
  });

  const bound = server.address() as AddressInfo;
  return {
    url: `http://${isIPv6(bound.address) ? `[${bound.address}]` : bound.address}:${bound.port}`,
    async close(): Promise<void> {
      closing.abort();
      const closed = once(server.close(), 'close');
      const deadline = Date.now() + GRACE_MS;
      while (underWay.size > 0 && Date.now() < deadline) await setTimeout(10);
      // Browsers open connections ahead of need, and Node does not count those as idle.
      server.closeAllConnections();
      await closed;
    },
  };
}
