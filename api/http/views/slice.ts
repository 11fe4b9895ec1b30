import { z } from 'zod';
import { planSchema } from '../../../formats/manifest/schemas.ts';
import { termOf } from '../../../leasing/lease.ts';
import { noticeOf } from '../../../leasing/maintenance.ts';
import type { MaintenanceEffect } from '../../../leasing/records.ts';
import { outlineOf, type Slice, type SliceEvent, type SliceOutline } from '../../../leasing/slice.ts';
import { LEASE_STATES } from '../../../leasing/states.ts';
import type { Plan } from '../../../model/plan.ts';
import type { Reason } from '../../../model/reason.ts';
import { formatTime } from '../../../model/units.ts';
import type { Service } from '../../../service/service.ts';
import { intervalOf, intervalSchema, reasonsSchema } from '../schemas.ts';
import { effectSchema, windowFactsSchema } from './maintenance.ts';
import { progressSchema } from './progress.ts';

const time = z.iso.datetime();

export const stateSchema = z.enum(LEASE_STATES);

export const summarySchema = z.object({
  id: z.string(),
  name: z.string().optional(),
  owner: z.string(),
  state: stateSchema,
  kind: z.enum(['immediate', 'advance', 'best-effort']),
  request: z.string().describe('The IRI of the request.'),
  term: intervalSchema.optional().describe('Absent until it has been given a run.'),
  redeemBy: time.optional().describe('When the ticket lapses.'),
  runs: z.array(intervalSchema).describe('When it holds its resources; more than one if it was suspended.'),
  createdAt: time,
  revision: z.int().describe('Rises with every event.'),
  provisioned: z.boolean().describe('A controller may have set up some of it.'),
  nodeCount: z.int(),
  linkCount: z.int(),
  reasons: reasonsSchema.describe(
    'Why it failed, what the advertisements no longer hold of it, or what a provider could not do.',
  ),
});

export const sliceSchema = z
  .object({
    ...planSchema.shape,
    ...summarySchema.shape,
    provisioning: progressSchema,
    maintenance: z
      .array(windowFactsSchema.extend({ effect: effectSchema }))
      .describe('The windows that it has yet to move for, or that will take it down.'),
    domainNames: z.record(z.string(), z.string()).describe("The short names of the plan's domains."),
  })
  .meta({ id: 'Slice', description: 'A booked plan. While it is `queued`, the plan only shows that it can fit.' });

export const eventSchema = z.object({
  seq: z.int(),
  at: time,
  slice: z.string(),
  owner: z.string(),
  event: z.string(),
  state: stateSchema,
  detail: z.string().optional(),
});

export type SliceSummary = z.infer<typeof summarySchema>;
export type SliceView = Omit<z.infer<typeof sliceSchema>, keyof Plan> & Plan;
export type EventView = z.infer<typeof eventSchema>;

export function summaryOf(slice: SliceOutline): SliceSummary {
  const { id, name, owner, state, kind, request, redeemBy, createdAt, revision, provisioned, reasons } = slice;
  const term = termOf(slice);
  return {
    id,
    name,
    owner,
    state,
    kind,
    request: request.id,
    term: term && intervalOf(term),
    runs: slice.pastRuns.concat(slice.run ?? []).map(intervalOf),
    redeemBy: redeemBy === undefined ? undefined : formatTime(redeemBy),
    createdAt: formatTime(createdAt),
    revision,
    provisioned,
    nodeCount: slice.nodeCount,
    linkCount: slice.linkCount,
    reasons: slice.setback ? [...reasons, slice.setback] : reasons,
  };
}

export async function viewOf({ slices, federation, broker }: Service, slice: Slice): Promise<SliceView> {
  const plan = await slices.planOf(slice);
  const hops = plan.links.flatMap(({ paths, backup = [] }) => [...paths, backup].flat());
  const ids = new Set([...plan.nodes, ...hops].map(({ domain }) => domain));
  const domainNames = Object.fromEntries([...ids].map((id) => [id, federation.nameOf(id)]));
  const faced = broker.maintenance.facedBy(slice);
  const maintenance = faced.map(({ window: { slices: _, ...window }, effect }) => ({
    ...window,
    ...intervalOf(window),
    effect,
  }));
  const notices = (wanted: MaintenanceEffect): Reason[] =>
    faced.flatMap(({ window, effect }) =>
      effect === wanted
        ? { code: 'maintenance', message: noticeOf(window, effect, slice), element: slice.request.id }
        : [],
    );
  const summary = summaryOf(outlineOf(slice));
  const provisioning = await broker.provisioning.progressOf(slice);
  return {
    ...summary,
    ...plan,
    reasons: [...summary.reasons, ...notices('down')],
    warnings: [...notices('will-move'), ...plan.warnings],
    provisioning,
    maintenance,
    domainNames,
  };
}

export function eventOf(event: SliceEvent): EventView {
  return { ...event, at: formatTime(event.at) };
}
