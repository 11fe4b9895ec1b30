import type { Plan } from '../../embedder/plan.ts';
import type { Request } from '../../reasoner/request.ts';
import type { Interval, Lease } from '../lease.ts';
import { bookedIn, probe, quotaReasons, stillFits } from './placement.ts';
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
    return known && stillFits(turn.world, bookedIn(turn, window), known) ? known : undefined;
  };
  return (window) => {
    const plan = find(window);
    return plan && quotaReasons(turn, applicant, plan, window).length === 0 ? plan : undefined;
  };
}
