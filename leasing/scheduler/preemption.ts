import type { Plan } from '../../model/plan.ts';
import type { Request } from '../../model/request.ts';
import type { Interval, Lease, Run } from '../lease.ts';
import { suspendTime } from './overheads.ts';
import { probe, stillFits } from './placement.ts';
import type { Scheduler } from './scheduler.ts';

/** How many leases are spared by planning again; the rest are spared only if the plan in hand leaves them room. */
const MAX_REPLANS = 32;
const FIRST_TAKEN = 8;

export interface Victim<L> {
  readonly lease: L;
  /** Its run, cut short so that its memory is saved when the reservation starts. */
  readonly run: Run;
}

/**
 * Finds room for a reservation by suspending others. It takes ever more of the youngest until the reservation fits, and
 * then spares each of those that it can, the oldest first. Changes nothing.
 */
export function makeRoom<L extends Lease>(
  scheduler: Scheduler<L>,
  request: Request,
  window: Interval,
): { readonly plan: Plan; readonly victims: Victim<L>[] } | undefined {
  const { calendar } = scheduler.schedule;
  const candidates = candidatesFor(scheduler, window.start);
  const taken = new Set<Victim<L>>();
  const rebook = ({ claims }: L, from: Interval, to: Interval): void => {
    calendar.release(from, claims);
    calendar.hold(to, claims);
  };
  const take = (victim: Victim<L>): void => {
    rebook(victim.lease, victim.lease.run as Run, victim.run);
    taken.add(victim);
  };
  const spare = (victim: Victim<L>): void => {
    rebook(victim.lease, victim.run, victim.lease.run as Run);
    taken.delete(victim);
  };
  const planNow = (): Plan | undefined => {
    const embedding = probe(scheduler, request, window);
    return embedding.outcome === 'embedded' ? embedding : undefined;
  };

  try {
    let plan: Plan | undefined;
    while (!plan && taken.size < candidates.length) {
      candidates.slice(taken.size, Math.max(FIRST_TAKEN, 2 * taken.size)).forEach(take);
      plan = planNow();
    }
    if (!plan) return undefined;
    let replans = 0;
    for (const victim of [...taken].reverse()) {
      spare(victim);
      if (stillFits(scheduler, { request, plan }, window)) continue;
      const other: Plan | undefined = replans++ < MAX_REPLANS ? planNow() : undefined;
      if (other) plan = other;
      else take(victim);
    }
    return { plan, victims: [...taken] };
  } finally {
    [...taken].forEach(spare);
  }
}

/** The youngest comes first. */
function candidatesFor<L extends Lease>({ schedule, world, now }: Scheduler<L>, end: number): Victim<L>[] {
  if (!world.policy.preemption) return [];
  const candidates = [...schedule.preemptible].flatMap((lease) => {
    const { run, state } = lease;
    if (!run || run.end <= end || (state !== 'active' && state !== 'reserved')) return [];
    const suspendAt = end - suspendTime(lease.plan, world.policy);
    const hasTime = suspendAt >= Math.max(now, run.resumedAt ?? run.start) && end > run.start;
    return hasTime ? [{ lease, run: { ...run, suspendAt, end } }] : [];
  });
  return candidates.sort((a, b) => b.lease.position - a.lease.position);
}
