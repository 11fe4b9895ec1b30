import { z } from 'zod';
import { outcomeSchema } from '../../../controller/handlers/answers.ts';
import { reasonSchema } from '../../../formats/manifest/schemas.ts';
import {
  type Claim,
  ClaimLostError,
  MAX_CLAIM_SECONDS,
  STEP_STATES,
  type StepRecord,
} from '../../../model/control-plane.ts';
import { ServiceError } from '../../../service/errors.ts';
import type { Service } from '../../../service/service.ts';
import { callProblem } from '../problem.ts';
import { type Route, route } from '../route.ts';
import { reasonsSchema } from '../schemas.ts';

const controllerParams = z.object({ controller: z.string().max(100).describe('New each time a controller starts.') });
const sliceParams = controllerParams.extend({ slice: z.string() });
const fenced = z.object({ fence: z.int() });
const cursor = z.object({ seq: z.int().min(0), departures: z.int() });
const refusals = z.object({ reasons: reasonsSchema });

const key = z.string().regex(/^[\da-f]{16}$/);
const labels = z.array(z.looseObject({ label: z.string(), tag: z.int() }));
const actions = z
  .array(z.looseObject({ device: z.string(), layer: z.string(), ports: z.array(z.string()) }))
  .optional();
const step = z.looseObject({
  id: z.string(),
  kind: z.string(),
  element: z.string(),
  domain: z.string().optional(),
  actions,
});
/** Only what the service reads is checked. The rest is the controller's own, and is handed back as it came. */
const recordSchema = outcomeSchema.loose().extend({
  state: z.enum(STEP_STATES),
  task: z.looseObject({ key, step, produces: labels, consumes: labels }),
  previous: z.looseObject({ step }).optional(),
  failures: z.int().optional(),
  error: z.string().optional(),
});

/** The `ControlPlane` over HTTP. */
export function controllerRoutes({ provisioning: { plane } }: Service, closing: AbortSignal): Route[] {
  function underClaim<Body extends { fence: number }>(
    action: string,
    summary: string,
    body: z.ZodType<Body>,
    act: (claim: Claim, body: Body) => Promise<unknown>,
    schema: z.ZodType = z.object({}),
  ): Route {
    return route({
      id: `${action}UnderClaim`,
      method: 'post',
      path: `/v1/controllers/{controller}/slices/{slice}/${action}`,
      summary,
      access: 'operator',
      params: sliceParams,
      body,
      responses: { 200: { description: 'Done', schema } },
      async handle({ params, body, request, response }) {
        try {
          response.json((await act({ ...params, fence: body.fence }, body)) ?? {});
        } catch (error) {
          throw error instanceof ClaimLostError ? callProblem(409, 'claim-lost', error.message, request.path) : error;
        }
      },
    });
  }

  return [
    route({
      id: 'pollForWork',
      method: 'post',
      path: '/v1/controllers/{controller}/poll',
      summary: "Keep a controller's claims, and wait for slices that need a look",
      access: 'operator',
      params: controllerParams,
      body: z.object({ seconds: z.number().positive().max(MAX_CLAIM_SECONDS), after: cursor.optional() }),
      responses: {
        200: {
          description: 'Slice ids, within a third of `seconds`',
          schema: z.object({ cursor, changed: z.array(z.string()), unclaimed: z.array(z.string()) }),
        },
      },
      async handle({ params, body, response }) {
        if (closing.aborted) throw new ServiceError('unavailable', 'The server is shutting down.');
        response.json(await plane.poll(params.controller, body, closing));
      },
    }),

    route({
      id: 'leaveWork',
      method: 'post',
      path: '/v1/controllers/{controller}/leave',
      summary: "Give up all of a controller's claims",
      access: 'operator',
      params: controllerParams,
      responses: { 200: { description: 'Done', schema: z.object({}) } },
      async handle({ params, response }) {
        await plane.leave(params.controller);
        response.json({});
      },
    }),

    route({
      id: 'claimSlice',
      method: 'post',
      path: '/v1/controllers/{controller}/slices/{slice}/claim',
      summary: 'Claim a slice, and read its desired and actual state',
      access: 'operator',
      params: sliceParams,
      responses: {
        200: {
          description: 'No assignment if another controller has it, or it needs none',
          schema: z.object({ assignment: z.looseObject({}).optional() }),
        },
      },
      async handle({ params, response }) {
        response.json({ assignment: await plane.claim(params.controller, params.slice) });
      },
    }),

    underClaim(
      'record',
      'Store the state of steps',
      fenced.extend({ put: z.array(recordSchema), remove: z.array(key) }),
      (claim, { put, remove }) => plane.record(claim, { put: put as unknown as StepRecord[], remove }),
    ),
    underClaim(
      'settle',
      'Say that a revision has been reached',
      fenced.extend({ revision: z.string(), clean: z.boolean() }),
      (claim, { revision, clean }) => plane.settle(claim, revision, clean),
    ),
    underClaim(
      'retag',
      "Book a producer's real tag",
      fenced.extend({ label: z.string(), tag: z.int() }),
      async (claim, { label, tag }) => ({ reasons: await plane.retag(claim, label, tag) }),
      refusals,
    ),
    underClaim(
      'patches',
      'Ask what other steps do with some cross-connects below Ethernet',
      fenced.extend({ key, ids: z.array(z.string()) }),
      (claim, { key, ids }) => plane.patches(claim, key, ids),
      z.object({ needed: z.array(z.string()), leaving: z.array(z.string()) }),
    ),
    underClaim(
      'report',
      'Mark parts of a slice failed, and repair it',
      fenced.extend({ failed: z.array(z.string()), message: z.string() }),
      async (claim, { failed, message }) => ({ repaired: await plane.report(claim, failed, message) }),
      z.object({ repaired: z.boolean() }),
    ),
    underClaim(
      'fail',
      'End a lease that cannot be provisioned',
      fenced.extend({ revision: z.string(), reason: reasonSchema }),
      (claim, { revision, reason }) => plane.fail(claim, revision, reason),
    ),
    underClaim(
      'renew',
      'Renew a lease that asks for it',
      fenced,
      async (claim) => ({ reasons: await plane.renew(claim) }),
      refusals,
    ),
  ];
}
