import type { Response } from 'express';
import { z } from 'zod';
import type { Denial } from '../../../leasing/denial.ts';
import type { Slice } from '../../../leasing/slice.ts';
import { MANIFEST_FORMATS } from '../../../service/formats.ts';
import type { Service } from '../../../service/service.ts';
import { PAGE_SIZE } from '../../../service/slices/slices.ts';
import { mediaTypesOf, type PlanFormat, planFormat, planFormatSchema, sendAs } from '../negotiate.ts';
import { granted } from '../problem.ts';
import { type Answer, type Route, route } from '../route.ts';
import { flagSchema, instantSchema, ownerSchema } from '../schemas.ts';
import { eventOf, eventSchema, sliceSchema, stateSchema, summaryOf, summarySchema, viewOf } from '../views/slice.ts';

const YEAR_SECONDS = 365 * 86_400;

const params = z.object({ id: z.string() });
const query = z.object({ format: planFormatSchema });
const headers = z.object({
  'idempotency-key': z.string().min(1).max(255).optional().describe('A retry with the same key acts only once.'),
});
const asJson: Answer = { description: 'The slice', schema: sliceSchema };
const inAnyForm: Answer = { ...asJson, mediaTypes: mediaTypesOf(MANIFEST_FORMATS) };

export function sliceRoutes(service: Service): Route[] {
  const { slices } = service;

  async function send(response: Response, result: Slice | Denial, format: PlanFormat = 'json'): Promise<void> {
    const slice = granted(result);
    if (format === 'json') response.json(await viewOf(service, slice));
    else sendAs(response, format, await slices.manifestOf(slice, format));
  }

  return [
    route({
      id: 'bookSlice',
      method: 'post',
      path: '/v1/slices',
      summary: 'Embed a request and book it',
      access: 'user',
      query: query.extend({
        ticket: flagSchema.optional().describe('Leaves a ticket, which lapses unless it is redeemed in time.'),
      }),
      headers,
      body: 'document',
      forms: ['request'],
      responses: { 201: inAnyForm },
      async handle({ caller, query: { format: asked, ticket }, headers, body, request, response }) {
        const format = planFormat(request, asked);
        const slice = granted(await slices.book(caller, body, { ticket, idempotencyKey: headers['idempotency-key'] }));
        await send(response.status(201).location(`/v1/slices/${slice.id}`), slice, format);
      },
    }),

    route({
      id: 'listSlices',
      method: 'get',
      path: '/v1/slices',
      summary: 'List slices, oldest first',
      access: 'user',
      query: z.object({
        state: stateSchema.optional(),
        live: flagSchema.optional().describe('Only those that are unfinished or still provisioned.'),
        owner: ownerSchema.optional(),
        after: z.coerce.number().int().min(0).optional().describe('The `next` of the page before.'),
        limit: z.coerce.number().int().min(1).max(1000).default(PAGE_SIZE),
      }),
      responses: {
        200: { description: 'A page', schema: z.object({ slices: z.array(summarySchema), next: z.int().optional() }) },
      },
      async handle({ caller, query, response }) {
        const { slices: page, next } = await slices.list(caller, { ...query, live: query.live || undefined });
        if (next !== undefined) {
          const pairs = Object.entries({ ...query, after: next }).map((pair) => pair.map(String) as [string, string]);
          response.links({ next: `/v1/slices?${new URLSearchParams(pairs)}` });
        }
        response.json({ slices: page.map(summaryOf), next });
      },
    }),

    route({
      id: 'getSlice',
      method: 'get',
      path: '/v1/slices/{id}',
      summary: 'Read a slice, or its manifest',
      access: 'user',
      params,
      query,
      responses: { 200: inAnyForm },
      async handle({ caller, params, query, request, response }) {
        await send(response, await slices.get(caller, params.id), planFormat(request, query.format));
      },
    }),

    route({
      id: 'modifySlice',
      method: 'patch',
      path: '/v1/slices/{id}',
      summary: 'Apply a modify document: what exists does not move, and a refusal changes nothing',
      access: 'user',
      params,
      query: query.extend({
        dryRun: flagSchema.optional().describe('Answers with the slice as it would be, and changes nothing.'),
      }),
      headers,
      body: 'document',
      forms: ['modify'],
      responses: { 200: inAnyForm },
      async handle({ caller, params, query, headers, body, request, response }) {
        const format = planFormat(request, query.format);
        const modified = query.dryRun
          ? slices.preview(caller, params.id, body)
          : slices.modify(caller, params.id, body, headers['idempotency-key']);
        await send(response, await modified, format);
      },
    }),

    route({
      id: 'closeSlice',
      method: 'delete',
      path: '/v1/slices/{id}',
      summary: 'Close a slice, which may be done more than once',
      access: 'user',
      params,
      responses: { 200: asJson },
      handle: async ({ caller, params, response }) => send(response, await slices.close(caller, params.id)),
    }),

    route({
      id: 'redeemSlice',
      method: 'post',
      path: '/v1/slices/{id}/redeem',
      summary: 'Redeem a ticket into a lease',
      access: 'user',
      params,
      responses: { 200: asJson },
      handle: async ({ caller, params, response }) => send(response, await slices.redeem(caller, params.id)),
    }),

    route({
      id: 'renewSlice',
      method: 'post',
      path: '/v1/slices/{id}/renew',
      summary: 'Move the end of a term',
      access: 'user',
      params,
      headers,
      body: z.union(
        [
          z.strictObject({ end: instantSchema }),
          z.strictObject({
            extend: z
              .number()
              .positive()
              .max(100 * YEAR_SECONDS)
              .describe('Seconds to add.'),
          }),
        ],
        { error: 'must be {"end": "2030-01-31T09:00:00Z"} or {"extend": seconds}' },
      ),
      example: { extend: 3600 },
      responses: { 200: asJson },
      async handle({ caller, params: { id }, headers: { 'idempotency-key': key }, body, response }) {
        const renewed =
          'end' in body
            ? slices.renew(caller, id, body.end, key)
            : slices.extend(caller, id, Math.round(body.extend * 1000), key);
        await send(response, await renewed);
      },
    }),

    route({
      id: 'getSliceHistory',
      method: 'get',
      path: '/v1/slices/{id}/history',
      summary: 'What has happened to a slice',
      access: 'user',
      params,
      responses: { 200: { description: 'Oldest first', schema: z.object({ events: z.array(eventSchema) }) } },
      async handle({ caller, params, response }) {
        response.json({ events: (await slices.history(caller, params.id)).map(eventOf) });
      },
    }),
  ];
}
