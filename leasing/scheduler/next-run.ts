import type { Plan } from '../../embedder/plan.ts';
import { latestEnd } from '../calendar/earliest.ts';
import { type Interval, type Lease, type Run, remainingOf } from '../lease.ts';
import { type Fitter, fitterOf } from './fitter.ts';
import { migrationTime, suspendTime } from './overheads.ts';
import { bookedIn, quotaReasons, stillFits } from './placement.ts';
import { MINUTE, SECOND } from './policy.ts';
import { transferTime } from './repository.ts';
import { END_OF_TIME } from './terms.ts';
import type { Turn } from './turn.ts';

const SHORTEST_WORK = MINUTE;

/** One way for a waiting lease to get going. */
export interface Way {
  readonly fitter: Fitter;
  readonly transfer?: Interval;
  /** The time that it holds its claims before it works again. */
  readonly warmUp: number;
}

export interface NextRun {
  readonly plan: Plan;
  readonly run: Run;
  readonly transfer?: Interval;
}

/** Cheapest first: where its memory or its images are, then anywhere. */
export function waysOf<L extends Lease>(turn: Turn<L>, lease: L): Way[] {
  const { world, schedule, now } = turn;
  const { plan, request, owner } = lease;
  const anywhere = fitterOf(turn, lease, plan);
  if (lease.state === 'suspended') {
    const warmUp = suspendTime(plan, world.policy);
    const inPlace: Fitter = (window) =>
      stillFits(world, bookedIn(turn, window), plan) && quotaReasons(turn, lease, plan, window).length === 0
        ? plan
        : undefined;
    return [
      { fitter: inPlace, warmUp },
      { fitter: anywhere, warmUp: warmUp + migrationTime(plan, world.policy) },
    ];
  }
  const sending = transferTime(request, world.policy);
  if (sending === 0) return [{ fitter: anywhere, warmUp: 0 }];
  const cached = schedule.repository.whereCached(request, world.substrate);
  const sent = { fitter: anywhere, warmUp: 0, transfer: schedule.repository.earliestSlot(now, sending) };
  return cached ? [{ fitter: fitterOf(turn, { owner, request: cached }), warmUp: 0 }, sent] : [sent];
}

/** The run that finishes the lease, if it can begin now; failing that, one that ends in a suspension. */
export function nextRunOf<L extends Lease>(turn: Turn<L>, lease: L, ways: readonly Way[]): NextRun | undefined {
  for (const { fitter, transfer, ...way } of ways) {
    const run = wholeRun(turn, lease, way.warmUp, transfer);
    const plan = run.end > run.start ? fitter(run) : undefined;
    if (plan) return { plan, run, transfer };
  }
  const { policy } = turn.world;
  if (!policy.preemption || !lease.request.term.preemptible) return undefined;
  for (const { fitter, transfer, warmUp } of ways) {
    const whole = wholeRun(turn, lease, warmUp, transfer);
    // A gap is worth using if the lease works in it for at least as long as it moves memory.
    const overhead = warmUp + suspendTime(lease.plan, policy);
    const shortest = { start: whole.start, end: whole.start + overhead + Math.max(overhead, SHORTEST_WORK) };
    if (shortest.end >= whole.end || !fitter(shortest)) continue;
    const end = latestEnd(whole, SECOND, (window) => window.end <= shortest.end || fitter(window) !== undefined);
    const plan = fitter({ start: whole.start, end });
    const suspendAt = end - suspendTime(plan ?? lease.plan, policy);
    if (plan && suspendAt > whole.start + warmUp) return { plan, run: { ...whole, end, suspendAt }, transfer };
  }
  return undefined;
}

function wholeRun<L extends Lease>({ now }: Turn<L>, lease: L, warmUp: number, transfer?: Interval): Run {
  const start = transfer?.end ?? now;
  const end = Math.min(start + warmUp + remainingOf(lease), lease.notAfter ?? END_OF_TIME);
  return lease.state === 'suspended' ? { start, end, resumedAt: start + warmUp } : { start, end };
}
