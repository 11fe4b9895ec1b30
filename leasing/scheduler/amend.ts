import { claimsOf, overdrawn } from '../../embedder/claims.ts';
import { shortfalls } from '../../embedder/verify/verify.ts';
import type { Refusal } from '../../model/plan.ts';
import { formatTime } from '../../model/units.ts';
import { latestEnd } from '../calendar/earliest.ts';
import type { Interval, Lease } from '../lease.ts';
import { bookedIn, quotaReasons, refuse } from './placement.ts';
import { overTermQuota } from './quota.ts';
import type { Scheduler } from './scheduler.ts';
import { END_OF_TIME, pastLimit } from './terms.ts';

/** The change that moves the end of the lease's run, either way. Changes nothing. */
export function moveEnd<L extends Lease>(scheduler: Scheduler<L>, lease: L, end: number): Partial<Lease> | Refusal {
  const { run, request, notAfter = END_OF_TIME } = lease;
  const element = request.id;
  if (!run) return refuse('invalid', { code: 'no-term', message: 'The slice has not been given a term yet.', element });
  if (run.suspendAt !== undefined) return aboutToBeSuspended(lease);
  if (end > notAfter) return refuse('invalid', pastLimit(element, notAfter));
  const earliest = Math.max(scheduler.now, run.resumedAt ?? run.start);
  if (!(end > earliest)) {
    return refuse('invalid', {
      code: 'term-over',
      message: `The new end must be after ${formatTime(earliest)}.`,
      element,
    });
  }
  const duration = lease.duration + end - run.end;
  const tooLong = end > run.end ? overTermQuota(scheduler, lease, { duration }) : [];
  if (tooLong.length > 0) return refuse('infeasible', ...tooLong);
  const refusal = end > run.end ? refusalToExtend(scheduler, lease, { start: run.end, end }) : undefined;
  return refusal ?? { run: { ...run, end }, duration };
}

function refusalToExtend<L extends Lease>(scheduler: Scheduler<L>, lease: L, extension: Interval): Refusal | undefined {
  const { substrate } = scheduler.world;
  const faults = shortfalls({ substrate, booked: bookedIn(scheduler, extension) }, lease.request, lease.plan);
  const gone = faults.filter(({ code }) => code !== 'overcommitted');
  const reasons = [...gone, ...quotaReasons(scheduler, lease, lease.plan, extension)];
  const shortIn = (window: Interval) =>
    overdrawn(substrate, bookedIn(scheduler, window), claimsOf(substrate, lease.plan));
  const [short] = faults.length > gone.length ? shortIn(extension) : [];
  if (short) {
    const latest = formatTime(latestEnd(extension, 1, (window) => shortIn(window).length === 0));
    const what = short.measure === 'tag' ? `Tag ${short.tag}` : `The ${short.measure} that it holds`;
    const message = `${what} on ${short.on} cannot be had for that long. The slice can be renewed until ${latest}.`;
    reasons.unshift({ code: 'cannot-renew', message, element: lease.request.id, free: latest });
  }
  return reasons.length > 0 ? refuse('infeasible', ...reasons) : undefined;
}

export function aboutToBeSuspended({ request }: Lease): Refusal {
  const message = 'The slice is to be suspended for a reservation. Try again once it has resumed.';
  return refuse('infeasible', { code: 'suspension-planned', message, element: request.id, retryable: true });
}
