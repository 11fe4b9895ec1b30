import type { Assignment, Cause } from './answer.ts';
import { backjump, Conflict, type Task } from './backjump.ts';
import type { Budget } from './budget.ts';
import { negotiate } from './bundles/negotiate.ts';
import { packOverall } from './packing/overall.ts';
import type { Steering } from './placing/choices.ts';
import { busiestHub, isOverfull } from './placing/hubs.ts';
import { placeUnit } from './placing/place.ts';
import { type Sketch, sketchPlacement } from './placing/sketch.ts';
import { countPending, isFree, type PendingLink, type Problem } from './problem.ts';
import { routeLink, routeReadyLinks } from './routing/link.ts';
import { SearchState } from './state.ts';

/** So that one hard pool cannot use up an attempt. */
const REARRANGEMENTS_PER_ATTEMPT = 4;

/** With no more ways than this to place the nodes, the time goes into routes. Chosen by hand. */
const FEW_PLACEMENTS = 1000;

/** Enough for an attempt that meets no trouble. The figures are rough, and decide only when to start again. */
function ordinarySteps({ units, links, substrate }: Problem): number {
  const decisions = countPending(units) + links.length;
  return 50_000 + decisions * (4_000 + 2 * substrate.arcHead.length + 10 * substrate.pools.length);
}

/**
 * The solver. It places one unit after another, and routes each link as soon as all its members have a place. When
 * something cannot be done, it goes back to the choice that caused it. Every possibility is tried or ruled out in the
 * end, so `infeasible` is a proof.
 *
 * An early choice can doom a long search. So an attempt that takes too long starts again with more steps, and tries
 * last the sites that gave trouble. Where there are few ways to place the nodes, it places them all, and then routes
 * first the links that failed most. If those cannot be had together, no other link needs to be tried.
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
  const gainsByRestarts = problem.units.some((unit) => isFree(unit) || unit.tenant);
  let mayNegotiate = problem.links.length > 1;
  let steps = gainsByRestarts || mayNegotiate ? ordinarySteps(problem) : Number.POSITIVE_INFINITY;
  for (let attempt = 0; sketch && !budget.isSpent; attempt++, steps *= gainsByRestarts ? 2 : 4) {
    const tasks = tasksFor(state, sketch, attempt);
    const result = budget.attempt(steps, () => backjump(tasks, budget, () => state.assignment()));
    if (result && !(result instanceof Conflict)) return result;
    if (result && !room.isInDoubt) return { outcome: 'infeasible', deadEnds: state.deadEnds };
    sketch.hints.clear();
    state.tags.clear();
    const proof = mayNegotiate && negotiate(state);
    if (proof) return { outcome: 'infeasible', deadEnds: [proof] };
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

function tasksFor(state: SearchState, { order, hints }: Sketch, attempt: number): Task[] {
  const { units, links } = state.problem;
  const placements = units.reduce((ways, { pools, pending }) => ways * pools.length ** pending.length, 1);
  const routesLast = attempt > 0 && links.length > 1 && placements <= FEW_PLACEMENTS;
  const steering: Steering = { hints, penalties: penaltiesFor(state.trouble), routesLast };
  const placing = order.map((unit) => () => placeUnit(state, unit, steering));

  const failuresOf = (link: PendingLink): number => state.failures.get(link) ?? 0;
  // A tree has the most alternatives to go through whenever a later link fails, so every other attempt has trees last.
  const isLate = ({ ends }: PendingLink): number => Number(attempt % 2 === 1 && ends.length > 2);
  const hardestFirst = links.toSorted((a, b) => isLate(a) - isLate(b) || failuresOf(b) - failuresOf(a));
  state.failures.clear();
  // How far an attempt got in another order says nothing of why this one fails.
  if (routesLast) state.forgetDeadEnds();
  return routesLast
    ? [...placing, ...hardestFirst.map((link) => () => routeLink(state, link))]
    : [...routeReadyLinks(state, hardestFirst), ...placing];
}

function penaltiesFor(trouble: ReadonlyMap<number, number>): Map<number, number> {
  return new Map([...trouble].map(([site, failures]) => [site, Math.log1p(failures)]));
}
