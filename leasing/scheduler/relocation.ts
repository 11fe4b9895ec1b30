import { withEndTags } from '../../embedder/changes/revise.ts';
import { claimsOf } from '../../embedder/claims.ts';
import type { Claim } from '../../embedder/load.ts';
import type { Plan } from '../../model/plan.ts';
import type { Request } from '../../model/request.ts';
import type { Interval, Lease } from '../lease.ts';
import { hasCoresFor } from './headroom.ts';
import { stillFits } from './placement.ts';
import { grows } from './quota.ts';
import type { Scheduler } from './scheduler.ts';
import { type WindowPlanner, windowPlanner } from './window-planner.ts';

/** How many reservations are considered, the soonest first. */
const MAX_MOVERS = 32;

export interface Move<L> {
  readonly lease: L;
  readonly plan: Plan;
}

/**
 * Finds room for a request by planning movable reservations again, at the times that they were promised.
 *
 * The request and the reservations are placed in order of start. That is how an interval graph is coloured, so machines
 * of one size always find room if the federation has enough in total. The calendar is left as it was.
 */
export function rearrange<L extends Lease>(
  scheduler: Scheduler<L>,
  request: Request,
  planFor: WindowPlanner,
  window: Interval,
): { readonly plan: Plan; readonly moves: Move<L>[] } | undefined {
  const { calendar, movable } = scheduler.schedule;
  if (movable.items.length === 0 || !hasCoresFor(scheduler, request, window)) return undefined;
  const movers = movable.items.filter(({ run }) => run && run.end > window.start).slice(0, MAX_MOVERS);
  if ((movers[0]?.run?.start ?? Infinity) >= window.end) return undefined;
  const items = [{ run: window, lease: undefined }, ...movers.map((lease) => ({ run: lease.run as Interval, lease }))];
  const held: [Interval, readonly Claim[]][] = [];
  const moves: Move<L>[] = [];
  let found: Plan | undefined;
  for (const { run, lease } of items) if (lease) calendar.release(run, lease.claims);
  try {
    for (const { run, lease } of items.toSorted((a, b) => a.run.start - b.run.start)) {
      const stays = lease && stillFits(scheduler, lease, run);
      const plan = stays ? lease.plan : lease ? planElsewhere(scheduler, lease, run) : planFor(run);
      if (!plan || (lease && !stays && grows(lease, plan))) return undefined;
      if (!lease) found = plan;
      else if (!stays) moves.push({ lease, plan });
      const claims = stays ? lease.claims : claimsOf(scheduler.world.substrate, plan);
      calendar.hold(run, claims);
      held.push([run, claims]);
    }
    return found && { plan: found, moves };
  } finally {
    for (const [run, claims] of held) calendar.release(run, claims);
    for (const { run, lease } of items) if (lease) calendar.hold(run, lease.claims);
  }
}

/** Its owner may have set up the far side of its stitch ports already, so their tags stay. */
function planElsewhere<L extends Lease>(
  scheduler: Scheduler<L>,
  { request, plan }: L,
  run: Interval,
): Plan | undefined {
  return windowPlanner(scheduler, { request: withEndTags(scheduler.world.substrate, request, plan) })(run);
}

export function applyMoves<L extends Lease>(scheduler: Scheduler<L>, moves: readonly Move<L>[] = []): void {
  for (const { lease, plan } of moves)
    scheduler.apply(lease, 'move', { plan, claims: claimsOf(scheduler.world.substrate, plan) });
}
