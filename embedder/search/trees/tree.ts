import type { Path } from '../../../model/plan.ts';
import { branchesOf, spansOf } from '../../paths/trees.ts';
import type { Advice } from '../advice.ts';
import { backjump, Conflict, type Decision } from '../backjump.ts';
import { isFree, type Leg, type PendingLink } from '../problem.ts';
import { routeLeg } from '../routing/leg.ts';
import type { Terminal } from '../routing/query.ts';
import { type Grounded, placementsOf } from '../routing/terminals.ts';
import { SearchState } from '../state.ts';
import { adviseTree, graphFor } from './advise.ts';
import type { TreeGraph } from './graph.ts';
import { Growth } from './grow.ts';
import { Shape } from './shape.ts';

/** Trying tree after tree for this many steps mostly shows which port is the bottleneck, and which choices filled it. */
const STEPS_TO_FIND_CAUSE = 60_000;

/** Joins three or more terminals, by the cheapest tree first. */
export function* routeTree(state: SearchState, link: PendingLink, terminals: readonly Grounded[]): Decision {
  const shape = new Shape(state.substrate, link, terminals);
  const graph = graphFor(state, shape.limits);
  const hopeless = hopelessLeg(shape, graph, terminals);
  if (hopeless) return yield [() => routeLeg(state, hopeless)];
  // Any three terminals make it a tree, and the earliest let the search jump furthest back.
  const anchors = state.placed.anchorsOf(link);
  const earliest = [...new Set(anchors.map(({ pool }) => pool.switch))].slice(0, 3);
  const grounds = anchors.filter(({ pool }) => earliest.includes(pool.switch));
  const { branching } = graph;
  if (branching.length === 0) return noTree(state, link, 'no-branch').blameAll(grounds);

  const isWorthAdvice = branching.length > 1 || !link.units.some(isFree);
  const advice = state.advice.get(link) ?? (isWorthAdvice ? adviceOnce(state, shape, graph) : undefined);
  const growth = new Growth(state, shape, graph, grounds, advice === 'none' ? [] : advice);
  const tasks = growth.whole(terminals, link.limits.vias);
  if (advice === 'none') {
    const cause = state.budget.attempt(STEPS_TO_FIND_CAUSE, () => backjump(tasks, state.budget, () => 'found'));
    const alone = state.routed.length > 0 && new SearchState(state.problem, state.budget);
    const rivals = alone && adviseTree(alone, shape, graphFor(alone, shape.limits)) !== 'none' ? state.routed : [];
    if (cause !== 'found') {
      // With nothing better known, the place of any member may be to blame.
      const vague = noTree(state, link, 'limits').blameAll([...rivals, ...placementsOf(state, link)]);
      return cause instanceof Conflict && (rivals.length > 0 || !alone) ? cause : vague;
    }
  }
  state.layouts[link.index] = { terminals, keptPaths: [], legs: growth.legs };
  return yield tasks;
}

/** Whether some tree joins the terminals, which every tree over these and more needs. It may lack the vias. */
export function* probeTree(state: SearchState, link: PendingLink, terminals: readonly Grounded[]): Decision {
  const shape = new Shape(state.substrate, link, terminals);
  const graph = graphFor(state, shape.limits);
  const hopeless = hopelessLeg(shape, graph, terminals);
  if (hopeless) return yield [() => routeLeg(state, hopeless)];
  if (graph.branching.length === 0)
    return noTree(state, link, 'no-branch').blameAll(terminals.flatMap(({ grounds }) => grounds));
  return yield new Growth(state, shape, graph, []).part(terminals);
}

/** Joins more terminals to paths that stay as they are. Each multipoint switch on those can become a branch. */
export function* extendTree(
  state: SearchState,
  link: PendingLink,
  terminals: readonly Grounded[],
  missing: readonly Grounded[],
  keptPaths: readonly Path[],
): Decision {
  const { substrate } = state;
  const shape = new Shape(substrate, link, terminals, (lengths) => spansOf(substrate, keptPaths, lengths));
  const graph = graphFor(state, shape.limits);
  const kept = branchesOf(substrate, keptPaths).map(
    ({ at, tag }): Terminal => ({
      ...shape.branchAt(at, tag),
      branch: { tag, isHeld: true, isKept: true },
    }),
  );
  const distances = graph.distancesFrom(kept.map((branch) => branch.switch));
  const cutOff = missing.find((end) => distances[end.switch] === Number.POSITIVE_INFINITY);
  if (cutOff) return noTree(state, link, 'limits').blameAll([...state.routed, ...placementsOf(state, link)]);
  const growth = new Growth(state, shape, graph, placementsOf(state, link), [], kept);
  state.layouts[link.index] = { terminals, keptPaths, legs: growth.legs };
  return yield growth.whole(missing, []);
}

function noTree(state: SearchState, link: PendingLink, cause: 'no-branch' | 'limits'): Conflict {
  state.noteDeadEnd(() => ({ kind: 'link', link, cause }));
  return new Conflict();
}

/** A leg between two terminals that no wires join, or none within the limits. Its failure will say why. */
function hopelessLeg(
  { link, limits, reaches }: Shape,
  graph: TreeGraph,
  terminals: readonly Grounded[],
): Leg | undefined {
  const tests = [
    { from: terminals[0]!, lengths: undefined, most: Number.MAX_VALUE },
    ...reaches.flatMap((reach) => terminals.map((from) => ({ from, ...reach }))),
  ];
  for (const { from, lengths, most } of tests) {
    const distances = graph.distancesFrom([from.switch], { lengths });
    const to = terminals.find((end) => distances[end.switch]! > most);
    if (to) return { link, from, to, limits, grounds: [...from.grounds, ...to.grounds] };
  }
  return undefined;
}

const given = new WeakMap<SearchState, Map<string, Advice | undefined>>();

/** The search comes back to the same ends whenever an earlier link is routed anew. Advice is too costly to work out each time. */
function adviceOnce(state: SearchState, shape: Shape, graph: TreeGraph): Advice | 'none' | undefined {
  const known = given.get(state) ?? new Map<string, Advice | undefined>();
  const key = `${shape.link.index} ${shape.terminals.map((end) => end.switch)}`;
  if (known.has(key) && state.routed.length > 0) return known.get(key);
  const advice = adviseTree(state, shape, graph);
  given.set(state, known.set(key, advice === 'none' ? undefined : advice));
  return advice;
}
