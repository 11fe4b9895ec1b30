import type { Booked, Claim } from '../../embedder/load.ts';
import { claimsBeyond } from '../../embedder/load.ts';
import { fits, leftOf, plus } from '../../model/amounts.ts';
import { POOL_MEASURES } from '../../model/domain.ts';
import type { Plan } from '../../model/plan.ts';
import type { Reason } from '../../model/reason.ts';
import type { Lease } from '../lease.ts';

const QUOTA_MEASURES = [...POOL_MEASURES, 'bandwidth'] as const;

/** The most that one owner holds at any moment, over all domains. `slices` counts all that are unfinished. */
export type Quota = Readonly<Partial<Record<(typeof QUOTA_MEASURES)[number] | 'slices', number>>>;

type Usage = Extract<Claim, { amount: number }> & { readonly measure: (typeof QUOTA_MEASURES)[number] };

/** What a plan costs its owner. A link's bandwidth counts once, in its busier direction, however long its path. */
export function usageOf(owner: string, { nodes, links }: Plan): Usage[] {
  return QUOTA_MEASURES.map((measure) => ({
    measure,
    on: owner,
    amount:
      measure === 'bandwidth'
        ? links.reduce((sum, link) => sum + Math.max(...(link.sends ?? [link.bandwidth])), 0)
        : nodes.reduce((sum, node) => plus(measure, sum, node.charge[measure] ?? 0), 0),
  })).filter(({ amount }) => amount > 0);
}

/** Whether the plan would cost the lease's owner more of anything than its present one. */
export function grows({ owner, plan: old }: Lease, plan: Plan): boolean {
  return claimsBeyond(usageOf(owner, plan), usageOf(owner, old)).length > 0;
}

export function overQuota(quota: Quota, accounts: Booked, usage: readonly Usage[], element: string): Reason[] {
  return usage.flatMap(({ measure, on, amount }) => {
    const limit = quota[measure] ?? Infinity;
    const free = leftOf(measure, limit, accounts.amount(measure, on));
    return fits(measure, amount, free) ? [] : [quotaReason(on, measure, { needed: amount, free, limit }, element)];
  });
}

export function quotaReason(
  owner: string,
  measure: keyof Quota,
  { needed, free, limit }: Readonly<Record<'needed' | 'free' | 'limit', number>>,
  element: string,
): Reason {
  const message = `The quota of ${owner} for ${measure} is ${limit}. This slice needs ${needed}, and the others leave ${free}.`;
  return { code: 'quota-exceeded', message, element, needed, free, retryable: fits(measure, needed, limit) };
}
