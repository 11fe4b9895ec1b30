import { addTo, reachable, sum } from '../../../model/collections.ts';
import type { Advice, AdvisedLeg } from '../advice.ts';
import type { Budget } from '../budget.ts';
import { seededChance } from '../chance.ts';
import type { Terminal } from '../routing/query.ts';
import type { TreeGraph } from './graph.ts';

/** A way from a vertex to another, or to the terminal whose position is the complement of `to`. */
interface Limb {
  readonly from: number;
  readonly to: number;
  readonly arcs: readonly number[];
  readonly cost: number;
}

/** Chosen on random trees of 11 to 14 ends on ESnet, against the exact answers. */
const ROUNDS_PER_END = 30;
const ALSO_DROPPED = 0.15;

/**
 * A cheap tree over too many ends for the table. It joins the nearest end to the tree, again and again (Takahashi and
 * Matsuyama, 1980). Then, for as long as `steps` last, it cuts off a part, grows it back another way, and keeps the
 * result unless it is dearer. Undefined if the graph has no tree.
 */
export function goodTree(
  graph: TreeGraph,
  terminals: readonly Terminal[],
  budget: Budget,
  steps: number,
): Advice | undefined {
  const ends = terminals.map((terminal) => graph.verticesOf(terminal));
  const root = rootFor(graph, ends);
  if (root === undefined) return undefined;
  const chance = seededChance();
  const pick = <T>(items: readonly T[]): T => items[Math.floor(chance() * items.length)]!;
  let best = pruned(grown(graph, ends, [], root));
  const last = budget.spent + steps;
  for (let round = 0; round < ROUNDS_PER_END * ends.length && budget.spent < last; round++) {
    budget.spend(20 * best.length);
    const cut = pick(best);
    const others = best.filter((limb) => limb !== cut);
    const limbsAt = byVertex(others);
    const side = reachable([pick([cut.from, cut.to])], (at) =>
      (limbsAt.get(at) ?? []).flatMap(({ from, to }) => [from, to]),
    );
    const stump = pruned(others.filter(({ from, to }) => side.has(from) && (to >= 0 || chance() > ALSO_DROPPED)));
    // Growing towards some branch or far end first finds the forks that no nearest end leads to.
    const detour =
      chance() < 0.5
        ? [pick(graph.branching)]
        : pick(ends).filter((vertex) => graph.substrate.canBranch(graph.switchOf[vertex]!));
    const tree = pruned(grown(graph, ends, stump, cut.from, detour));
    if (costOf(tree) <= costOf(best)) best = tree;
  }
  return adviceFrom(graph, straightened(graph, best));
}

const costOf = (limbs: readonly Limb[]): number => sum(limbs.map(({ cost }) => cost));

/** A tree that has this path from the first end to another, in a graph that ignores tags. Undefined if it has no branch. */
export function treeAround(
  graph: TreeGraph,
  terminals: readonly Terminal[],
  end: number,
  arcs: readonly number[],
): { advice: Advice; cost: number } | undefined {
  const { substrate } = graph;
  const stops = [terminals[0]!.switch, ...arcs.map((arc) => substrate.arcHead[arc]!)];
  const cuts = [...stops.keys()].filter((position) => substrate.canBranch(stops[position]!));
  const [first, last] = [cuts[0], cuts.at(-1)];
  if (first === undefined || last === undefined) return undefined;
  const limb = (from: number, to: number, part: number[]): Limb => ({
    from,
    to,
    arcs: part,
    cost: sum(part.map((arc) => graph.costs[arc]!)),
  });
  const stump = [
    turned(graph, limb(~0, stops[first]!, arcs.slice(0, first)), stops[first]!),
    ...cuts.slice(1).map((cut, index) => limb(stops[cuts[index]!]!, stops[cut]!, arcs.slice(cuts[index], cut))),
    limb(stops[last]!, ~end, arcs.slice(last)),
  ];
  const limbs = grown(
    graph,
    terminals.map((terminal) => graph.verticesOf(terminal)),
    stump,
    stops[first]!,
  );
  return { advice: adviceFrom(graph, straightened(graph, limbs)), cost: costOf(limbs) };
}

/** The tree that follows `reachedBy` back from each end. Undefined if it passes a switch that cannot branch. */
export function treeAlong(
  graph: TreeGraph,
  terminals: readonly Terminal[],
  reachedBy: Int32Array,
): { advice: Advice; cost: number } | undefined {
  const limbs = terminals.map((end, number): Limb => ({ from: end.switch, to: ~number, arcs: [], cost: 0 }));
  const vertices = reachable(
    terminals.map((end) => end.switch),
    (at) => (reachedBy[at]! < 0 ? [] : [graph.edgeTail[reachedBy[at]!]!]),
  );
  for (const to of vertices) {
    if (!graph.substrate.canBranch(to)) return undefined;
    const arc = graph.edgeArc[reachedBy[to]!];
    if (arc !== undefined)
      limbs.push({ from: graph.edgeTail[reachedBy[to]!]!, to, arcs: [arc], cost: graph.costs[arc]! });
  }
  const needed = pruned(limbs);
  return { advice: adviceFrom(graph, straightened(graph, needed)), cost: costOf(needed) };
}

