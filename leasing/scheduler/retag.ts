import { claimsOf, overdrawn } from '../../embedder/claims.ts';
import { Load } from '../../embedder/load.ts';
import { retag } from '../../embedder/retag.ts';
import type { Refusal } from '../../model/plan.ts';
import type { Lease } from '../lease.ts';
import { restOf } from './amend.ts';
import { claimsBeyond, touches } from './claims.ts';
import { bookedIn, refuse } from './placement.ts';
import { leaving } from './release.ts';
import type { Turn } from './turn.ts';

/** Books another tag for a label. The lease may take back a tag of its own residue, and the old tag lingers. */
export function withTag<L extends Lease>(turn: Turn<L>, lease: L, label: string, tag: number): L | Refusal {
  const { schedule, world, now } = turn;
  const about = { element: lease.request.id, needed: String(tag) };
  const plan = retag(lease.plan, label, tag);
  if (!plan)
    return refuse('invalid', { code: 'tag-not-allowed', message: `Tag ${tag} is not allowed for ${label}.`, ...about });
  if (JSON.stringify(plan.links) === JSON.stringify(lease.plan.links)) return lease;

  const claims = claimsOf(world.substrate, plan);
  const tags = claims.filter(({ measure }) => measure === 'tag');
  schedule.put(lease.id, undefined);
  const [taken] = overdrawn(world.substrate, bookedIn(turn, restOf(lease, now)), tags);
  schedule.put(lease.id, lease);
  if (taken)
    return refuse('infeasible', { code: 'tag-taken', message: `Tag ${tag} is taken on ${taken.on}.`, ...about });

  const held = new Load(tags);
  const cleared = { ...lease, residue: lease.residue.filter((claim) => !touches(held, claim)) };
  const change = { plan, claims, ...leaving(turn, cleared, claimsBeyond(lease.claims, claims)) };
  return turn.apply(cleared, 'retag', change, { detail: `${label} is tag ${tag}.` });
}
