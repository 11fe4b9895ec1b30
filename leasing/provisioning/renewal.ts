import type { Draft } from '../broker/draft.ts';
import { withEnd } from '../broker/lifecycle.ts';
import { type Denial, isDenial } from '../denial.ts';
import { SECOND } from '../scheduler/policy.ts';
import { wantedBy } from '../scheduler/terms.ts';
import type { Slice } from '../slice.ts';

interface NextRenewal {
  readonly due: number;
  readonly end: number;
}

/** A lease that asks for it gains its first term's length again, when half that length is left. */
export function nextRenewal({ state, request, run, createdAt, notAfter = Infinity }: Slice): NextRenewal | undefined {
  if (!request.term.autoRenew || state !== 'active' || !run || run.end >= notAfter) return undefined;
  const first = wantedBy(request, createdAt);
  if ('code' in first) return undefined;
  const length = first.end - first.start;
  return { due: run.end - length / 2, end: Math.min(run.end + length, notAfter) };
}

/** The last renewal takes what the quota and other bookings leave. When nothing is left, the owner is told why. */
export function renewIfDue(draft: Draft, slice: Slice): Slice | Denial {
  const { scheduler } = draft;
  const renewal = nextRenewal(slice);
  // A repeated call finds the next renewal a whole term away. One that is a moment early is granted.
  if (!renewal || renewal.due - scheduler.now > (renewal.end - renewal.due) / 10) return slice;
  const { end } = slice.run ?? renewal;
  const left = (scheduler.world.quotaOf(slice.owner)?.duration ?? Infinity) * SECOND - slice.duration;
  const result = withEnd(draft, slice, { end: left > 0 ? Math.min(renewal.end, end + left) : renewal.end });
  const [reason] = isDenial(result) ? result.reasons : [];
  if (!reason) return result;
  const latest = reason.code === 'cannot-renew' ? Date.parse(`${reason.free}`) : end;
  if (latest > end) return withEnd(draft, slice, { end: latest });
  const setback = { ...reason, code: 'not-renewed', message: `The slice could not renew itself. ${reason.message}` };
  if (!slice.setback) scheduler.apply({ ...slice, setback }, 'stall', {}, { detail: setback.message });
  return result;
}
