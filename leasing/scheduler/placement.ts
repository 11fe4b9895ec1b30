import { claimsOf, overdrawn } from '../../embedder/claims.ts';
import { embed, QUICK_BUDGET } from '../../embedder/embed.ts';
import { type Booked, IDLE, Load, touches } from '../../embedder/load.ts';
import { type Conditions, shortfalls, verify } from '../../embedder/verify/verify.ts';
import type { Embedding, Plan, Refusal } from '../../model/plan.ts';
import type { Reason } from '../../model/reason.ts';
import type { Request } from '../../model/request.ts';
import { type Interval, type Lease, overlaps } from '../lease.ts';
import type { Question, Search } from '../searcher.ts';
import { overQuota, usageOf } from './quota.ts';
import type { Scheduler } from './scheduler.ts';

export function refuse(outcome: Refusal['outcome'], ...reasons: Reason[]): Refusal {
  return { outcome, reasons, warnings: [] };
}

export function bookedIn<L extends Lease>({ schedule }: Scheduler<L>, window?: Interval): Booked {
  return window ? schedule.calendar.during(window) : IDLE;
}

/** The elements that have failed, and those that are under maintenance at some moment of the window. */
export function outOfService<L extends Lease>({ world }: Scheduler<L>, window?: Interval): ReadonlySet<string> {
  const planned = world.outages.filter((outage) => window && overlaps(outage, window));
  return planned.length === 0 ? world.failed : new Set([...world.failed, ...planned.map(({ element }) => element)]);
}

/** Embeds a request, and explains a refusal. With no window, the question is about the idle federation. */
export function place<L extends Lease>(
  scheduler: Scheduler<L>,
  search: Search,
  { window, ...wish }: Pick<Question, 'request' | 'keep' | 'reroute' | 'failed'> & { readonly window?: Interval },
): Embedding {
  const conditions = { ...wish, substrate: scheduler.world.substrate, booked: bookedIn(scheduler, window) };
  const embedding = search({
    ...conditions,
    snapshot: () => snapshotOf(scheduler, window),
    mend: (plan) => (window && !wish.keep ? mended(scheduler, conditions, wish.request, plan, window) : undefined),
    stillFits: (plan) => shortfalls(conditions, wish.request, plan).length === 0,
  });
  return verified(conditions, wish.request, embedding);
}

/** What is booked in the window, as a copy that later bookings leave alone. */
export function snapshotOf<L extends Lease>({ schedule }: Scheduler<L>, window?: Interval): Booked {
  return new Load(window ? schedule.calendar.claimsDuring(window) : []);
}

/** A new plan with the links that others have crowded out routed again, if that is all that it takes. */
function mended<L extends Lease>(
  scheduler: Scheduler<L>,
  conditions: Conditions,
  request: Request,
  plan: Plan,
  window: Interval,
): Plan | undefined {
  const crowded = new Set(crowdedLinks(scheduler, plan, window));
  if (crowded.size === 0) return undefined;
  const keep = { ...plan, links: plan.links.filter(({ id }) => !crowded.has(id)) };
  const result = embed(conditions.substrate, request, { ...conditions, keep, budget: QUICK_BUDGET, explain: false });
  return result.outcome === 'embedded' && shortfalls(conditions, request, result).length === 0 ? result : undefined;
}

/** The ids of the links whose routes or tags others have booked in the window. */
export function crowdedLinks<L extends Lease>(scheduler: Scheduler<L>, plan: Plan, window: Interval): string[] {
  const { substrate } = scheduler.world;
  const short = new Load(overdrawn(substrate, bookedIn(scheduler, window), claimsOf(substrate, plan)));
  return plan.links
    .filter((link) => claimsOf(substrate, { nodes: [], links: [link] }).some((claim) => touches(short, claim)))
    .map(({ id }) => id);
}

/** Embeds within the quick budget, for a scheduler that only wants to know whether it can. */
export function probe<L extends Lease>(scheduler: Scheduler<L>, request: Request, window?: Interval): Embedding {
  const [{ substrate }, failed] = [scheduler.world, outOfService(scheduler, window)];
  // There is no long search to fall back on here, so even a request that is kept for one gets a try.
  const budget = scheduler.world.budgetOf(request) || QUICK_BUDGET;
  const conditions = { substrate, failed, booked: bookedIn(scheduler, window) };
  return verified(conditions, request, embed(substrate, request, { ...conditions, budget, explain: false }));
}

/** Every new plan passes through here on its way to the ledger, whichever search found it. */
function verified(conditions: Conditions, request: Request, embedding: Embedding): Embedding {
  const faults = embedding.outcome === 'embedded' ? verify(conditions, request, embedding) : [];
  // With a plan to keep, the fault is in what may not move. Otherwise it is the search's, and proves nothing.
  return faults.length === 0 ? embedding : refuse(conditions.keep ? 'infeasible' : 'undecided', ...faults);
}

/** Whether a plan that was made earlier is still advertised, has room in the window, and uses nothing that has failed. */
export function stillFits<L extends Lease>(
  scheduler: Scheduler<L>,
  { request, plan }: Pick<Lease, 'request' | 'plan'>,
  window: Interval,
): boolean {
  const [{ substrate }, failed] = [scheduler.world, outOfService(scheduler, window)];
  return shortfalls({ substrate, failed, booked: bookedIn(scheduler, window) }, request, plan).length === 0;
}

/** Why the owner may not hold the plan during the window; with no window, at any time. */
export function quotaReasons<L extends Lease>(
  { world, schedule }: Scheduler<L>,
  { owner, request }: { readonly owner?: string; readonly request: Request },
  plan: Plan,
  window?: Interval,
): Reason[] {
  const quota = owner === undefined ? undefined : world.quotaOf(owner);
  if (!quota || owner === undefined) return [];
  return overQuota(quota, window ? schedule.accounts.during(window) : IDLE, usageOf(owner, plan), request.id);
}
