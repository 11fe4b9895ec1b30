import { claimsOf, overdrawn } from '../../embedder/claims.ts';
import { embed, QUICK_BUDGET } from '../../embedder/embed.ts';
import { type Booked, IDLE, Load } from '../../embedder/load.ts';
import { bookedPaths, portsOfHop } from '../../model/paths.ts';
import type { Embedding, Plan, Refusal } from '../../model/plan.ts';
import type { Reason } from '../../model/reason.ts';
import type { Request } from '../../model/request.ts';
import type { Interval, Lease } from '../lease.ts';
import { claimsBeyond, touches } from './claims.ts';
import { overQuota, usageOf } from './quota.ts';
import type { Turn, World } from './turn.ts';
import { unadvertised } from './unadvertised.ts';

/** A question for the embedder. With no window it is about the idle federation. */
export interface Search {
  readonly request: Request;
  readonly window?: Interval;
  readonly keep?: Plan;
  readonly failed: ReadonlySet<string>;
}

/** A search that the quick budget could not settle. Its answer, from a longer one, is the `searched` of a next try. */
export interface Unsettled extends Refusal {
  readonly search: Search;
}

export function refuse(outcome: Refusal['outcome'], ...reasons: Reason[]): Refusal {
  return { outcome, reasons, warnings: [] };
}

export function bookedIn<L extends Lease>({ schedule }: Turn<L>, window?: Interval): Booked {
  return window ? schedule.calendar.during(window) : IDLE;
}

/** Embeds within the quick budget, and explains a refusal. A plan that was `searched` earlier stands if it still fits. */
export function place<L extends Lease>(turn: Turn<L>, search: Search, searched?: Embedding): Embedding | Unsettled {
  const { substrate } = turn.world;
  const { request, keep, failed } = search;
  const booked = bookedIn(turn, search.window);
  if (searched && (searched.outcome !== 'embedded' || stillFits(turn.world, booked, searched, keep))) return searched;
  const budget = turn.world.budgetOf(request);
  const embedding = budget > 0 ? embed(substrate, request, { booked, keep, failed, budget }) : unsearched(request);
  return embedding.outcome === 'undecided' ? { ...embedding, search } : embedding;
}

/** Embeds within the quick budget, for a scheduler that only wants to know whether it can. */
export function probe<L extends Lease>(turn: Turn<L>, request: Request, window?: Interval): Embedding {
  const { substrate, failed } = turn.world;
  // There is no long search to fall back on here, so even a request that is kept for one gets a try.
  const budget = turn.world.budgetOf(request) || QUICK_BUDGET;
  return embed(substrate, request, { booked: bookedIn(turn, window), failed, budget, explain: false });
}

/** The caller meets this only if, time after time, others took what a long search had found. */
function unsearched({ id }: Request): Refusal {
  const message = 'Other bookings kept taking what the search had found. Try again.';
  return refuse('undecided', { code: 'contended', message, element: id, retryable: true });
}

/** Whether there is room for the plan, apart from what `kept` holds already, and nothing that it uses has failed. */
export function stillFits({ substrate, failed }: World, booked: Booked, plan: Plan, kept?: Plan): boolean {
  if (failed.size > 0 && elementsOf(plan).some((element) => failed.has(element))) return false;
  const claims = claimsOf(substrate, plan);
  const short = overdrawn(substrate, booked, claims);
  if (!kept) return short.length === 0 && unadvertised(substrate, plan).length === 0;
  const grown = new Load(claimsBeyond(claims, claimsOf(substrate, kept)));
  return !short.some((claim) => touches(grown, claim));
}

/** The domains and ports that a plan uses. */
export function elementsOf({ nodes, links }: Plan): string[] {
  const hops = links.flatMap(bookedPaths).flat();
  const ports = hops.flatMap(portsOfHop).map(({ port }) => port);
  return [...nodes, ...hops].map(({ domain }) => domain).concat(ports);
}

/** Why the owner may not hold the plan during the window; with no window, at any time. */
export function quotaReasons<L extends Lease>(
  { world, schedule }: Turn<L>,
  { owner, request }: { readonly owner?: string; readonly request: Request },
  plan: Plan,
  window?: Interval,
): Reason[] {
  const quota = owner === undefined ? undefined : world.quotaOf(owner);
  if (!quota || owner === undefined) return [];
  return overQuota(quota, window ? schedule.accounts.during(window) : IDLE, usageOf(owner, plan), request.id);
}
