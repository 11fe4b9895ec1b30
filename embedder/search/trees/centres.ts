import type { Advice } from '../advice.ts';
import type { Budget } from '../budget.ts';
import type { Terminal } from '../routing/query.ts';
import { treeAlong } from './good-tree.ts';
import type { TreeGraph } from './graph.ts';
import type { Reach } from './shape.ts';

/** Of the centres on an edge, the nearest to its tail. The edge's twin has the one nearest to its head. */
interface Centre {
  readonly edge: number;
  readonly offset: number;
}

/** Trees are grown from only this many centres, since each takes a search. */
const MOST_TRIED = 24;

/**
 * Where the middle of a tree could be, if no two of its ends may be further apart than some limit.
 *
 * Such a tree has a point, at a switch or on a wire, from which every end is within half the limit. So if no point of
 * the network is that near to all the ends, there is no tree. And if one is, the shortest ways from it make a tree that
 * keeps the limit (Hassin and Tamir, 1995).
 */
export class Centres {
  readonly #centres: Centre[] = [];
  /** For each end, how far each vertex is from it. */
  readonly #distances: Float64Array[];
  readonly #radius: number;

  /** The graph ignores tags, so its vertices are the switches. */
  constructor(
    private readonly graph: TreeGraph,
    private readonly terminals: readonly Terminal[],
    private readonly reach: Reach,
    budget: Budget,
  ) {
    this.#radius = reach.most / 2;
    this.#distances = terminals.map((end) => graph.distancesFrom([end.switch], reach));
    budget.spend(graph.edgeArc.length * terminals.length);
    for (const edge of graph.edgeArc.keys()) {
      const offset = this.#offsetOn(edge);
      if (offset !== undefined) this.#centres.push({ edge, offset });
    }
  }

  /** Ends that are all on one switch may need no wire, and so no centre on one. */
  get ruleOutEveryTree(): boolean {
    return this.#centres.length === 0 && this.terminals.some((end) => end.switch !== this.terminals[0]!.switch);
  }

  /** The arcs that a tree within the limit might use: those on a short enough way from a centre to an end. */
  usefulArcs(): Set<number> {
    const { graph, reach } = this;
    const fromCentre = graph.distancesFrom([]);
    const useful = this.#centres.map(({ edge }) => graph.edgeArc[edge]!);
    for (const { edge, offset } of this.#centres)
      fromCentre[graph.edgeTail[edge]!] = Math.min(fromCentre[graph.edgeTail[edge]!]!, offset);
    graph.spread(fromCentre, [...fromCentre.keys()], reach);
    for (const [edge, arc] of graph.edgeArc.entries()) {
      const left = this.#radius - fromCentre[graph.edgeTail[edge]!]! - reach.lengths[arc]!;
      if (this.#distances.some((distances) => distances[graph.edgeHead[edge]!]! <= left)) useful.push(arc);
    }
    return new Set(useful.flatMap((arc) => [arc, graph.substrate.arcReverse[arc]!]));
  }

  /** The cheapest of the trees of shortest ways from some centres. */
  tree(): Advice | undefined {
    const { graph, reach, terminals } = this;
    // Lengths are whole numbers, so these shares of the cost only break ties.
    const scale = 0.25 / graph.edgeArc.reduce((total, arc) => total + graph.costs[arc]!, 0);
    const lengths = reach.lengths.map((length, arc) => length + scale * graph.costs[arc]!);
    const stride = Math.ceil(this.#centres.length / MOST_TRIED);
    const trees = this.#centres.flatMap(({ edge, offset }, index) => {
      if (index % stride > 0) return [];
      const [tail, head] = [graph.edgeTail[edge]!, graph.edgeHead[edge]!];
      const distances = graph.distancesFrom([]);
      const reachedBy = new Int32Array(graph.size).fill(-1);
      distances[tail] = offset;
      distances[head] = reach.lengths[graph.edgeArc[edge]!]! - offset;
      graph.spread(distances, [tail, head], { lengths, reachedBy });
      [reachedBy[tail], reachedBy[head]] = [-1, edge];
      return treeAlong(graph, terminals, reachedBy) ?? [];
    });
    return trees.sort((a, b) => a.cost - b.cost)[0]?.advice;
  }

  /** How far from the edge's tail the first point is that has every end within the radius, by the tail or by the head. */
  #offsetOn(edge: number): number | undefined {
    const { edgeTail, edgeHead, edgeArc } = this.graph;
    const length = this.reach.lengths[edgeArc[edge]!]!;
    for (let offset = 0; offset <= length; ) {
      let next = offset;
      for (const distances of this.#distances) {
        if (offset + distances[edgeTail[edge]!]! > this.#radius)
          next = Math.max(next, length + distances[edgeHead[edge]!]! - this.#radius);
      }
      if (next === offset) return offset;
      offset = next;
    }
    return undefined;
  }
}
