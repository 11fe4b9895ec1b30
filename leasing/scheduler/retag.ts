import { retag } from '../../embedder/changes/retag.ts';
import { claimsOf } from '../../embedder/claims.ts';
import { claimsBeyond, Load, touches } from '../../embedder/load.ts';
import { shortfalls } from '../../embedder/verify/verify.ts';
import type { Refusal } from '../../model/plan.ts';
import { type Lease, restOf } from '../lease.ts';
import { bookedIn, refuse } from './placement.ts';
import { leaving } from './release.ts';
import type { Scheduler } from './scheduler.ts';

/** Books another tag for a label. The lease may take back a tag of its own residue, and the old tag lingers. */
export function withTag<L extends Lease>(scheduler: Scheduler<L>, lease: L, label: string, tag: number): L | Refusal {
  const { schedule, world, now } = scheduler;
  const about = { element: lease.request.id, needed: String(tag) };
  const plan = retag(lease.plan, label, tag);
  if (!plan)
    return refuse('invalid', { code: 'tag-not-allowed', message: `Tag ${tag} is not allowed for ${label}.`, ...about });
  if (JSON.stringify(plan.links) === JSON.stringify(lease.plan.links)) return lease;

  schedule.put(lease.id, undefined);
  const conditions = { substrate: world.substrate, booked: bookedIn(scheduler, restOf(lease, now)), keep: lease.plan };
  const [fault] = shortfalls(conditions, lease.request, plan);
  schedule.put(lease.id, lease);
  if (fault?.code === 'overcommitted')
    return refuse('infeasible', { code: 'tag-taken', message: `Tag ${tag} is taken on ${fault.element}.`, ...about });
  if (fault) return refuse('invalid', { code: 'tag-not-allowed', message: fault.message, ...about });

  const claims = claimsOf(world.substrate, plan);
  const held = new Load(claims.filter(({ measure }) => measure === 'tag'));
  const cleared = { ...lease, residue: lease.residue.filter((claim) => !touches(held, claim)) };
  const change = { plan, claims, ...leaving(scheduler, cleared, claimsBeyond(lease.claims, claims)) };
  return scheduler.apply(cleared, 'retag', change, { detail: `${label} is tag ${tag}.` });
}
