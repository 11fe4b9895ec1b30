import type { Plan } from '../../model/plan.ts';
import type { Request } from '../../model/request.ts';
import { earliestStart } from '../calendar/earliest.ts';
import type { Interval, Lease } from '../lease.ts';
import { probe, quotaReasons, stillFits } from './placement.ts';
import type { Turn } from './turn.ts';

const MAX_UNDECIDED = 3;

export type Fitter = (window: Interval) => Plan | undefined;

/**
 * Plans one request for many windows, within its owner's quota. A request that is too hard for the quick budget falls
 * back on the plan that is `known`, so that it neither holds up the scheduler nor waits for ever.
 */
export function fitterOf<L extends Lease>(
  turn: Turn<L>,
  applicant: { readonly owner?: string; readonly request: Request },
  known?: Plan,
): Fitter {
  let undecided = 0;
  const find: Fitter = (window) => {
    if (undecided < MAX_UNDECIDED) {
      const embedding = probe(turn, applicant.request, window);
      if (embedding.outcome === 'embedded') return embedding;
      if (embedding.outcome !== 'undecided') return undefined;
      undecided++;
    }
    return known && stillFits(turn, { ...applicant, plan: known }, window) ? known : undefined;
  };
  return (window) => {
    const plan = find(window);
    return plan && quotaReasons(turn, applicant, plan, window).length === 0 ? plan : undefined;
  };
}

export function earliestFit<L extends Lease>(
  { schedule }: Turn<L>,
  fitter: Fitter,
  from: number,
  length: number,
): { readonly window: Interval; readonly plan: Plan } | undefined {
  let plan: Plan | undefined;
  const start = earliestStart(schedule.calendar.ends, from, length, (window) => {
    plan = fitter(window);
    return plan !== undefined;
  });
  // The last window tried is the one that was found.
  return start === undefined ? undefined : plan && { window: { start, end: start + length }, plan };
}
