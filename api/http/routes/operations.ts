import { z } from 'zod';
import { ROLES } from '../../../service/caller.ts';
import type { Service } from '../../../service/service.ts';
import type { Metrics } from '../metrics.ts';
import { type Route, route } from '../route.ts';

export const operationRoutes = ({ broker, readiness }: Service, { registry }: Metrics): Route[] => [
  route({
    id: 'getHealth',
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
    id: 'getReadiness',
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
    id: 'getCaller',
    method: 'get',
    path: '/v1/caller',
    summary: 'Who the server takes the caller for',
    responses: { 200: { description: 'The caller', schema: z.object({ name: z.string(), role: z.enum(ROLES) }) } },
    handle: ({ caller, response }) => response.json(caller),
  }),

  route({
    id: 'getMetrics',
    method: 'get',
    path: '/metrics',
    summary: 'Metrics for Prometheus',
    access: 'operator',
    responses: { 200: { description: 'The text exposition format', mediaTypes: ['text/plain'] } },
    handle: async ({ response }) => response.type(registry.contentType).end(await registry.metrics()),
  }),
];
