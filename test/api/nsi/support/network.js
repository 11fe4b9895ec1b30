import { onTestFinished } from 'vitest';
import { runController } from '../../../../controller/index.ts';
import { memoryProvider } from '../../../controller/support/provider.js';
import { folderOf } from '../../../support/folders.js';
import { running } from '../../support/running.js';
import { PROVIDER } from './messages.js';
import { openRequester } from './requester.js';

const port = (urn, ceiling = 199) => ({ urn, reservableBw: 1000, reservableVlans: [{ floor: 100, ceiling }] });
const wire = (a, z) => ({ a: { port: a }, z: { port: z } });

/** Routers a and b are wired directly, and by way of c. The switch s, which does not translate, stands alone. */
export const triangle = () =>
  folderOf({
    'triangle.json': JSON.stringify({
      devices: [
        { urn: 'a', ports: [port('a:edge'), port('a:to/b'), port('a:to/c')] },
        { urn: 'b', ports: [port('b:edge'), port('b:to/a'), port('b:to/c')] },
        { urn: 'c', ports: [port('c:to/a'), port('c:to/b')] },
        { urn: 's', reservableVlans: [{ floor: 100, ceiling: 199 }], ports: [port('s:1'), port('s:2')] },
      ],
      adjcies: [wire('a:to/b', 'b:to/a'), wire('a:to/c', 'c:to/a'), wire('b:to/c', 'c:to/b')],
    }),
  });

export const ACROSS = { from: 'a:edge?vlan=110-119', to: 'b:edge?vlan=150' };

/** A provider in this process, and a requester that it may call back. */
export async function openProvider({ ads = [triangle()], ...options } = {}) {
  const requester = await openRequester();
  const server = await running({ ads, ...options, listen: { nsi: { id: PROVIDER, callbacks: [requester.origin] } } });
  requester.url = server.url;
  const sliceOf = (id) => server.service.broker.findByName(`nsi:${id}`);
  return { ...server, requester, sliceOf };
}

/** Runs a controller until the test ends, and gives its handler's world. */
export function control(service, behaviour) {
  const world = memoryProvider(behaviour);
  const stop = new AbortController();
  const settings = { attempts: 2, backoffSeconds: 0.005, maxBackoffSeconds: 0.05 };
  const handlers = [{ handler: world.handler }];
  const done = runController({ ...settings, handlers, plane: service.provisioning.plane }, stop.signal);
  onTestFinished(() => {
    stop.abort();
    return done;
  });
  return world;
}
