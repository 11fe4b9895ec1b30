import type { Embedding, Plan } from '../../model/plan.ts';
import type { Request } from '../../model/request.ts';
import { earliestStart } from '../calendar/earliest.ts';
import type { Interval, Lease } from '../lease.ts';
import { probe, quotaReasons, stillFits } from './placement.ts';
import type { Scheduler } from './scheduler.ts';

/** After this many searches that settle nothing, a request is taken to be too hard for the quick budget. */
export const MAX_UNDECIDED = 3;

/** `probed` is the embedder's answer for the window, if the caller has it already. */
export type WindowPlanner = (window: Interval, probed?: Embedding) => Plan | undefined;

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
  const find: WindowPlanner = (window, probed) => {
    if (probed || undecided < MAX_UNDECIDED) {
      const embedding = probed ?? probe(scheduler, applicant.request, window);
      if (embedding.outcome === 'embedded') return embedding;
      if (embedding.outcome !== 'undecided') return undefined;
      undecided++;
    }
    return known && stillFits(scheduler, { ...applicant, plan: known }, window) ? known : undefined;
  };
  return (window, probed) => {
    const plan = find(window, probed);
    return plan && quotaReasons(scheduler, applicant, plan, window).length === 0 ? plan : undefined;
  };
}

/** The moments at which room is given back or maintenance ends, in order. */
export function openings<L extends Lease>({ schedule, world }: Scheduler<L>): readonly number[] {
  const { ends } = schedule.calendar;
  return world.outages.length > 0 ? ends.concat(world.outages.map(({ end }) => end)).sort((a, b) => a - b) : ends;
}

export function earliestFit<L extends Lease>(
  scheduler: Scheduler<L>,
  planFor: WindowPlanner,
  from: number,
  length: number,
): { readonly window: Interval; readonly plan: Plan } | undefined {
  let plan: Plan | undefined;
  const start = earliestStart(openings(scheduler), from, length, (window) => {
    plan = planFor(window);
    return plan !== undefined;
  });
  // The last window tried is the one that was found.
  return start === undefined ? undefined : plan && { window: { start, end: start + length }, plan };
}
