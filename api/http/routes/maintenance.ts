import { z } from 'zod';
import type { Service } from '../../../service/service.ts';
import { type Route, route } from '../route.ts';
import { instantSchema } from '../schemas.ts';
import { windowSchema, windowView } from '../views/maintenance.ts';

export const maintenanceRoutes = ({ maintenance }: Service): Route[] => [
  route({
    id: 'addMaintenance',
    method: 'post',
    path: '/v1/maintenance',
    summary: 'Take a port, host, switch or domain out of service for a time',
    access: 'operator',
    body: z.strictObject({
      element: z.string().min(1).describe('Any of its names. A wire is named by either of its ports.'),
      start: instantSchema.optional().describe('The default is now.'),
      end: instantSchema,
      message: z.string().max(1000).optional().describe('What the owners of slices are told about it.'),
    }),
    example: {
      element: 'coastal',
      start: '2099-01-31T22:00:00Z',
      end: '2099-02-01T02:00:00Z',
      message: 'New line cards',
    },
    responses: {
      201: { description: 'The window. Reservations have moved, and owners are told', schema: windowSchema },
    },
    async handle({ caller, body, response }) {
      const window = await maintenance.add(caller, body);
      response.status(201).location(`/v1/maintenance/${window.id}`).json(windowView(window));
    },
  }),

  route({
    id: 'listMaintenance',
    method: 'get',
    path: '/v1/maintenance',
    summary: 'List the maintenance windows that are not over',
    responses: { 200: { description: 'By start', schema: z.object({ maintenance: z.array(windowSchema) }) } },
    async handle({ caller, response }) {
      response.json({ maintenance: (await maintenance.list(caller)).map(windowView) });
    },
  }),

  route({
    id: 'getMaintenance',
    method: 'get',
    path: '/v1/maintenance/{id}',
    summary: 'Read a maintenance window that is not over',
    params: z.object({ id: z.string() }),
    responses: { 200: { description: 'The window', schema: windowSchema } },
    async handle({ caller, params, response }) {
      response.json(windowView(await maintenance.get(caller, params.id)));
    },
  }),

  route({
    id: 'cancelMaintenance',
    method: 'delete',
    path: '/v1/maintenance/{id}',
    summary: 'Call a window off, or end it early',
    access: 'operator',
    params: z.object({ id: z.string() }),
    responses: { 200: { description: 'The window as it was', schema: windowSchema } },
    async handle({ caller, params, response }) {
      response.json(windowView(await maintenance.cancel(caller, params.id)));
    },
  }),
];
