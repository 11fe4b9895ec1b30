import type { Lease } from '../lease.ts';
import { QueuePass, serveQueue } from './queue.ts';
import { isObstructed, release, TEARDOWN_ALLOWANCE } from './release.ts';
import { dueOf, turningPointOf } from './schedule.ts';
import type { Scheduler } from './scheduler.ts';

/** Applies every change that has come due, in order. Each is dated when it fell due, but not before `earliest`. */
export function applyDue<L extends Lease>(scheduler: Scheduler<L>, earliest = -Infinity): void {
  const { agenda, lingering } = scheduler.schedule;
  for (const lease of [...lingering]) {
    if ((lease.residueUntil ?? 0) <= scheduler.now)
      scheduler.store({ ...lease, residueUntil: scheduler.now + TEARDOWN_ALLOWANCE });
  }
  for (let [lease] = agenda.items; lease && dueOf(lease) <= scheduler.now; [lease] = agenda.items) {
    const at = dueOf(lease);
    if (at === turningPointOf(lease)) advance(scheduler, lease, Math.max(at, earliest));
    else {
      scheduler.store({ ...lease, notBefore: undefined });
      scheduler.queueMayMove = true;
    }
  }
}

/** Starts the leases for which there is room now. Call it after any other change. Gives the pass over the queue. */
export function startWhatCan<L extends Lease>(
  scheduler: Scheduler<L>,
  earlier?: QueuePass,
  isTimeUp = () => false,
): QueuePass | undefined {
  const pass = scheduler.queueMayMove || (scheduler.queueHasGrown && !earlier) ? new QueuePass() : earlier;
  if (scheduler.queueMayMove) {
    for (const lease of [...scheduler.schedule.delayed].sort((a, b) => a.position - b.position)) {
      if (!isObstructed(scheduler, lease)) scheduler.apply(lease, 'start', { delayed: undefined });
    }
  }
  if (pass && (!pass.isFinished || scheduler.queueHasGrown)) serveQueue(scheduler, pass, isTimeUp);
  // A ticket that was redeemed just now starts now, even if its term began earlier.
  applyDue(scheduler, scheduler.now);
  [scheduler.queueMayMove, scheduler.queueHasGrown] = [false, false];
  return pass;
}

function advance<L extends Lease>(scheduler: Scheduler<L>, lease: L, at: number): void {
  const { state, run } = lease;
  if (state === 'ticketed') release(scheduler, lease, 'lapse', { at });
  else if (state === 'reserved' && !lease.delayed) start(scheduler, lease, at);
  else if (state === 'active' && run?.suspendAt !== undefined) scheduler.apply(lease, 'suspend', {}, { at });
  else release(scheduler, lease, state === 'suspending' ? 'vacate' : 'expire', { at });
}

function start<L extends Lease>(scheduler: Scheduler<L>, lease: L, at: number): void {
  if (!isObstructed(scheduler, lease)) scheduler.apply(lease, 'start', {}, { at });
  else
    scheduler.apply(lease, 'delay', { delayed: true }, { at, detail: 'Waiting for an earlier slice to be torn down.' });
}
