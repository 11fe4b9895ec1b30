import { z } from 'zod';
import { ROLES } from '../../../service/caller.ts';
import type { Service } from '../../../service/service.ts';
import type { Metrics } from '../metrics.ts';
import { openApiOf } from '../openapi.ts';
import { type Route, route } from '../route.ts';

/** `described` gives every route of the server, these included. */
export const operationRoutes = (
  { broker, readiness }: Service,
  { registry }: Metrics,
  described: () => readonly Route[],
): Route[] => [
  route({
    method: 'get',
    path: '/healthz',
    summary: 'Whether the server is up. It answers only once the advertisements are loaded',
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
    path: '/readyz',
    summary: 'Whether the server can read and write its ledger now',
    access: 'public',
    responses: { 200: { description: 'It can', schema: z.object({ status: z.literal('ready') }) } },
    async handle({ response }) {
      await readiness.check();
      response.json({ status: 'ready' });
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
    path: '/v1/caller',
    summary: 'Who the server takes the caller for',
    responses: { 200: { description: 'The caller', schema: z.object({ name: z.string(), role: z.enum(ROLES) }) } },
    handle: ({ caller, response }) => response.json(caller),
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
