import type { Plan } from '../../model/plan.ts';
import { latestEnd } from '../calendar/earliest.ts';
import { type Interval, type Lease, type Run, remainingOf } from '../lease.ts';
import { type Fitter, fitterOf } from './fitter.ts';
import { leavesHeadroom } from './headroom.ts';
import { migrationTime, suspendTime } from './overheads.ts';
import { quotaReasons, stillFits } from './placement.ts';
import { MINUTE, SECOND } from './policy.ts';
import { type Move, rearrange } from './relocation.ts';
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

export interface NextRun<L> {
  readonly moves?: readonly Move<L>[];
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
      stillFits(turn, lease, window) && quotaReasons(turn, lease, plan, window).length === 0 ? plan : undefined;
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
export function nextRunOf<L extends Lease>(turn: Turn<L>, lease: L): NextRun<L> | undefined {
  const isPreemptible = turn.world.policy.preemption && lease.request.term.preemptible;
  if (isPreemptible && !leavesHeadroom(turn, lease.plan)) return undefined;
  const ways = waysOf(turn, lease);
  for (const attempt of isPreemptible ? [asBooked, rearranged, inGap] : [asBooked, rearranged]) {
    for (const way of ways) {
      const whole = wholeRun(turn, lease, way);
      const found = whole.end > whole.start ? attempt(turn, lease, way, whole) : undefined;
      if (found) return { run: whole, transfer: way.transfer, ...found };
    }
  }
  return undefined;
}

type Found<L> = (Partial<NextRun<L>> & { readonly plan: Plan }) | undefined;

function asBooked<L extends Lease>(_turn: Turn<L>, _lease: L, { fitter }: Way, whole: Run): Found<L> {
  const plan = fitter(whole);
  return plan && { plan };
}

function rearranged<L extends Lease>(turn: Turn<L>, { request }: L, { fitter }: Way, whole: Run): Found<L> {
  return rearrange(turn, request, fitter, whole);
}

/** A gap is worth using if the lease works in it for at least as long as it moves memory. */
function inGap<L extends Lease>({ world }: Turn<L>, lease: L, { fitter, warmUp }: Way, whole: Run): Found<L> {
  const { start } = whole;
  const overhead = warmUp + suspendTime(lease.plan, world.policy);
  const shortest = { start, end: start + overhead + Math.max(overhead, SHORTEST_WORK) };
  if (shortest.end >= whole.end || !fitter(shortest)) return undefined;
  const end = latestEnd(whole, SECOND, (window) => window.end <= shortest.end || fitter(window) !== undefined);
  const plan = fitter({ start, end });
  const suspendAt = end - suspendTime(plan ?? lease.plan, world.policy);
  return plan && suspendAt > start + warmUp ? { plan, run: { ...whole, end, suspendAt } } : undefined;
}

function wholeRun<L extends Lease>({ now }: Turn<L>, lease: L, { warmUp, transfer }: Way): Run {
  const start = transfer?.end ?? now;
  const end = Math.min(start + warmUp + remainingOf(lease), lease.notAfter ?? END_OF_TIME);
  return lease.state === 'suspended' ? { start, end, resumedAt: start + warmUp } : { start, end };
}
