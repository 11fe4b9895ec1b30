import { z } from 'zod';
import { OPERATIONS } from '../../../leasing/provisioning/provisioning.ts';
import { formatTime } from '../../../model/units.ts';
import type { Service } from '../../../service/service.ts';
import { granted } from '../problem.ts';
import { type Route, route } from '../route.ts';
import { reasonsSchema } from '../schemas.ts';
import { progressSchema } from '../views/progress.ts';

const params = z.object({ id: z.string() });
const progress = { 200: { description: 'Its progress', schema: progressSchema } };

const culprit = z.strictObject({
  element: z.string().min(1).describe('A domain, port or host by any of its names, or the IRI of a node.'),
  slice: z.string().optional().describe("The node's slice."),
});
const failureSchema = culprit.extend({ message: z.string(), since: z.iso.datetime() });
const repairs = {
  200: {
    description: 'The slices that were repaired, and those that stay as they are',
    schema: z.object({
      repaired: z.array(z.string()),
      unrepaired: z.array(z.object({ slice: z.string(), reasons: reasonsSchema })),
    }),
  },
};

export type FailureView = z.infer<typeof failureSchema>;

export const provisioningRoutes = ({ provisioning }: Service): Route[] => [
  route({
    id: 'getProgress',
    method: 'get',
    path: '/v1/slices/{id}/provisioning',
    summary: 'How far a slice has been provisioned, step by step',
    access: 'user',
    params,
    responses: progress,
    handle: async ({ caller, params, response }) => response.json(await provisioning.progress(caller, params.id)),
  }),

  route({
    id: 'operateSlice',
    method: 'post',
    path: '/v1/slices/{id}/provisioning',
    summary: "Stop, start or restart a slice's nodes, keeping its circuits and its booking",
    access: 'user',
    params,
    body: z.strictObject({ action: z.enum(OPERATIONS) }),
    example: { action: 'restart' },
    responses: progress,
    async handle({ caller, params, body, response }) {
      response.json(granted(await provisioning.operate(caller, params.id, body.action)));
    },
  }),

  route({
    id: 'abandonSlice',
    method: 'post',
    path: '/v1/slices/{id}/abandon',
    summary: 'Free what a slice has given up, without waiting for its teardown',
    access: 'operator',
    params,
    responses: progress,
    handle: async ({ caller, params, response }) => response.json(await provisioning.abandon(caller, params.id)),
  }),

  route({
    id: 'listFailures',
    method: 'get',
    path: '/v1/failures',
    summary: 'List the nodes, ports and domains that are marked failed',
    access: 'operator',
    responses: { 200: { description: 'The marks', schema: z.object({ failures: z.array(failureSchema) }) } },
    async handle({ caller, response }) {
      const failures = (await provisioning.failures(caller)).map(
        ({ element, slice, message, since }): FailureView => ({
          element,
          slice,
          message,
          since: formatTime(since),
        }),
      );
      response.json({ failures });
    },
  }),

  route({
    id: 'markFailed',
    method: 'post',
    path: '/v1/failures',
    summary: 'Mark a node, host, port or domain failed, and repair the slices that use it',
    access: 'operator',
    body: culprit.extend({ message: z.string().max(1000).optional() }),
    example: { element: 'coastal', message: 'Fibre cut' },
    responses: repairs,
    handle: async ({ caller, body, response }) =>
      response.json(await provisioning.markFailed(caller, body, body.message)),
  }),

  route({
    id: 'clearFailed',
    method: 'delete',
    path: '/v1/failures',
    summary: 'Clear a mark',
    access: 'operator',
    query: culprit,
    responses: repairs,
    handle: async ({ caller, query, response }) => response.json(await provisioning.clearFailed(caller, query)),
  }),
];
