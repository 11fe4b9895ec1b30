import { once } from 'node:events';
import { z } from 'zod';
import { maySeeSlice } from '../../../service/caller.ts';
import type { Service } from '../../../service/service.ts';
import { followEvents } from '../../../service/slices/events.ts';
import type { Authenticator } from '../authenticate.ts';
import { type Route, route } from '../route.ts';
import { eventOf } from '../views/slice.ts';

/** Often enough that proxies keep an idle stream open. */
const HEARTBEAT_MS = 15_000;

const seqSchema = z.coerce.number().int().min(0).optional();

export const eventRoutes = (service: Service, authenticate: Authenticator, closing: AbortSignal): Route[] => [
  route({
    id: 'followEvents',
    method: 'get',
    path: '/v1/events',
    summary: "Follow the caller's slices as server-sent events",
    access: 'user',
    query: z.object({
      slice: z.string().optional().describe('Only this one.'),
      after: seqSchema.describe('Starts after this `seq`; 0 gives all. The default is what happens from now on.'),
    }),
    headers: z.object({ 'last-event-id': seqSchema }),
    responses: { 200: { description: 'One JSON object for each event', mediaTypes: ['text/event-stream'] } },
    async handle({ caller, query, headers, request, response }) {
      if (query.slice !== undefined) await service.slices.get(caller, query.slice);
      const stop = new AbortController();
      const end = (): void => stop.abort();
      const heartbeat = setInterval(() => response.write(':\n\n'), HEARTBEAT_MS);
      closing.addEventListener('abort', end, { signal: stop.signal });
      if (closing.aborted || response.closed) end();
      response.on('close', end).type('text/event-stream').set('X-Accel-Buffering', 'no').write(':\n\n');
      try {
        for await (const event of followEvents(service.broker, stop.signal, headers['last-event-id'] ?? query.after)) {
          if (!maySeeSlice(caller, event.owner) || event.slice !== (query.slice ?? event.slice)) continue;
          // The token may have been revoked since the stream began.
          await authenticate(request);
          const hasRoom = response.write(`id: ${event.seq}\ndata: ${JSON.stringify(eventOf(event))}\n\n`);
          if (!hasRoom) await once(response, 'drain', { signal: stop.signal }).catch(end);
        }
      } finally {
        end();
        clearInterval(heartbeat);
        response.end();
      }
    },
  }),
];
