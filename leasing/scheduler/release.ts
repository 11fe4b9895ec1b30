import { overdrawn } from '../../embedder/claims.ts';
import { type Claim, Load, touches } from '../../embedder/load.ts';
import type { Lease, Run } from '../lease.ts';
import { MINUTE } from './policy.ts';
import type { Scheduler } from './scheduler.ts';

/** How far ahead new bookings stay off what has yet to be torn down. */
export const TEARDOWN_ALLOWANCE = 10 * MINUTE;

/** Ends the lease's run, as of `at`. */
export function release<L extends Lease>(
  scheduler: Scheduler<L>,
  lease: L,
  event: 'lapse' | 'expire' | 'close' | 'fail' | 'vacate',
  note: { readonly at?: number; readonly detail?: string } = {},
): L {
  const { run, state } = lease;
  const hasRun = run && (state === 'active' || state === 'suspending');
  const pastRuns = hasRun ? [...lease.pastRuns, cutAt(run, note.at ?? scheduler.now)] : lease.pastRuns;
  const unusedTerm = run && !hasRun ? { start: run.start, end: run.end } : undefined;
  const gone = { unusedTerm, run: undefined, transfer: undefined, redeemBy: undefined, delayed: undefined };
  return scheduler.apply(
    lease,
    event,
    { ...gone, pastRuns, ...leaving(scheduler, lease, hasRun ? lease.claims : []) },
    note,
  );
}

function cutAt({ start, end, resumedAt, suspendAt }: Run, at: number): Run {
  const ifReached = (time?: number) => (time !== undefined && time <= at ? time : undefined);
  return {
    start,
    end: Math.max(start, Math.min(end, at)),
    resumedAt: ifReached(resumedAt),
    suspendAt: ifReached(suspendAt),
  };
}

/** The change to a lease that gives up claims. If a controller may have set them up, they stay booked as its residue. */
export function leaving<L extends Lease>({ now }: Scheduler<L>, lease: L, claims: readonly Claim[]): Partial<Lease> {
  if (!lease.provisioned || claims.length === 0) return {};
  return { residue: [...lease.residue, ...claims], residueUntil: now + TEARDOWN_ALLOWANCE };
}

/** Notes that nothing is set up but what the lease should have now. */
export function clearResidue<L extends Lease>(scheduler: Scheduler<L>, lease: L): L {
  const provisioned = lease.provisioned && (lease.state === 'active' || lease.state === 'suspending');
  if (provisioned === lease.provisioned && lease.residueUntil === undefined) return lease;
  return scheduler.store(
    { ...lease, provisioned, residue: [], residueUntil: undefined },
    { event: 'teardown', at: scheduler.now },
  );
}

/** Whether something that the lease was promised is still set up for another. */
export function isObstructed<L extends Lease>({ schedule, world, now }: Scheduler<L>, lease: L): boolean {
  if (schedule.lingering.size === 0) return false;
  const residue = new Load([...schedule.lingering].flatMap((other) => other.residue));
  const booked = schedule.calendar.during({ start: now, end: now + 1 });
  const short = schedule.without(lease, () => overdrawn(world.substrate, booked, lease.claims));
  return short.some((claim) => touches(residue, claim));
}
