import { withEndTags } from '../../embedder/changes/revise.ts';
import type { Plan } from '../../model/plan.ts';
import { latestEnd } from '../calendar/earliest.ts';
import { type Interval, type Lease, type Run, remainingOf } from '../lease.ts';
import { leavesHeadroom } from './headroom.ts';
import { migrationTime, suspendTime } from './overheads.ts';
import { quotaReasons, stillFits } from './placement.ts';
import { MINUTE, SECOND } from './policy.ts';
import { type Move, rearrange } from './relocation.ts';
import { transferTime } from './repository.ts';
import type { Scheduler } from './scheduler.ts';
import { END_OF_TIME } from './terms.ts';
import { type WindowPlanner, windowPlanner } from './window-planner.ts';

const SHORTEST_WORK = MINUTE;

/** One way in which a waiting lease could start. */
export interface StartOption {
  readonly planFor: WindowPlanner;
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

/** The quickest comes first: a lease starts sooner where its saved memory or its disk images already are. */
export function startOptionsOf<L extends Lease>(scheduler: Scheduler<L>, lease: L): StartOption[] {
  const { world, schedule, now } = scheduler;
  const { plan, request, owner } = lease;
  // A lease that has run already comes back on the same tags at its stitch ports.
  const pinned = lease.state === 'suspended' ? withEndTags(world.substrate, request, plan) : request;
  const anywhere = windowPlanner(scheduler, { owner, request: pinned }, plan);
  if (lease.state === 'suspended') {
    const warmUp = suspendTime(plan, world.policy);
    const inPlace: WindowPlanner = (window) =>
      stillFits(scheduler, lease, window) && quotaReasons(scheduler, lease, plan, window).length === 0
        ? plan
        : undefined;
    return [
      { planFor: inPlace, warmUp },
      { planFor: anywhere, warmUp: warmUp + migrationTime(plan, world.policy) },
    ];
  }
  const sending = transferTime(request, world.policy);
  if (sending === 0) return [{ planFor: anywhere, warmUp: 0 }];
  const cached = schedule.repository.whereCached(request, world.substrate);
  const sent = { planFor: anywhere, warmUp: 0, transfer: schedule.repository.earliestSlot(now, sending) };
  return cached ? [{ planFor: windowPlanner(scheduler, { owner, request: cached }), warmUp: 0 }, sent] : [sent];
}

/** The run that finishes the lease, if it can begin now; failing that, one that ends in a suspension. */
export function nextRunOf<L extends Lease>(scheduler: Scheduler<L>, lease: L): NextRun<L> | undefined {
  const isPreemptible = scheduler.world.policy.preemption && lease.request.term.preemptible;
  if (isPreemptible && !leavesHeadroom(scheduler, lease.plan)) return undefined;
  const options = startOptionsOf(scheduler, lease);
  for (const attempt of isPreemptible ? [asBooked, rearranged, inGap] : [asBooked, rearranged]) {
    for (const option of options) {
      const whole = wholeRun(scheduler, lease, option);
      const found = whole.end > whole.start ? attempt(scheduler, lease, option, whole) : undefined;
      if (found) return { run: whole, transfer: option.transfer, ...found };
    }
  }
  return undefined;
}

type Found<L> = (Partial<NextRun<L>> & { readonly plan: Plan }) | undefined;

function asBooked<L extends Lease>(
  _scheduler: Scheduler<L>,
  _lease: L,
  { planFor }: StartOption,
  whole: Run,
): Found<L> {
  const plan = planFor(whole);
  return plan && { plan };
}

function rearranged<L extends Lease>(
  scheduler: Scheduler<L>,
  { request }: L,
  { planFor }: StartOption,
  whole: Run,
): Found<L> {
  return rearrange(scheduler, request, planFor, whole);
}

/** A gap is worth using if the lease works in it for at least as long as it moves memory. */
function inGap<L extends Lease>(
  { world }: Scheduler<L>,
  lease: L,
  { planFor, warmUp }: StartOption,
  whole: Run,
): Found<L> {
  const { start } = whole;
  const overhead = warmUp + suspendTime(lease.plan, world.policy);
  const shortest = { start, end: start + overhead + Math.max(overhead, SHORTEST_WORK) };
  if (shortest.end >= whole.end || !planFor(shortest)) return undefined;
  const end = latestEnd(whole, SECOND, (window) => window.end <= shortest.end || planFor(window) !== undefined);
  const plan = planFor({ start, end });
  const suspendAt = end - suspendTime(plan ?? lease.plan, world.policy);
  return plan && suspendAt > start + warmUp ? { plan, run: { ...whole, end, suspendAt } } : undefined;
}

function wholeRun<L extends Lease>({ now }: Scheduler<L>, lease: L, { warmUp, transfer }: StartOption): Run {
  const start = transfer?.end ?? now;
  const end = Math.min(start + warmUp + remainingOf(lease), lease.notAfter ?? END_OF_TIME);
  return lease.state === 'suspended' ? { start, end, resumedAt: start + warmUp } : { start, end };
}