/** The branch nearest to the first end, of those from which all can be reached. */
function rootFor(graph: TreeGraph, ends: readonly number[][]): number | undefined {
  const distances = graph.distancesFrom(ends[0]!);
  const hopeless = new Set<number>();
  for (const vertex of graph.branching
    .filter((at) => Number.isFinite(distances[at]))
    .sort((a, b) => distances[a]! - distances[b]!)) {
    if (hopeless.has(vertex)) continue;
    const reached = graph.distancesFrom([vertex]);
    if (ends.every((end) => end.some((at) => Number.isFinite(reached[at])))) return vertex;
    for (const other of graph.branching) if (Number.isFinite(reached[other])) hopeless.add(other);
  }
  return undefined;
}

/** Grows the limbs, or else the root, to `detour` and then to every end. */
function grown(
  graph: TreeGraph,
  ends: readonly number[][],
  stump: readonly Limb[],
  root: number,
  detour: readonly number[] = [],
): Limb[] {
  const limbs = [...stump];
  const branches = new Set(stump.length > 0 ? stump.flatMap(({ from, to }) => (to < 0 ? [from] : [from, to])) : [root]);
  const joined = new Set(stump.map(({ to }) => to));
  const waiting = new Map<number, number[]>();
  for (const [number, vertices] of ends.entries()) for (const at of vertices) addTo(waiting, at, ~number);
  const endsAt = (vertex: number): number[] => waiting.get(vertex)?.filter((end) => !joined.has(end)) ?? [];
  const reachedBy = new Int32Array(graph.size);

  const extend = (isGoal: (vertex: number) => boolean): boolean => {
    let goal = -1;
    const visit = (vertex: number): 'stop' | 'go on' => {
      if (isGoal(vertex)) goal = vertex;
      return goal < 0 ? 'go on' : 'stop';
    };
    const distances = graph.distancesFrom([...branches], { reachedBy, visit });
    if (goal < 0) return false;
    const edges: number[] = [];
    let from = goal;
    for (; !branches.has(from); from = graph.edgeTail[reachedBy[from]!]!) edges.unshift(reachedBy[from]!);
    let arcs: number[] = [];
    for (const edge of edges) {
      const to = graph.edgeHead[edge]!;
      arcs.push(graph.edgeArc[edge]!);
      if (!graph.substrate.canBranch(graph.switchOf[to]!)) continue;
      limbs.push({ from, to, arcs, cost: distances[to]! - distances[from]! });
      branches.add(to);
      [from, arcs] = [to, []];
    }
    for (const to of endsAt(goal)) {
      limbs.push({ from, to, arcs, cost: distances[goal]! - distances[from]! });
      joined.add(to);
    }
    return true;
  };
  if (detour.length > 0) extend((vertex) => detour.includes(vertex));
  while (ends.some((_, number) => !joined.has(~number)) && extend((vertex) => endsAt(vertex).length > 0));
  return limbs;
}

function byVertex(limbs: readonly Limb[]): Map<number, Limb[]> {
  const limbsAt = new Map<number, Limb[]>();
  for (const limb of limbs) for (const at of [limb.from, limb.to]) addTo(limbsAt, at, limb);
  return limbsAt;
}

/** Without the limbs that lead to no end. */
function pruned(limbs: readonly Limb[]): Limb[] {
  const limbsAt = byVertex(limbs);
  const left = new Set(limbs);
  const doubtful = [...limbsAt.keys()];
  for (const at of doubtful) {
    const [only, other] = limbsAt.get(at)!.filter((limb) => left.has(limb));
    if (at < 0 || !only || other) continue;
    left.delete(only);
    doubtful.push(only.from, only.to);
  }
  return [...left];
}

/** Makes one limb of any two that merely meet on a switch which does not translate, since that is no branch. */
function straightened(graph: TreeGraph, limbs: readonly Limb[]): Limb[] {
  const limbsAt = byVertex(limbs);
  for (const [at, [a, b, third]] of limbsAt) {
    if (at < 0 || !a || !b || third || graph.substrate.switch(graph.switchOf[at]).translates) continue;
    const [near, far] = a.to < 0 ? [b, a] : [a, b];
    if (near.to < 0 || far.arcs.length === 0) continue;
    const [into, out] = [turned(graph, near, otherEnd(near, at)), turned(graph, far, at)];
    const limb = { from: into.from, to: out.to, arcs: [...into.arcs, ...out.arcs], cost: a.cost + b.cost };
    limbsAt.delete(at);
    for (const end of [limb.from, limb.to])
      limbsAt.set(
        end,
        limbsAt.get(end)!.map((old) => (old === a || old === b ? limb : old)),
      );
  }
  return [...new Set([...limbsAt.values()].flat())];
}

const otherEnd = ({ from, to }: Limb, at: number): number => (from === at ? to : from);

function turned({ substrate }: TreeGraph, limb: Limb, from: number): Limb {
  return limb.from === from
    ? limb
    : { ...limb, from, to: limb.from, arcs: limb.arcs.map((arc) => substrate.arcReverse[arc]!).reverse() };
}

/** Turns every limb away from the first end's branch. */
function adviceFrom(graph: TreeGraph, limbs: readonly Limb[]): Advice {
  const limbsAt = byVertex(limbs);
  const legs: AdvisedLeg[] = [];
  const seen = new Set([limbsAt.get(~0)![0]!.from]);
  for (const at of seen) {
    for (const limb of limbsAt.get(at)!) {
      const { to: far, arcs } = turned(graph, limb, at);
      if (seen.has(far)) continue;
      seen.add(far);
      legs.push({ from: { switch: graph.switchOf[at]! }, to: far < 0 ? far : graph.switchOf[far]!, arcs });
    }
  }
  return legs;
}
