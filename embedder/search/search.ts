import { backjump, Conflict, type Task } from './backjump.ts';
import type { Advice } from './placing/choices.ts';
import { placeUnit } from './placing/place.ts';
import { sketchPlacement } from './placing/sketch.ts';
import { isFree } from './problem.ts';
import { routeReadyLinks } from './routing/link.ts';
import type { SearchState } from './state.ts';

/** Enough for an attempt that meets no trouble. */
function ordinarySteps({ problem, substrate }: SearchState): number {
  const decisions = problem.units.reduce((count, { pending }) => count + pending.length, problem.links.length);
  return 50_000 + decisions * (4_000 + 2 * substrate.arcHead.length + 10 * substrate.pools.length);
}

/**
 * Searches placements, routes and tags together, and gives what `read` makes of the first solution. An early choice of
 * site can doom a long search, so it starts again with twice the steps, shunning the sites that gave trouble.
 */
export function search<T extends object>(state: SearchState, read: () => T): T | 'infeasible' | 'undecided' {
  const { problem, budget } = state;
  const sketch = budget.attempt(Number.POSITIVE_INFINITY, () => sketchPlacement(state));
  const ready = routeReadyLinks(state, problem.links);
  let steps = problem.units.some(isFree) ? ordinarySteps(state) : Number.POSITIVE_INFINITY;
  for (; sketch && !budget.isSpent; steps *= 2) {
    const advice: Advice = { hints: sketch.hints, penalties: penaltiesFor(state.trouble) };
    const placements = sketch.order.map(
      (unit): Task =>
        () =>
          placeUnit(state, unit, advice),
    );
    const result = budget.attempt(steps, () => backjump([...ready, ...placements], budget, read));
    if (result) return result instanceof Conflict ? 'infeasible' : result;
    sketch.hints.clear();
    state.tags.clear();
  }
  return 'undecided';
}

function penaltiesFor(trouble: ReadonlyMap<number, number>): Map<number, number> {
  return new Map([...trouble].map(([site, failures]) => [site, Math.log1p(failures)]));
}
