import type { Reason } from '../../model/reason.ts';
import type { Request } from '../../model/request.ts';
import { formatTime } from '../../model/units.ts';
import type { Interval, LeaseKind } from '../lease.ts';
import { MINUTE } from './policy.ts';

export const DEFAULT_DURATION = 24 * 60 * MINUTE;
/** The last moment that RFC 3339 can write. */
export const END_OF_TIME = Date.UTC(9999, 11, 31, 23, 59, 59);

/** A request's term, filled in against the clock. */
export interface Wanted extends Interval {
  readonly kind: LeaseKind;
}

/** A beginning in the past means now. A term that is wholly in the past keeps its length. */
export function wantedBy({ id, term }: Request, now: number, notAfter = END_OF_TIME): Wanted | Reason {
  const start = Math.max(now, term.start ?? now);
  const kind = term.bestEffort ? 'best-effort' : start > now ? 'advance' : 'immediate';
  const isOver = term.end !== undefined && term.end <= start;
  const length = term.duration ?? (isOver ? term.end - (term.start ?? now) : DEFAULT_DURATION);
  const end = term.end === undefined || isOver ? start + Math.ceil(length) : term.end;
  if (!(end > start)) return { code: 'term-over', message: 'The term ends before it can begin.', element: id };
  if (start >= notAfter) return pastLimit(id, notAfter);
  return { kind, start, end: Math.min(end, notAfter) };
}

export function pastLimit(element: string, notAfter: number): Reason {
  return { code: 'past-limit', message: `The slice may not run past ${formatTime(notAfter)}.`, element };
}
