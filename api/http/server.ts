import { once, setMaxListeners } from 'node:events';
import { createServer } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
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
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, app);
  await once(server.listen(port, host.replace(/^\[(.*)\]$/, '$1')), 'listening').catch((error: unknown) => {
    throw new ServiceError('unavailable', `Cannot listen on ${host}, port ${port}: ${systemProblem(error)}.`);
  });

  const bound = server.address() as AddressInfo;
  return {
    url: `http://${isIPv6(bound.address) ? `[${bound.address}]` : bound.address}:${bound.port}`,
    async close(): Promise<void> {
      closing.abort();
      // A connection that is busy now would otherwise idle on after its answer.
      const sweep = setInterval(() => server.closeIdleConnections(), 20);
      const deadline = setTimeout(() => server.closeAllConnections(), GRACE_MS);
      await once(server.close(), 'close');
      clearInterval(sweep);
      clearTimeout(deadline);
    },
  };
}
