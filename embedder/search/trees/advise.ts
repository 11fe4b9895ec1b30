import type { Advice } from '../advice.ts';
import { obstaclesTo } from '../apart/exposure.ts';
import { isFree } from '../problem.ts';
import { routesOf } from '../routing/leg.ts';
import type { Limits } from '../routing/limits.ts';
import { NOWHERE, RouteQuery } from '../routing/query.ts';
import type { SearchState } from '../state.ts';
import { tagClassesOf } from '../tag-classes.ts';
import { treeByWayOf } from './by-way-of.ts';
import { Centres } from './centres.ts';
import { CheapestTree } from './cheapest-tree.ts';
import { goodTree } from './good-tree.ts';
import { ANY_TAG, TreeGraph } from './graph.ts';
import type { Shape } from './shape.ts';
import { stepsForTable } from './table.ts';

/** A tree over this many bound ends is exact however large the federation. Over more, only if that is quick. */
const EXACT_ENDS = 10;

/**
 * In steps. Where nodes have a choice of sites, the search asks for many trees and the cheapest is not promised. The
 * first try at a bound tree ignores tags, and has `untagged` steps before one that heeds them takes over.
 */
const EFFORT = {
  bound: { table: 8_000_000, untagged: 300_000, search: 20_000_000, improve: 4_000_000 },
  free: { table: 20_000, untagged: 0, search: 20_000, improve: 0 },
};
/** The most vertices and edges that a graph which heeds tags may have, and the most steps for its table. */
const LARGEST_GRAPH = 2_000_000;
const LARGEST_TABLE = 100_000_000;

export function graphFor(state: SearchState, limits: Limits, heedsTags = false): TreeGraph {
  const query = new RouteQuery(state.available, NOWHERE, NOWHERE, limits);
  const classes = heedsTags ? tagClassesOf(state) : ANY_TAG;
  const { switches, arcHead } = state.substrate;
  const isAffordable = classes.length * (switches.length + arcHead.length) <= LARGEST_GRAPH;
  return new TreeGraph(query, isAffordable ? classes : ANY_TAG, state.budget);
}

/** The best tree that can be found beside the legs that are routed, or `'none'` if it is proven that there is none. */
export function adviseTree(state: SearchState, shape: Shape, untagged: TreeGraph): Advice | 'none' | undefined {
  const { budget } = state;
  const { link, terminals } = shape;
  const hasNoWayOut = terminals.some(
    (end) => end.stitch && routesOf(state, shape.leg({ domain: end.domain, switch: end.switch }, end, [])).next().done,
  );
  if (hasNoWayOut) return undefined;

  const bans = obstaclesTo(state, shape.leg(NOWHERE, NOWHERE, [])).map(({ holding }) => holding);
  let limits = { ...shape.limits, bans: [...shape.limits.bans, ...bans] };
  let plain = bans.length === 0 ? untagged : graphFor(state, limits);
  let centres: Centres | undefined;
  for (const reach of shape.reaches) {
    centres = new Centres(plain, terminals, reach, budget);
    if (centres.ruleOutEveryTree) return 'none';
    const useful = centres.usefulArcs();
    limits = { ...limits, mayCross: (arc) => useful.has(arc) };
    plain = graphFor(state, limits);
  }

  const isBound = !link.units.some(isFree);
  const effort = isBound ? EFFORT.bound : EFFORT.free;
  const places = terminals.length - 1 + link.limits.vias.length;
  const mostForTable = isBound && terminals.length <= EXACT_ENDS ? LARGEST_TABLE : effort.table;
  const cheapestIn = (graph: TreeGraph, steps: number): Advice | 'none' | undefined => {
    if (stepsForTable(graph, places) > mostForTable) return undefined;
    const search = new CheapestTree(state, shape, graph, bans);
    return budget.attempt(steps, () => search.find() ?? 'none');
  };

  if (link.limits.vias.length > 0) {
    const around = budget.attempt(effort.search, () => treeByWayOf(state, shape, plain, bans));
    if (around) return around === 'none' ? around : (cheapestIn(plain, effort.improve / 2) ?? around);
  }
  const canHeedTags = isBound && plain.switchOf.some((at) => plain.keepsTag(at));
  const quick = cheapestIn(plain, canHeedTags ? effort.untagged : effort.search);
  if (quick) return quick;
  const tagged = canHeedTags ? graphFor(state, limits, true) : plain;
  const exact = canHeedTags && cheapestIn(stepsForTable(tagged, places) > mostForTable ? plain : tagged, effort.search);
  return exact || (centres?.tree() ?? goodTree(tagged, terminals, budget, effort.improve) ?? 'none');
}
