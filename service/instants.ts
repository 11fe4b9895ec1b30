import type { Interval } from '../leasing/lease.ts';
import { ServiceError } from './errors.ts';

/** A date, or milliseconds since 1970. */
export type Instant = Date | number;

/** With no start it begins now, and with no end it goes on for good. */
export interface Period {
  readonly start?: Instant;
  readonly end?: Instant;
}

/** The ledger keeps JSON, in which anything but a finite number would come back as something else. */
export function millisecondsOf(instant: Instant): number {
  const milliseconds = new Date(Number(instant)).getTime();
  if (Number.isFinite(milliseconds)) return milliseconds;
  throw new ServiceError('bad-request', `"${instant}" is neither a Date nor milliseconds since 1970.`);
}

export function windowOf(period: Period, now: number): Interval {
  const start = period.start === undefined ? now : millisecondsOf(period.start);
  const end = period.end === undefined ? Number.POSITIVE_INFINITY : millisecondsOf(period.end);
  if (end > Math.max(start, now)) return { start, end };
  throw new ServiceError('bad-request', `The window must end after ${end > start ? 'now' : 'it starts'}.`);
}
