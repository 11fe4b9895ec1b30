import { claimsOf } from '../../embedder/claims.ts';
import type { Claim } from '../../embedder/load.ts';
import { type Interval, type Lease, remainingOf } from '../lease.ts';
import { earliestFit, type Fitter } from './fitter.ts';
import { type NextRun, nextRunOf, type Way, waysOf } from './next-run.ts';
import { quotaReasons, stillFits } from './placement.ts';
import { applyMoves } from './relocation.ts';
import { Setbacks } from './setbacks.ts';
import { END_OF_TIME } from './terms.ts';
import type { Turn } from './turn.ts';

/** How many waiting leases are tried in one turn. */
const QUEUE_DEPTH = 200;

/** The earliest place of the first lease that has to wait. */
interface Slot {
  readonly window: Interval;
  readonly fitter: Fitter;
  claims: readonly Claim[];
}

/**
 * Backfilling, after Lifka's EASY scheduler. Leases start in order until one cannot. That one is given the earliest
 * slot, and the rest start, shortest first, only if it can still begin then. The slot lasts for this turn only:
 * it moves up when room appears, and never keeps out a lease that cannot wait.
 */
export function serveQueue<L extends Lease>(turn: Turn<L>): void {
  const { preempted } = turn.schedule;
  const [blocked, overtakers]: [L[], L[]] = [[], []];
  const setbacks = new Setbacks(turn);
  // Finding the slot is the costly part, so it is put off until some lease could take it.
  let slot: Slot | undefined;
  for (const lease of eligible(turn)) {
    const next = slot ? undefined : setbacks.try(lease, () => nextRunOf(turn, lease));
    if (next) slot = firstSlot(turn, blocked.splice(0));
    if (slot) overtakers.push(lease);
    else if (next) start(turn, lease, next);
    else blocked.push(lease);
  }
  for (const lease of overtakers.sort((a, b) => remainingOf(a) - remainingOf(b))) {
    const next = setbacks.try(lease, () => runBeside(turn, lease, slot as Slot));
    if (next) start(turn, lease, next);
  }
  if (preempted.size === 0) return;
  slot ??= firstSlot(turn, blocked);
  const reprieve = () => {
    for (const lease of [...preempted].sort((a, b) => a.position - b.position)) tryToReprieve(turn, lease);
  };
  if (slot) turn.schedule.calendar.supposing(slot.window, slot.claims, reprieve);
  else reprieve();
}

/** A run that leaves the slot alone, or takes its place if the slot can be had elsewhere at the same time. */
function runBeside<L extends Lease>(turn: Turn<L>, lease: L, slot: Slot): NextRun<L> | undefined {
  const { substrate } = turn.world;
  const { calendar } = turn.schedule;
  const eager = nextRunOf(turn, lease);
  if (!eager) return undefined;
  const moved =
    !eager.moves && calendar.supposing(eager.run, claimsOf(substrate, eager.plan), () => slot.fitter(slot.window));
  if (moved) slot.claims = claimsOf(substrate, moved);
  return moved ? eager : calendar.supposing(slot.window, slot.claims, () => nextRunOf(turn, lease));
}

/** An owner who is at their quota does not hold up the others. */
function eligible<L extends Lease>(turn: Turn<L>): L[] {
  const leases: L[] = [];
  const instant = { start: turn.now, end: turn.now + 1 };
  for (const lease of turn.schedule.queue.items) {
    if (lease.provisioned || (lease.notBefore ?? 0) > turn.now) continue;
    if (quotaReasons(turn, lease, lease.plan, instant).length === 0 && leases.push(lease) === QUEUE_DEPTH) break;
  }
  return leases;
}

function start<L extends Lease>(turn: Turn<L>, lease: L, { moves, ...next }: NextRun<L>): void {
  applyMoves(turn, moves);
  const claims = claimsOf(turn.world.substrate, next.plan);
  turn.apply(lease, lease.state === 'suspended' ? 'resume' : 'schedule', { ...next, claims });
}

/** A lease that nothing advertised can hold any longer has no slot, and holds up nobody. */
function firstSlot<L extends Lease>(turn: Turn<L>, leases: readonly L[]): Slot | undefined {
  for (const lease of leases) {
    const { fitter, warmUp, transfer } = waysOf(turn, lease).at(-1) as Way;
    const length = warmUp + (transfer ? transfer.end - transfer.start : 0) + remainingOf(lease);
    const slot = earliestFit(turn, fitter, turn.now, length);
    if (slot) return { window: slot.window, fitter, claims: claimsOf(turn.world.substrate, slot.plan) };
  }
  return undefined;
}

/** Calls off a suspension that is no longer needed. */
function tryToReprieve<L extends Lease>(turn: Turn<L>, lease: L): void {
  const { run, plan, notAfter = END_OF_TIME } = lease;
  if (!run || lease.state === 'suspending') return;
  const end = Math.min((run.resumedAt ?? run.start) + remainingOf(lease), notAfter);
  const rest = { start: run.end, end };
  const hasRoom = stillFits(turn, lease, rest) && quotaReasons(turn, lease, plan, rest).length === 0;
  if (end <= run.end || hasRoom) turn.apply(lease, 'reprieve', { run: { ...run, end, suspendAt: undefined } });
}
