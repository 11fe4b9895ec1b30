import type { Refusal } from '../../model/plan.ts';
import type { Term } from '../../model/request.ts';
import { formatTime } from '../../model/units.ts';
import type { Lease, Run } from '../lease.ts';
import { aboutToBeSuspended } from './amend.ts';
import { refuse } from './placement.ts';
import { imageLate } from './propose.ts';
import { overTermQuota } from './quota.ts';
import type { Scheduler } from './scheduler.ts';
import { END_OF_TIME, pastLimit } from './terms.ts';

/** The times that a modification states. Those that it leaves out stay as they are. */
export type Times = Pick<Term, 'start' | 'end' | 'duration'>;

type Retimed = Pick<Lease, 'request' | 'duration' | 'run' | 'transfer' | 'notBefore' | 'delayed'>;

/**
 * The lease's times once `times` are applied, whether or not there is room then. If only the start is given, a term
 * that was asked for by its end keeps that end, and any other keeps its length.
 */
export function retimed<L extends Lease>(scheduler: Scheduler<L>, lease: L, times: Times): Retimed | Refusal {
  const { now } = scheduler;
  const { request, run, notAfter = END_OF_TIME } = lease;
  const element = request.id;
  const hasBegun = lease.state === 'active';
  if (run?.suspendAt !== undefined) return aboutToBeSuspended(lease);
  if (hasBegun && (times.start ?? now) > now) {
    return refuse('invalid', {
      code: 'cannot-change',
      message: 'The slice has begun, so its start cannot move.',
      element,
    });
  }
  const start =
    (hasBegun ? undefined : times.start && Math.max(now, times.start)) ?? run?.start ?? lease.notBefore ?? now;
  const statesEnd = times.end !== undefined || (times.duration === undefined && request.term.end !== undefined);
  const length = times.duration ?? (run ? run.end - run.start : lease.duration);
  const end = times.end ?? (statesEnd && run ? run.end : start + length);
  if (end <= Math.max(start, now)) {
    const message = `The term would end at ${formatTime(end)}, before it can begin.`;
    return refuse('invalid', { code: 'term-over', message, element });
  }
  if (end > notAfter) return refuse('invalid', pastLimit(element, notAfter));
  const duration = run ? lease.duration + (end - start) - (run.end - run.start) : end - start;
  // A lease that is over a quota lowered since may still come nearer to it.
  const beyond = overTermQuota(scheduler, lease, {
    start: start > (run?.start ?? lease.notBefore ?? now) ? start : undefined,
    duration: duration > lease.duration ? duration : undefined,
  });
  if (beyond.length > 0) return refuse('infeasible', ...beyond);
  const stated = statesEnd ? { end, duration: undefined } : { end: undefined, duration: end - start };
  const moved = { ...request, term: { ...request.term, start, ...stated } };
  if (!run) return { request: moved, duration, notBefore: start > now ? start : undefined };
  const transfer = transferFor(scheduler, lease, { ...run, start, end });
  if (transfer && 'outcome' in transfer) return transfer;
  // A reservation that was waiting for a teardown starts when that is done, unless it has been put off.
  const delayed = start > now ? undefined : lease.delayed;
  return { request: moved, duration, run: { ...run, start, end }, transfer, delayed };
}

/** Images that would arrive too late are sent earlier. */
function transferFor<L extends Lease>(
  { schedule, now }: Scheduler<L>,
  lease: L,
  run: Run,
): Lease['transfer'] | Refusal {
  const { transfer, request } = lease;
  if (!transfer || transfer.end <= run.start) return transfer;
  const length = transfer.end - transfer.start;
  const slot = schedule.repository.latestSlot({ start: now, end: run.start }, length);
  return slot ?? refuse('infeasible', imageLate(request, length));
}
