import { z } from 'zod';
import type { Service } from '../../../service/service.ts';
import { type Route, route } from '../route.ts';
import { ownerSchema } from '../schemas.ts';

const limit = z.number().min(0).optional();
const quotaSchema = z.strictObject({
  slices: limit.describe('Unfinished slices.'),
  units: limit.describe('Machines and volumes that are charged whole.'),
  cores: limit,
  memory: limit.describe('In MB.'),
  disk: limit.describe('In GB.'),
  bandwidth: limit.describe('In bit/s, counting each link once.'),
  components: z
    .record(z.string().min(1), z.int().min(0))
    .optional()
    .describe('By kind or by model, such as {"GPU": 2}.'),
  duration: limit.describe('The longest that one lease may run, renewals included, in seconds.'),
  leadTime: limit.describe('How far ahead a lease may start, in seconds.'),
});
const entrySchema = z.object({ owner: z.string(), quota: quotaSchema });

const path = '/v1/quotas/{owner}';
const params = z.object({
  owner: z.literal('*').or(ownerSchema).describe('`*` is for all who have none of their own.'),
});

export const quotaRoutes = ({ broker }: Service): Route[] => [
  route({
    id: 'listQuotas',
    method: 'get',
    path: '/v1/quotas',
    summary: 'List the quotas; a user is shown their own and the default',
    access: 'user',
    responses: { 200: { description: 'The quotas', schema: z.object({ quotas: z.array(entrySchema) }) } },
    async handle({ caller: { name, role }, response }) {
      const quotas = await broker.quotas.list();
      response.json({ quotas: quotas.filter(({ owner }) => role === 'operator' || owner === name || owner === '*') });
    },
  }),

  route({
    id: 'setQuota',
    method: 'put',
    path,
    summary: 'Set the most that an owner may hold at any moment, over all domains',
    access: 'operator',
    params,
    body: quotaSchema,
    example: { slices: 10, cores: 64 },
    responses: { 200: { description: 'The quota', schema: entrySchema } },
    async handle({ params: { owner }, body: quota, response }) {
      await broker.quotas.set(owner, quota);
      response.json({ owner, quota });
    },
  }),

  route({
    id: 'removeQuota',
    method: 'delete',
    path,
    summary: 'Remove a quota',
    access: 'operator',
    params,
    responses: { 204: { description: 'There is none now' } },
    async handle({ params: { owner }, response }) {
      await broker.quotas.set(owner, undefined);
      response.status(204).end();
    },
  }),
];
