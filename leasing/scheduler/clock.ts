import type { Lease } from '../lease.ts';
import { serveQueue } from './queue.ts';
import { isObstructed, release, TEARDOWN_ALLOWANCE } from './release.ts';
import { dueOf, turningPointOf } from './schedule.ts';
import type { Turn } from './turn.ts';

/** Applies everything that has come due, in order and each as of its own time or `earliest`. A turn begins with this. */
export function applyDue<L extends Lease>(turn: Turn<L>, earliest = -Infinity): void {
  const { agenda, lingering } = turn.schedule;
  for (const lease of [...lingering]) {
    if ((lease.residueUntil ?? 0) <= turn.now) turn.store({ ...lease, residueUntil: turn.now + TEARDOWN_ALLOWANCE });
  }
  for (let [lease] = agenda.items; lease && dueOf(lease) <= turn.now; [lease] = agenda.items) {
    const at = dueOf(lease);
    if (at === turningPointOf(lease)) advance(turn, lease, Math.max(at, earliest));
    else {
      turn.store({ ...lease, notBefore: undefined });
      turn.stirred = true;
    }
  }
}

/** Starts whatever can start. A turn ends with this. */
export function finishTurn<L extends Lease>(turn: Turn<L>): void {
  if (turn.stirred) {
    for (const lease of [...turn.schedule.delayed].sort((a, b) => a.position - b.position)) {
      if (!isObstructed(turn, lease)) turn.apply(lease, 'start', { delayed: undefined });
    }
    serveQueue(turn);
  }
  // What is due only because of this turn, such as a redeemed ticket's start, cannot have happened before it.
  applyDue(turn, turn.now);
  turn.stirred = false;
}

function advance<L extends Lease>(turn: Turn<L>, lease: L, at: number): void {
  const { state, run } = lease;
  if (state === 'ticketed') release(turn, lease, 'lapse', { at });
  else if (state === 'reserved' && !lease.delayed) start(turn, lease, at);
  else if (state === 'active' && run?.suspendAt !== undefined) turn.apply(lease, 'suspend', {}, { at });
  else release(turn, lease, state === 'suspending' ? 'vacate' : 'expire', { at });
}

function start<L extends Lease>(turn: Turn<L>, lease: L, at: number): void {
  if (!isObstructed(turn, lease)) turn.apply(lease, 'start', {}, { at });
  else turn.apply(lease, 'delay', { delayed: true }, { at, detail: 'Waiting for an earlier slice to be torn down.' });
}
