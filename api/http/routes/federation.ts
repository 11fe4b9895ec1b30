import { z } from 'zod';
import type { Service } from '../../../service/service.ts';
import { type Route, route } from '../route.ts';
import { momentSchema } from '../schemas.ts';
import { federationSchema, federationView } from '../views/federation.ts';

export const federationRoutes = ({ broker, federation }: Service): Route[] => [
  route({
    id: 'getFederation',
    method: 'get',
    path: '/v1/federation',
    summary: 'The domains with their pools, ports and load, and the wires between them',
    query: z.object({ at: momentSchema.optional() }),
    responses: { 200: { description: 'The federation', schema: federationSchema } },
    async handle({ query: { at = broker.now() }, response }) {
      await broker.sync();
      const failed = new Set((await broker.provisioning.failures()).map(({ element }) => element));
      response.json(federationView(federation, { at, booked: broker.booked({ start: at, end: at + 1 }), failed }));
    },
  }),
];
