import { z } from 'zod';
import type { Service } from '../../../service/service.ts';
import { granted } from '../problem.ts';
import { type Route, route } from '../route.ts';
import { instantSchema, momentSchema } from '../schemas.ts';
import { availabilitySchema, availabilityView } from '../views/availability.ts';
import { impactSchema, singleFailuresSchema } from '../views/impact.ts';

export const outlookRoutes = (service: Service): Route[] => [
  route({
    id: 'getImpact',
    method: 'post',
    path: '/v1/impact',
    summary: 'Say what would become of each slice if some elements were down. It changes nothing',
    access: 'operator',
    body: z.strictObject({
      elements: z
        .preprocess(
          (names) => (typeof names === 'string' ? [names] : names),
          z.array(z.string().min(1)).min(1).max(1000),
        )
        .describe('Domains, switches, ports, hosts or risks.'),
      start: instantSchema.optional().describe('The default is now.'),
      end: instantSchema.optional().describe('By default they stay down, as after a failure.'),
    }),
    example: { elements: ['coastal'] },
    responses: { 200: { description: 'The slices that are hit', schema: impactSchema } },
    handle: async ({ caller, body, response, signal }) => response.json(await service.impact(caller, body, signal)),
  }),

  route({
    id: 'listSingleFailures',
    method: 'get',
    path: '/v1/single-failures',
    summary: 'List the elements whose failure alone would lose a slice',
    access: 'operator',
    query: z.object({ start: momentSchema.optional(), end: momentSchema.optional() }),
    responses: { 200: { description: 'Those that lose the most come first', schema: singleFailuresSchema } },
    async handle({ caller, query, response, signal }) {
      response.json({ failures: await service.singleFailures(caller, query, signal) });
    },
  }),

  route({
    id: 'getAvailability',
    method: 'post',
    path: '/v1/availability',
    summary: "The most bandwidth and the free end tags of a request's links, through its term. It changes nothing",
    body: 'document',
    forms: ['request'],
    responses: { 200: { description: 'What can be booked', schema: availabilitySchema } },
    async handle({ caller, body, response, signal }) {
      response.json(availabilityView(granted(await service.availability(caller, body, signal))));
    },
  }),
];
