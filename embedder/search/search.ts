import type { Assignment, Cause } from './answer.ts';
import { backjump, Conflict, type Task } from './backjump.ts';
import type { Budget } from './budget.ts';
import { negotiate } from './bundles/negotiate.ts';
import { packOverall } from './packing/overall.ts';
import type { Advice } from './placing/choices.ts';
import { busiestHub, isOverfull } from './placing/hubs.ts';
import { placeUnit } from './placing/place.ts';
import { sketchPlacement } from './placing/sketch.ts';
import { isFree, membersOf, type Problem } from './problem.ts';
import { routeReadyLinks } from './routing/link.ts';
import { SearchState } from './state.ts';

/** So that one hard pool cannot use up an attempt. */
const REARRANGEMENTS_PER_ATTEMPT = 4;

/** Enough for an attempt that meets no trouble. The figures are rough, and decide only when to start again. */
function ordinarySteps({ units, links, substrate }: Problem): number {
  const decisions = membersOf(units) + links.length;
  return 50_000 + decisions * (4_000 + 2 * substrate.arcHead.length + 10 * substrate.pools.length);
}

/**
 * The solver. It places one unit after another, and routes each link as soon as all its members have a place. When
 * something cannot be done, it goes back to the choice that caused it. Every possibility is tried or ruled out in the
 * end, so `infeasible` is a proof.
 *
 * An early choice of site can doom a long search. So an attempt that takes too long starts again with twice the steps,
 * and tries last the sites that gave trouble.
 *
 * Links that crowd each other can doom it too, so after the first such attempt they negotiate for the wires, and
 * the node with the most links moves to where it can reach the most neighbours.
 *
 * The first attempt leaves each member on the first host that it gets, which is quick and nearly always enough. Later
 * ones rearrange hosts, with ever more effort. A failure is a proof only if no rearrangement was cut short.
 */
export function search(problem: Problem, budget: Budget): Assignment | Cause {
  const state = new SearchState(problem, budget);
  const { room } = state.placed;
  const sketch = budget.attempt(Number.POSITIVE_INFINITY, () => sketchPlacement(state));
  const ready = routeReadyLinks(state, problem.links);
  const gainsByRestarts = problem.units.some((unit) => isFree(unit) || unit.tenant);
  let mayNegotiate = problem.links.length > 1;
  let steps = gainsByRestarts || mayNegotiate ? ordinarySteps(problem) : Number.POSITIVE_INFINITY;
  for (; sketch && !budget.isSpent; steps *= gainsByRestarts ? 2 : Number.POSITIVE_INFINITY) {
    const advice: Advice = { hints: sketch.hints, penalties: penaltiesFor(state.trouble) };
    const placements = sketch.order.map(
      (unit): Task =>
        () =>
          placeUnit(state, unit, advice),
    );
    const result = budget.attempt(steps, () => backjump([...ready, ...placements], budget, () => state.assignment()));
    if (result && !(result instanceof Conflict)) return result;
    if (result && !room.isInDoubt) return { outcome: 'infeasible', deadEnds: state.deadEnds };
    sketch.hints.clear();
    state.tags.clear();
    const bottleneck = mayNegotiate && negotiate(state);
    if (bottleneck) return { outcome: 'infeasible', deadEnds: [{ kind: 'cut', bottleneck }] };
    const hub = mayNegotiate && gainsByRestarts ? budget.attempt(steps, () => busiestHub(state)) : undefined;
    if (hub && isOverfull(hub)) return { outcome: 'infeasible', deadEnds: [{ kind: 'hub', hub }] };
    if (hub) sketch.hints.set(hub.unit, hub.pool);
    mayNegotiate = false;
    if (!room.isInDoubt) continue;
    const stuck = state.deadEnds.find((end) => end.kind === 'unit')?.unit ?? sketch.order.at(-1)!;
    if (room.effort === 0) state.forgetDeadEnds();
    room.isInDoubt = false;
    room.effort = steps / REARRANGEMENTS_PER_ATTEMPT;
    const likely = budget.attempt(Number.POSITIVE_INFINITY, () => packOverall(problem, steps, budget));
    if (likely === 'impossible') return { outcome: 'infeasible', deadEnds: [{ kind: 'hosts', unit: stuck }] };
    for (const [unit, pool] of likely ?? []) sketch.hints.set(unit, pool);
  }
  return { outcome: 'undecided', deadEnds: state.deadEnds };
}

function penaltiesFor(trouble: ReadonlyMap<number, number>): Map<number, number> {
  return new Map([...trouble].map(([site, failures]) => [site, Math.log1p(failures)]));
}
