import type { Plan, Refusal } from '../../model/plan.ts';
import type { Reason } from '../../model/reason.ts';
import type { Request } from '../../model/request.ts';
import { type Interval, type Lease, overlaps } from '../lease.ts';
import type { Search } from '../searcher.ts';
import { maintenanceReasons } from './outages.ts';
import { outOfService, place, probe, quotaReasons, refuse } from './placement.ts';
import { makeRoom, type Victim } from './preemption.ts';
import { overTermQuota } from './quota.ts';
import { type Move, rearrange } from './relocation.ts';
import { transferTime } from './repository.ts';
import { Scheduler } from './scheduler.ts';
import { END_OF_TIME, type Wanted, wantedBy } from './terms.ts';
import { windowPlanner } from './window-planner.ts';

export interface Submission {
  readonly request: Request;
  /** Absent in a dry run, to which no quota applies. */
  readonly owner?: string;
  readonly notAfter?: number;
}

/** What the scheduler would book. */
export interface Proposal<L> {
  readonly wanted: Wanted;
  readonly plan: Plan;
  /** Absent for a best-effort lease, which goes to the queue. */
  readonly run?: Interval;
  readonly transfer?: Interval;
  readonly moves?: readonly Move<L>[];
  readonly victims?: readonly Victim<L>[];
}

/** Decides on a new request. Changes nothing. */
export function propose<L extends Lease>(
  scheduler: Scheduler<L>,
  submission: Submission,
  search: Search,
): Proposal<L> | Refusal {
  const { request, notAfter } = submission;
  const wanted = wantedBy(request, scheduler.now, notAfter);
  if ('code' in wanted) return refuse('invalid', wanted);
  const tooLong = overTermQuota(scheduler, submission, { start: wanted.start, duration: wanted.end - wanted.start });
  if (tooLong.length > 0) return refuse('infeasible', ...tooLong);
  const found = find(scheduler, submission, wanted, search);
  const reasons = 'plan' in found ? quotaReasons(scheduler, submission, found.plan, found.run) : [];
  return reasons.length > 0 ? refuse('infeasible', ...reasons) : found;
}

function find<L extends Lease>(
  scheduler: Scheduler<L>,
  { request, notAfter = END_OF_TIME }: Submission,
  wanted: Wanted,
  search: Search,
): Proposal<L> | Refusal {
  const { substrate, failed, policy } = scheduler.world;
  const { repository } = scheduler.schedule;
  if (wanted.kind === 'best-effort') {
    const plan = place(scheduler, search, { request, failed });
    return plan.outcome === 'embedded' ? { wanted, plan } : plan;
  }
  let run: Interval = { start: wanted.start, end: wanted.end };
  let transfer: Interval | undefined;
  const length = transferTime(request, policy);
  if (length > 0) {
    const cached = repository.whereCached(request, substrate);
    const plan = cached && probe(scheduler, cached, run);
    if (plan?.outcome === 'embedded') return { wanted, plan, run };
    transfer =
      wanted.kind === 'advance'
        ? repository.latestSlot({ start: scheduler.now, end: run.start }, length)
        : repository.earliestSlot(scheduler.now, length);
    if (!transfer || transfer.end >= notAfter) return refuse('infeasible', imageLate(request, length));
    if (transfer.end > run.start)
      run = { start: transfer.end, end: Math.min(notAfter, transfer.end + run.end - run.start) };
  }
  const plan = place(scheduler, search, { request, window: run, failed: outOfService(scheduler, run) });
  if (plan.outcome === 'embedded') return { wanted, plan, run, transfer };
  const room =
    rearrange(scheduler, request, windowPlanner(scheduler, { request }), run) ??
    (wanted.kind === 'advance' ? makeRoom(scheduler, request, run) : undefined);
  if (room) return { wanted, run, transfer, ...room };
  return { ...plan, reasons: [...windowsInTheWay(scheduler, request, run), ...plan.reasons] };
}

/** Why maintenance keeps a new request from running then, if it does. */
export function windowsInTheWay<L extends Lease>(
  { schedule, world, now }: Scheduler<L>,
  request: Request,
  run: Interval,
): Reason[] {
  const during = world.outages.filter((outage) => overlaps(outage, run));
  return maintenanceReasons(request, during, (outages) =>
    probe(new Scheduler(schedule, { ...world, outages }, now, (lease) => lease), request, run),
  );
}

export function imageLate({ id }: Request, length: number): Reason {
  const message = `The disk images take ${length / 1000} s to send, and cannot arrive before the term begins.`;
  return { code: 'image-late', message, element: id, retryable: true };
}
