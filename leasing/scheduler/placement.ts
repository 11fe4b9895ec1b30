import { claimsOf, overdrawn } from '../../embedder/claims.ts';
import { embed, QUICK_BUDGET } from '../../embedder/embed.ts';
import { type Booked, IDLE, Load } from '../../embedder/load.ts';
import { bookedPaths, portsOfHop } from '../../model/paths.ts';
import type { Embedding, Plan, Refusal } from '../../model/plan.ts';
import type { Reason } from '../../model/reason.ts';
import type { Request } from '../../model/request.ts';
import type { Interval, Lease } from '../lease.ts';
import type { Question, Search } from '../searcher.ts';
import { claimsBeyond, touches } from './claims.ts';
import { overQuota, usageOf } from './quota.ts';
import type { Turn, World } from './turn.ts';
import { unadvertised } from './unadvertised.ts';

export function refuse(outcome: Refusal['outcome'], ...reasons: Reason[]): Refusal {
  return { outcome, reasons, warnings: [] };
}

export function bookedIn<L extends Lease>({ schedule }: Turn<L>, window?: Interval): Booked {
  return window ? schedule.calendar.during(window) : IDLE;
}

/** Embeds a request, and explains a refusal. With no window, the question is about the idle federation. */
export function place<L extends Lease>(
  turn: Turn<L>,
  search: Search,
  { window, ...wish }: Pick<Question, 'request' | 'keep' | 'failed'> & { readonly window?: Interval },
): Embedding {
  const booked = bookedIn(turn, window);
  return search({
    ...wish,
    substrate: turn.world.substrate,
    booked,
    snapshot: () => new Load(window ? turn.schedule.calendar.claimsDuring(window) : []),
    stillFits: (plan) => stillFits(turn.world, booked, plan, wish.keep),
  });
}

/** Embeds within the quick budget, for a scheduler that only wants to know whether it can. */
export function probe<L extends Lease>(turn: Turn<L>, request: Request, window?: Interval): Embedding {
  const { substrate, failed } = turn.world;
  // There is no long search to fall back on here, so even a request that is kept for one gets a try.
  const budget = turn.world.budgetOf(request) || QUICK_BUDGET;
  return embed(substrate, request, { booked: bookedIn(turn, window), failed, budget, explain: false });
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
