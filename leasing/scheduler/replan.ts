import { claimsOf, overdrawn } from '../../embedder/claims.ts';
import { type Claim, claimsBeyond, Load, merged, touches } from '../../embedder/load.ts';
import type { Plan, Refusal } from '../../model/plan.ts';
import type { Reason } from '../../model/reason.ts';
import type { Request } from '../../model/request.ts';
import { type Lease, restOf } from '../lease.ts';
import type { Search } from '../searcher.ts';
import { aboutToBeSuspended } from './amend.ts';
import { suspendTime } from './overheads.ts';
import { bookedIn, crowdedLinks, quotaReasons, refuse } from './placement.ts';
import { grows } from './quota.ts';
import { TEARDOWN_ALLOWANCE } from './release.ts';
import { retimed, type Times } from './retime.ts';
import { type Revision, revised } from './revision.ts';
import type { Scheduler } from './scheduler.ts';

/** What a lease is to become. */
export interface Wish extends Partial<Pick<Revision, 'keep' | 'anew'>>, Pick<Revision, 'request' | 'leave'> {
  readonly times?: Times;
}

/**
 * Plans a lease again, for another request or time, or around what has failed. It gives the change, and changes nothing.
 * Nodes keep their places and stitch ports their tags, or the change is refused. A link keeps its route if that fits.
 */
export function replan<L extends Lease>(
  scheduler: Scheduler<L>,
  lease: L,
  { request, times, keep = lease.plan, leave, anew = [] }: Wish,
  search: Search,
): Partial<Lease> | Refusal {
  const { world, now } = scheduler;
  const timing = times ? retimed(scheduler, { ...lease, request }, times) : { request, run: lease.run };
  if ('outcome' in timing) return timing;
  const [held, window] = [restOf(lease, now), restOf(timing, now)];
  const gainsTime = !!held && !!window && (window.start < held.start || window.end > held.end);
  // What the lease holds may stay even if it is overcommitted. Anything else must really fit.
  const mustFit = window && (gainsTime || keep !== lease.plan) ? window : undefined;
  return scheduler.schedule.without(lease, () => {
    const crowded = mustFit ? crowdedLinks(scheduler, keep, mustFit) : [];
    const plan = revised(scheduler, lease, { request, window, keep, leave, anew: [...anew, ...crowded] }, search);
    if (plan.outcome !== 'embedded') return plan;
    const claims = claimsOf(world.substrate, plan);
    const short = mustFit ? overdrawn(world.substrate, bookedIn(scheduler, mustFit), claims) : [];
    const [lacking] = gainsTime ? short : claimsBeyond(short, lease.claims);
    if (lacking) return refuse('infeasible', cannotKeep(request, lacking));
    // A lease that is over a quota lowered since may still shrink, or be repaired.
    const reasons = gainsTime || grows(lease, plan) ? quotaReasons(scheduler, lease, plan, window) : [];
    if (reasons.length > 0) return refuse('infeasible', ...reasons);
    let { run } = timing;
    if (run?.suspendAt !== undefined) {
      run = { ...run, suspendAt: run.end - suspendTime(plan, world.policy) };
      if ((run.suspendAt ?? now) < Math.max(now, run.resumedAt ?? run.start)) return aboutToBeSuspended(lease);
    }
    return { ...timing, plan, claims, run, ...residueAfter(scheduler, lease, plan, claims) };
  });
}

function cannotKeep({ id }: Request, claim: Claim): Reason {
  const what = claim.measure === 'tag' ? `tag ${claim.tag}` : `its ${claim.measure}`;
  return { code: 'cannot-keep', message: `The slice cannot keep ${what} on ${claim.on} for that term.`, element: id };
}

/**
 * What may still be set up besides the new plan. If there is room for the old nodes beside the new ones, both are
 * booked in full, so that the controller can leave the old ones running until the new ones are up.
 */
function residueAfter<L extends Lease>(
  scheduler: Scheduler<L>,
  lease: L,
  plan: Plan,
  claims: readonly Claim[],
): Partial<Lease> {
  if (!lease.provisioned) return {};
  const { world, now } = scheduler;
  const residueUntil = now + TEARDOWN_ALLOWANCE;
  const staying = new Set(plan.nodes.map(({ id }) => id));
  const leavers = claimsOf(world.substrate, {
    nodes: lease.plan.nodes.filter(({ id }) => !staying.has(id)),
    links: [],
  });
  const least = claimsBeyond(merged([...lease.claims, ...lease.residue]), claims);
  const ample = merged([...least, ...claimsBeyond(leavers, least)]);
  const booked = bookedIn(scheduler, { start: now, end: residueUntil });
  const short = new Load(overdrawn(world.substrate, booked, merged([...claims, ...ample])));
  const residue = leavers.some((claim) => touches(short, claim)) ? least : ample;
  return { residue, residueUntil: residue.length > 0 ? residueUntil : undefined };
}
