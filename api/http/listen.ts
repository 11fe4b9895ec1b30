import { once } from 'node:events';
import type { RequestListener, Server, ServerResponse } from 'node:http';
import { type AddressInfo, isIPv6, type Socket } from 'node:net';
import { setTimeout } from 'node:timers/promises';
import { Server as TlsServer } from 'node:tls';
import { ServiceError } from '../../service/errors.ts';
import { systemProblem } from '../../service/files.ts';

/** How long calls under way may take to finish once the server is closing. */
const GRACE_MS = 10_000;
/** Longer than the idle time of common proxies, which would otherwise send a call down a closing connection. */
const KEEP_ALIVE_MS = 65_000;

export interface Listener {
  readonly url: string;
  /** Takes no more calls, and waits for those under way. */
  close(): Promise<void>;
}

export async function listen(server: Server, app: RequestListener, host: string, port: number): Promise<Listener> {
  const underWay = new Set<ServerResponse>();
  server.keepAliveTimeout = KEEP_ALIVE_MS;
  server.on('request', (request, response) => {
    underWay.add(response.on('close', () => underWay.delete(response)));
    if (!server.listening) response.setHeader('Connection', 'close');
    app(request, response);
  });
  await once(server.listen(port, host.replace(/^\[(.*)\]$/, '$1')), 'listening').catch((error: unknown) => {
    throw new ServiceError('unavailable', `Cannot listen on ${host}, port ${port}: ${systemProblem(error)}.`);
  });

  const sockets = new Set<Socket>();
  server.on('connection', (socket) => sockets.add(socket.on('close', () => sockets.delete(socket))));
  const bound = server.address() as AddressInfo;
  const scheme = server instanceof TlsServer ? 'https' : 'http';
  return {
    url: `${scheme}://${isIPv6(bound.address) ? `[${bound.address}]` : bound.address}:${bound.port}`,
    async close(): Promise<void> {
      const closed = once(server.close(), 'close');
      const deadline = Date.now() + GRACE_MS;
      while (underWay.size > 0 && Date.now() < deadline) await setTimeout(10);
      // Node does not count as idle a connection that is opened ahead of need, or is still in its TLS handshake.
      for (const socket of sockets) socket.destroy();
      await closed;
    },
  };
}
