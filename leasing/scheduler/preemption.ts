import type { Plan } from '../../model/plan.ts';
import type { Request } from '../../model/request.ts';
import type { Interval, Lease, Run } from '../lease.ts';
import { suspendTime } from './overheads.ts';
import { probe, stillFits } from './placement.ts';
import type { Scheduler } from './scheduler.ts';

/** How many leases are spared by planning again; the rest are spared only if the plan in hand leaves them room. */
const MAX_REPLANS = 32;

export interface Victim<L> {
  readonly lease: L;
  /** Its run, cut short so that its memory is saved when the reservation starts. */
  readonly run: Run;
}

/** Finds room for a reservation by suspending others, sparing the oldest first. Changes nothing. */
export function makeRoom<L extends Lease>(
  scheduler: Scheduler<L>,
  request: Request,
  window: Interval,
): { readonly plan: Plan; readonly victims: Victim<L>[] } | undefined {
  const { schedule } = scheduler;
  const candidates = candidatesFor(scheduler, window.start);
  if (candidates.length === 0) return undefined;
  const cut = ({ lease, run }: Victim<L>) => schedule.put(lease.id, { ...lease, run });
  const restore = ({ lease }: Victim<L>) => schedule.put(lease.id, lease);
  candidates.forEach(cut);
  try {
    const first = probe(scheduler, request, window);
    if (first.outcome !== 'embedded') return undefined;
    let [plan, replans] = [first, 0];
    const victims = candidates.filter((candidate) => {
      restore(candidate);
      if (stillFits(scheduler, { request, plan }, window)) return false;
      const other = replans++ < MAX_REPLANS ? probe(scheduler, request, window) : undefined;
      if (other?.outcome === 'embedded') plan = other;
      else cut(candidate);
      return plan !== other;
    });
    return { plan, victims };
  } finally {
    candidates.forEach(restore);
  }
}

function candidatesFor<L extends Lease>({ schedule, world, now }: Scheduler<L>, end: number): Victim<L>[] {
  if (!world.policy.preemption) return [];
  const candidates = [...schedule.preemptible].flatMap((lease) => {
    const { run, state } = lease;
    if (!run || run.end <= end || (state !== 'active' && state !== 'reserved')) return [];
    const suspendAt = end - suspendTime(lease.plan, world.policy);
    const hasTime = suspendAt >= Math.max(now, run.resumedAt ?? run.start) && end > run.start;
    return hasTime ? [{ lease, run: { ...run, suspendAt, end } }] : [];
  });
  return candidates.sort((a, b) => a.lease.position - b.lease.position);
}
