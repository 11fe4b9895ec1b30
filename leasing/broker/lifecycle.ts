import { formatTime } from '../../model/units.ts';
import { type Denial, deny } from '../denial.ts';
import { redeem as redeemTicket } from '../scheduler/admit.ts';
import { moveEnd } from '../scheduler/amend.ts';
import { release } from '../scheduler/release.ts';
import { pastLimit } from '../scheduler/terms.ts';
import type { Slice } from '../slice.ts';
import { isFinal } from '../states.ts';
import { changeSlice, finished, wrongState } from './change-slice.ts';
import type { Draft } from './draft.ts';
import { changeOnce } from './idempotency.ts';
import type { Journal } from './journal.ts';

export interface Renewal {
  readonly end: number;
  /** Replaces the limit that the slice was booked with. */
  readonly notAfter?: number;
}

/** Milliseconds to add to the term. */
export interface Extension {
  readonly extend: number;
}

export function renew(journal: Journal, id: string, asked: Renewal | Extension, key?: string): Promise<Slice | Denial> {
  const idempotency = key === undefined ? undefined : { key, body: JSON.stringify([id, asked]) };
  return changeOnce(journal, id, idempotency, (draft, slice) => {
    const renewal = 'extend' in asked ? { end: (slice.run?.end ?? 0) + asked.extend } : asked;
    return finished(draft, wrongState(slice, 'renew') ?? withEnd(draft, slice, renewal));
  });
}

/** Redeeming twice is no fault, so that a call whose answer was lost can be repeated. */
export function redeem(journal: Journal, id: string, { end, notAfter }: Partial<Renewal>): Promise<Slice | Denial> {
  return changeSlice(journal, id, (draft, slice) => {
    if (slice.state !== 'ticketed') return isFinal(slice.state) ? (wrongState(slice, 'redeem') ?? slice) : slice;
    const capped = Math.min(slice.run?.end ?? Infinity, notAfter ?? Infinity);
    const newEnd = end ?? (slice.run && capped < slice.run.end ? capped : undefined);
    const ticket =
      newEnd === undefined
        ? { ...slice, notAfter: notAfter ?? slice.notAfter }
        : withEnd(draft, slice, { end: newEnd, notAfter });
    return 'outcome' in ticket ? ticket : finished(draft, redeemTicket(draft.scheduler, ticket));
  });
}

export function withEnd(
  { scheduler }: Draft,
  slice: Slice,
  { end, notAfter = slice.notAfter }: Renewal,
): Slice | Denial {
  const limited = { ...slice, notAfter };
  const change = moveEnd(scheduler, limited, end);
  return 'outcome' in change
    ? change
    : scheduler.apply(limited, 'renew', change, { detail: `Until ${formatTime(end)}.` });
}

export function extendTicket(journal: Journal, id: string, redeemBy: number): Promise<Slice | Denial> {
  return changeSlice(journal, id, (draft, slice) => {
    const { notAfter = Infinity, run, request } = slice;
    if (redeemBy > notAfter) return deny('invalid', pastLimit(request.id, notAfter));
    const change = { redeemBy: Math.max(draft.scheduler.now, Math.min(redeemBy, run?.end ?? redeemBy)) };
    return finished(draft, wrongState(slice, 'redeem') ?? draft.scheduler.apply(slice, 'renew', change));
  });
}

/** Closing a slice that is over changes nothing. */
export function close(journal: Journal, id: string): Promise<Slice | Denial> {
  return changeSlice(journal, id, ({ scheduler }, slice) =>
    isFinal(slice.state) ? slice : release(scheduler, slice, 'close'),
  );
}
