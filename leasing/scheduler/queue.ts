import { claimsOf } from '../../embedder/claims.ts';
import type { Claim } from '../../embedder/load.ts';
import { type Interval, type Lease, remainingOf } from '../lease.ts';
import { FailedStarts } from './failed-starts.ts';
import { type NextRun, nextRunOf, type StartOption, startOptionsOf } from './next-run.ts';
import { quotaReasons, stillFits } from './placement.ts';
import { applyMoves } from './relocation.ts';
import type { Scheduler } from './scheduler.ts';
import { END_OF_TIME } from './terms.ts';
import { earliestFit, type WindowPlanner } from './window-planner.ts';

/** How many waiting leases are tried in one pass over the queue. */
const QUEUE_DEPTH = 200;

/** The earliest place of the first lease that has to wait. */
interface Slot {
  readonly window: Interval;
  readonly planFor: WindowPlanner;
  claims: readonly Claim[];
}

/** What a pass over the queue has learnt so far. It holds until room is given back, so a pass can be taken up again. */
export class QueuePass {
  readonly failedStarts = new FailedStarts();
  slot?: Slot;
  isFinished = false;
}

/**
 * Starts waiting leases by backfilling, after Lifka's EASY scheduler.
 *
 * Leases start in order until one cannot. That one is given the earliest slot in which it fits, so that later leases
 * cannot keep it waiting for ever. The rest then start, shortest first, if they leave it that slot. The slot is not
 * stored. It is worked out again in each pass, so it moves up when room appears and never keeps out a reservation.
 *
 * When time is up, the pass is left unfinished. Calling again with it skips what it has tried.
 */
export function serveQueue<L extends Lease>(scheduler: Scheduler<L>, pass: QueuePass, isTimeUp: () => boolean): void {
  const { preempted } = scheduler.schedule;
  const [blocked, overtakers]: [L[], L[]] = [[], []];
  let searches = 0;
  const tryToStart = (lease: L, search: () => NextRun<L> | undefined): NextRun<L> | undefined =>
    pass.failedStarts.try(scheduler, lease, () => {
      searches++;
      return search();
    });
  const mustPause = (): boolean => searches > 0 && isTimeUp();
  pass.isFinished = false;
  for (const lease of eligible(scheduler)) {
    if (!pass.slot && mustPause()) return;
    const next = pass.slot ? undefined : tryToStart(lease, () => nextRunOf(scheduler, lease));
    // Finding the slot is the costly part, so it is put off until some lease could take it.
    if (next) pass.slot = firstSlot(scheduler, blocked.splice(0));
    if (pass.slot) overtakers.push(lease);
    else if (next) start(scheduler, lease, next);
    else blocked.push(lease);
  }
  for (const lease of overtakers.sort((a, b) => remainingOf(a) - remainingOf(b))) {
    if (mustPause()) return;
    const next = tryToStart(lease, () => runBeside(scheduler, lease, pass.slot as Slot));
    if (next) start(scheduler, lease, next);
  }
  const found = pass.slot;
  [pass.slot, pass.isFinished] = [undefined, true];
  if (preempted.size === 0) return;
  const slot = found ?? firstSlot(scheduler, blocked);
  const reprieve = () => {
    for (const lease of [...preempted].sort((a, b) => a.position - b.position)) tryToReprieve(scheduler, lease);
  };
  if (slot) scheduler.schedule.calendar.supposing(slot.window, slot.claims, reprieve);
  else reprieve();
}

/** Finds a run that does not delay the slot. The slot may be moved to other resources to make way for it. */
function runBeside<L extends Lease>(scheduler: Scheduler<L>, lease: L, slot: Slot): NextRun<L> | undefined {
  const { substrate } = scheduler.world;
  const { calendar } = scheduler.schedule;
  const eager = nextRunOf(scheduler, lease);
  if (!eager) return undefined;
  const moved =
    !eager.moves && calendar.supposing(eager.run, claimsOf(substrate, eager.plan), () => slot.planFor(slot.window));
  if (moved) slot.claims = claimsOf(substrate, moved);
  return moved ? eager : calendar.supposing(slot.window, slot.claims, () => nextRunOf(scheduler, lease));
}

/** An owner who is at their quota does not hold up the others. */
function eligible<L extends Lease>(scheduler: Scheduler<L>): L[] {
  const leases: L[] = [];
  const instant = { start: scheduler.now, end: scheduler.now + 1 };
  for (const lease of scheduler.schedule.queue.items) {
    if (lease.provisioned || (lease.notBefore ?? 0) > scheduler.now) continue;
    if (quotaReasons(scheduler, lease, lease.plan, instant).length === 0 && leases.push(lease) === QUEUE_DEPTH) break;
  }
  return leases;
}

function start<L extends Lease>(scheduler: Scheduler<L>, lease: L, { moves, ...next }: NextRun<L>): void {
  applyMoves(scheduler, moves);
  const claims = claimsOf(scheduler.world.substrate, next.plan);
  scheduler.apply(lease, lease.state === 'suspended' ? 'resume' : 'schedule', { ...next, claims });
}

/** A lease that nothing advertised can hold any longer has no slot, and holds up nobody. */
function firstSlot<L extends Lease>(scheduler: Scheduler<L>, leases: readonly L[]): Slot | undefined {
  for (const lease of leases) {
    const { planFor, warmUp, transfer } = startOptionsOf(scheduler, lease).at(-1) as StartOption;
    const length = warmUp + (transfer ? transfer.end - transfer.start : 0) + remainingOf(lease);
    const slot = earliestFit(scheduler, planFor, scheduler.now, length);
    if (slot) return { window: slot.window, planFor, claims: claimsOf(scheduler.world.substrate, slot.plan) };
  }
  return undefined;
}

/** Calls off a suspension that is no longer needed. */
function tryToReprieve<L extends Lease>(scheduler: Scheduler<L>, lease: L): void {
  const { run, plan, notAfter = END_OF_TIME } = lease;
  if (!run || lease.state === 'suspending') return;
  const end = Math.min((run.resumedAt ?? run.start) + remainingOf(lease), notAfter);
  const rest = { start: run.end, end };
  const hasRoom = stillFits(scheduler, lease, rest) && quotaReasons(scheduler, lease, plan, rest).length === 0;
  if (end <= run.end || hasRoom) scheduler.apply(lease, 'reprieve', { run: { ...run, end, suspendAt: undefined } });
}
