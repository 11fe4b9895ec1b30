import { setMaxListeners } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import { type Logger, pino } from 'pino';
import { ServiceError } from '../../service/errors.ts';
import type { OidcOptions } from '../../service/oidc.ts';
import type { Service } from '../../service/service.ts';
import type { GeniOptions } from '../geni/aggregate/door/options.ts';
import { AGGREGATE_PATH } from '../geni/routes.ts';
import type { NsiOptions } from '../nsi/options.ts';
import { createApp } from './app.ts';
import { authenticator, openIssuer } from './authenticate.ts';
import { type Listener, listen } from './listen.ts';
import { isLoopback, localGuard } from './local-guard.ts';
import { Metrics } from './metrics.ts';
import type { Route } from './route.ts';
import { allRoutes } from './routes.ts';
import type { TlsOptions } from './tls.ts';

export interface ListenOptions {
  /** Anything but loopback needs authentication: a token in the ledger, `oidc`, or `tls.clientCa`. */
  readonly host?: string;
  /** The default, 0, takes any free port. */
  readonly port?: number;
  /** Names besides loopback's that `Host` and `Origin` may carry, such as a reverse proxy's. They need a token too. */
  readonly allowHosts?: readonly string[];
  /** Makes the API speak TLS. */
  readonly tls?: TlsOptions;
  /** Also accepts the bearer tokens of an OpenID Connect issuer. */
  readonly oidc?: OidcOptions;
  /** Opens the GENI aggregate, on a TLS port that serves nothing but it and the stitching service. */
  readonly geni?: GeniOptions;
  /** Makes it an NSI provider, under `/nsi/`. */
  readonly nsi?: NsiOptions;
  readonly log?: Logger;
}

export interface RunningServer {
  readonly url: string;
  /** Whether callers had to identify themselves when it started. */
  readonly isAuthenticated: boolean;
  readonly aggregateUrl?: string;
  /** Takes no more calls, and waits for those under way. The service stays open. */
  close(): Promise<void>;
}

export async function serveHttp(service: Service, options: ListenOptions = {}): Promise<RunningServer> {
  const { host = '127.0.0.1', port = 0, allowHosts = [], tls, oidc, geni, log = pino({ enabled: false }) } = options;
  const isLocal = isLoopback(host);
  const takesCertificates = Boolean(tls?.clientCa?.length);
  const isAuthenticated = takesCertificates || oidc !== undefined || (await service.access.isRequired());
  if ((!isLocal || allowHosts.length > 0) && !isAuthenticated) {
    const advice = 'Make one with `selvedge token create`, on the same --data or --database.';
    const name = isLocal ? allowHosts[0] : host;
    throw new ServiceError('forbidden', `Serving ${name} needs authentication, and the ledger has no token. ${advice}`);
  }

  const closing = new AbortController();
  setMaxListeners(0, closing.signal);
  const authenticate = authenticator(service.access, { issuer: oidc && (await openIssuer(oidc)), takesCertificates });
  const parts = { log, metrics: new Metrics(service), authenticate };
  // Calls that come between the binding of a port and the start of the service wait for it.
  let hasStarted = Promise.resolve(false);
  const appOn = (address: string, routes: readonly Route[]): RequestListener => {
    const app = createApp(routes, { ...parts, guard: isLoopback(address) ? localGuard(allowHosts) : undefined });
    return async (request, response) => ((await hasStarted) ? app(request, response) : response.destroy());
  };
  const nsi = options.nsi && (await (await import('../nsi/door.ts')).openNsiDoor(service, options.nsi, tls, log));
  const listeners: Listener[] = [];
  async function close(): Promise<void> {
    closing.abort();
    await Promise.all(listeners.map((listener) => listener.close()));
    await nsi?.provider.stop();
  }

  if (geni) {
    const { openGeniDoor } = await import('../geni/aggregate/door/tls.ts');
    const { server, routes } = await openGeniDoor(service, geni, log);
    listeners.push(await listen(server, appOn(geni.host ?? host, routes), geni.host ?? host, geni.port ?? 0));
  }
  const geniUrl = listeners[0]?.url;
  try {
    const routes = allRoutes(service, { ...parts, closing: closing.signal, geniUrl, nsiRoutes: nsi?.routes });
    const server = tls ? await (await import('./tls.ts')).createApiServer(tls, log) : createServer();
    const http = await listen(server, appOn(host, routes), host, port);
    listeners.push(http);
    // Last of all, so that a start that fails has changed nothing.
    const start = service.start();
    hasStarted = start.then(
      () => true,
      () => false,
    );
    await start;
    nsi?.provider.start();
    return { url: http.url, isAuthenticated, aggregateUrl: geniUrl && geniUrl + AGGREGATE_PATH, close };
  } catch (error) {
    await close();
    throw error;
  }
}
