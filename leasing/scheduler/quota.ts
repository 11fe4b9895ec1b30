import { type Booked, type Claim, claimsBeyond } from '../../embedder/load.ts';
import { fits, leftOf, plus } from '../../model/amounts.ts';
import { POOL_MEASURES } from '../../model/domain.ts';
import { addedUp, componentMeasure, namesOf } from '../../model/hardware.ts';
import type { Plan } from '../../model/plan.ts';
import type { Reason } from '../../model/reason.ts';
import type { Request } from '../../model/request.ts';
import { formatBandwidth, formatDuration } from '../../model/units.ts';
import type { Lease } from '../lease.ts';
import { SECOND } from './policy.ts';

const QUOTA_MEASURES = [...POOL_MEASURES, 'bandwidth'] as const;

/** The most that one owner holds at any moment, over all domains. `slices` counts all that are unfinished. */
export interface Quota extends Readonly<Partial<Record<(typeof QUOTA_MEASURES)[number] | 'slices', number>>> {
  /** By kind, such as `GPU`, or by model. A component counts under every name that it answers to. */
  readonly components?: Readonly<Record<string, number>>;
  /** The longest that one lease may run, renewals included, in seconds. */
  readonly duration?: number;
  /** How far ahead a lease may start, in seconds. */
  readonly leadTime?: number;
}

type Usage = Extract<Claim, { amount: number }>;

/** What a plan costs its owner. A link's bandwidth counts once, in its busier direction, however long its path. */
export function usageOf(owner: string, { nodes, links }: Plan): Usage[] {
  const sizes = QUOTA_MEASURES.map((measure) => ({
    measure,
    on: owner,
    amount:
      measure === 'bandwidth'
        ? links.reduce((sum, link) => sum + Math.max(...(link.sends ?? [link.bandwidth])), 0)
        : nodes.reduce((sum, node) => plus(measure, sum, node.charge[measure] ?? 0), 0),
  }));
  const components = nodes
    .flatMap((node) => node.components ?? [])
    .flatMap((one) => namesOf(one).map((kind) => ({ kind, count: one.count })));
  const counts = addedUp(components).map((one) => ({ measure: componentMeasure(one), on: owner, amount: one.count }));
  return [...sizes, ...counts].filter(({ amount }) => amount > 0);
}

/** Whether the plan would cost the lease's owner more of anything than its present one. */
export function grows({ owner, plan: old }: Lease, plan: Plan): boolean {
  return claimsBeyond(usageOf(owner, plan), usageOf(owner, old)).length > 0;
}

export function overQuota(quota: Quota, accounts: Booked, usage: readonly Usage[], element: string): Reason[] {
  const limits = new Map<string, readonly [name: string, limit?: number]>([
    ...QUOTA_MEASURES.map((name) => [name, [name, quota[name]]] as const),
    ...Object.entries(quota.components ?? {}).map((entry) => [componentMeasure({ kind: entry[0] }), entry] as const),
  ]);
  return usage.flatMap(({ measure, on, amount }) => {
    const [name = measure, limit = Infinity] = limits.get(measure) ?? [];
    const free = leftOf(measure, limit, accounts.amount(measure, on));
    return fits(measure, amount, free) ? [] : [quotaReason(on, name, { needed: amount, free, limit }, element)];
  });
}

function quotaReason(
  owner: string,
  measure: string,
  { needed, free, limit }: Readonly<Record<'needed' | 'free' | 'limit', number>>,
  element: string,
): Reason {
  const unit = measure === 'memory' ? ' MB' : measure === 'disk' ? ' GB' : '';
  const shown = (amount: number): string => (measure === 'bandwidth' ? formatBandwidth(amount) : amount + unit);
  const message = `The quota of ${owner} for ${measure} is ${shown(limit)}. This slice needs ${shown(needed)}, and the others leave ${shown(free)}.`;
  return { code: 'quota-exceeded', message, element, needed, free, retryable: fits(measure, needed, limit) };
}

/** Who asks for what. With no owner, as in a dry run, no quota applies. */
interface Applicant {
  readonly owner?: string;
  readonly request: Request;
}

interface Quotas {
  quotaOf(owner: string): Quota | undefined;
}

/** Why the owner may not have one more slice. */
export function overSliceQuota(
  { world, schedule }: { readonly world: Quotas; readonly schedule: { unfinishedOf(owner: string): number } },
  { owner, request }: Applicant,
): Reason[] {
  const limit = owner === undefined ? undefined : world.quotaOf(owner)?.slices;
  if (owner === undefined || limit === undefined || schedule.unfinishedOf(owner) < limit) return [];
  return [quotaReason(owner, 'slices', { needed: 1, free: 0, limit }, request.id)];
}

/** Why the owner may not have a lease that starts then, or runs that long. What is left out is not checked. */
export function overTermQuota(
  { world, now }: { readonly world: Quotas; readonly now: number },
  { owner, request }: Applicant,
  { start = now, duration = 0 }: { readonly start?: number; readonly duration?: number },
): Reason[] {
  const quota = owner === undefined ? undefined : world.quotaOf(owner);
  const limits = [
    [quota?.duration, duration, 'run for', 'would run for'],
    [quota?.leadTime, start - now, 'start within', 'would start in'],
  ] as const;
  return limits.flatMap(([free = Infinity, milliseconds, may, would]) => {
    const needed = Math.ceil(milliseconds / SECOND);
    if (needed <= free) return [];
    const message = `The quota of ${owner} lets a lease ${may} ${formatDuration(free)}. This one ${would} ${formatDuration(needed)}.`;
    return { code: 'quota-exceeded', message, element: request.id, needed, free };
  });
}
