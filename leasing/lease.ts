import type { Claim } from '../embedder/load.ts';
import type { Plan } from '../model/plan.ts';
import type { Request } from '../model/request.ts';
import type { LeaseState } from './states.ts';

/** From `start` up to, but not including, `end`. All times are in milliseconds. */
export interface Interval {
  readonly start: number;
  readonly end: number;
}

export const overlaps = (a: Interval, b: Interval): boolean => a.start < b.end && b.start < a.end;

/** An unbroken interval in which a lease holds its claims. */
export interface Run extends Interval {
  /** When a resumed lease has its memory back and works again. */
  readonly resumedAt?: number;
  /** When it must stop work and save its memory, so as to be gone by `end`. */
  readonly suspendAt?: number;
}

export type LeaseKind = 'immediate' | 'advance' | 'best-effort';

/** What the scheduler knows of a booking. Plain JSON. */
export interface Lease {
  readonly id: string;
  readonly owner: string;
  /** Rises with each booking, and orders the queue. */
  readonly position: number;
  readonly kind: LeaseKind;
  readonly state: LeaseState;
  readonly request: Request;
  /** While the lease is queued, only a proof that it fits the idle federation. */
  readonly plan: Plan;
  readonly claims: readonly Claim[];
  /** The working time that it is owed, over all its runs. */
  readonly duration: number;
  /** The run that is booked or under way. Absent while it waits in the queue, and once it is over. */
  readonly run?: Run;
  readonly pastRuns: readonly Run[];
  /** The term that it was promised, if it ended before that began. */
  readonly unusedTerm?: Interval;
  /** When the repository sends its disk images. */
  readonly transfer?: Interval;
  /** When an unredeemed ticket lapses. */
  readonly redeemBy?: number;
  /** It stays in the queue until then. */
  readonly notBefore?: number;
  /** It never runs past this. */
  readonly notAfter?: number;
  /** A controller may have set up some of it, and has not yet reported it torn down. */
  readonly provisioned: boolean;
  /** Claims that it has given up but that may still be set up. Nobody else starts on them. */
  readonly residue: readonly Claim[];
  /** When the residue is expected to be gone. It moves on for as long as it is not. */
  readonly residueUntil?: number;
  /** Its term has begun, but another's residue is in the way. */
  readonly delayed?: true;
}

/** From the start of the first run to the end of the last one booked. Undefined if there has been none. */
export function termOf({
  run,
  pastRuns,
  unusedTerm,
}: Pick<Lease, 'run' | 'pastRuns' | 'unusedTerm'>): Interval | undefined {
  const [first, last] = [pastRuns[0] ?? run, run ?? pastRuns.at(-1)];
  return first && last ? { start: first.start, end: last.end } : unusedTerm;
}

/** The part of the lease's run that is still to come. */
export function restOf({ run }: Pick<Lease, 'run'>, now: number): Interval | undefined {
  return run && { start: Math.max(run.start, now), end: run.end };
}

/** The working time that is owed after the past runs. */
export function remainingOf({ duration, pastRuns }: Lease): number {
  return pastRuns.reduce((left, run) => left - ((run.suspendAt ?? run.end) - (run.resumedAt ?? run.start)), duration);
}

/** Its owner may be using it, so it is not moved without need. */
export function isRunning({ state, provisioned }: Lease): boolean {
  return provisioned || state === 'active' || state === 'suspending';
}

export function isWaiting({ state }: Lease): boolean {
  return state === 'queued' || state === 'suspended';
}
