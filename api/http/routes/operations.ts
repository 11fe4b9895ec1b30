import { z } from 'zod';
import type { Service } from '../../../service/service.ts';
import type { Metrics } from '../metrics.ts';
import { openApiOf } from '../openapi.ts';
import { type Route, route } from '../route.ts';

/** `described` gives every route of the server, these included. */
export const operationRoutes = (
  { broker }: Service,
  { registry }: Metrics,
  described: () => readonly Route[],
): Route[] => [
  route({
    method: 'get',
    path: '/healthz',
    summary: 'Whether the server is up. It listens only once the advertisements are loaded',
    access: 'public',
    responses: { 200: { description: 'It is', schema: z.object({ status: z.literal('ok') }) } },
    handle({ response }) {
      // A database that is down comes back by itself. Only what needs a restart makes the server unhealthy.
      broker.checkLineage();
      response.json({ status: 'ok' });
    },
  }),

  route({
    method: 'get',
    path: '/openapi.json',
    summary: 'This description',
    access: 'public',
    responses: { 200: { description: 'An OpenAPI 3.1 document', schema: z.object({ openapi: z.string() }) } },
    handle: ({ response }) => response.json(openApiOf(described())),
  }),

  route({
    method: 'get',
    path: '/metrics',
    summary: 'Metrics for Prometheus',
    access: 'operator',
    responses: { 200: { description: 'The text exposition format', mediaTypes: ['text/plain'] } },
    handle: async ({ response }) => response.type(registry.contentType).end(await registry.metrics()),
  }),
];
