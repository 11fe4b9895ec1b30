import type { Plan } from '../../model/plan.ts';
import type { Request } from '../../model/request.ts';
import { earliestStart } from '../calendar/earliest.ts';
import type { Interval, Lease } from '../lease.ts';
import { probe, quotaReasons, stillFits } from './placement.ts';
import type { Scheduler } from './scheduler.ts';

const MAX_UNDECIDED = 3;

export type WindowPlanner = (window: Interval) => Plan | undefined;

/**
 * Makes a function that plans one request for any window, within its owner's quota. If the request is too hard for the
 * quick budget, the `known` plan is tried instead. So a hard request neither holds up the scheduler nor waits for ever.
 */
export function windowPlanner<L extends Lease>(
  scheduler: Scheduler<L>,
  applicant: { readonly owner?: string; readonly request: Request },
  known?: Plan,
): WindowPlanner {
  let undecided = 0;
  const find: WindowPlanner = (window) => {
    if (undecided < MAX_UNDECIDED) {
      const embedding = probe(scheduler, applicant.request, window);
      if (embedding.outcome === 'embedded') return embedding;
      if (embedding.outcome !== 'undecided') return undefined;
      undecided++;
    }
    return known && stillFits(scheduler, { ...applicant, plan: known }, window) ? known : undefined;
  };
  return (window) => {
    const plan = find(window);
    return plan && quotaReasons(scheduler, applicant, plan, window).length === 0 ? plan : undefined;
  };
}

export function earliestFit<L extends Lease>(
  { schedule, world }: Scheduler<L>,
  planFor: WindowPlanner,
  from: number,
  length: number,
): { readonly window: Interval; readonly plan: Plan } | undefined {
  let plan: Plan | undefined;
  const { ends } = schedule.calendar;
  const reopenings = world.outages.map(({ end }) => end);
  const chances = reopenings.length > 0 ? ends.concat(reopenings).sort((a, b) => a - b) : ends;
  const start = earliestStart(chances, from, length, (window) => {
    plan = planFor(window);
    return plan !== undefined;
  });
  // The last window tried is the one that was found.
  return start === undefined ? undefined : plan && { window: { start, end: start + length }, plan };
}
