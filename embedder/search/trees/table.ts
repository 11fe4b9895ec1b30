import type { Budget } from '../budget.ts';
import type { TreeGraph } from './graph.ts';

/** Adding two rows of the table is about this much quicker than following as many edges. */
const SUMS_PER_STEP = 6;

export function stepsForTable({ branching, edgeHead }: TreeGraph, places: number): number {
  return (3 ** places / 2) * (branching.length / SUMS_PER_STEP) + 2 ** places * edgeHead.length;
}

/**
 * For every set of places and every vertex, the least cost of a tree that joins the two (Dreyfus and Wagner, 1971).
 * Such a tree runs from the vertex to one where it branches, and there splits the set in two. So the rows of the small
 * sets give those of the large ones.
 *
 * A set is a bit mask, with the `ends` first and then the `vias`, each given as its vertices. A via is only passed, so
 * a set of nothing but vias has no tree. The table lets paths overlap freely, which makes it a lower bound.
 */
export function treeCosts(
  graph: TreeGraph,
  ends: readonly (readonly number[])[],
  vias: readonly (readonly number[])[],
  budget: Budget,
): Float64Array[] {
  const branching = Int32Array.from(graph.branching);
  const places = [...ends, ...vias];
  const allEnds = 2 ** ends.length - 1;
  const nowhere = graph.distancesFrom([]);
  const table = [nowhere];
  for (let set = 1; set < 2 ** places.length; set++) {
    const lowest = set & -set;
    if ((set & allEnds) === 0 || set === lowest) {
      table.push((set & allEnds) === 0 ? nowhere : graph.distancesFrom(places[Math.log2(set)]!));
      continue;
    }
    const row = nowhere.slice();
    let sums = 0;
    for (let part = set ^ lowest; part > 0; part = (part - 1) & (set ^ lowest), sums += branching.length) {
      const [some, others] = [table[part]!, table[set ^ part]!];
      for (let index = 0; index < branching.length; index++) {
        const vertex = branching[index]!;
        const cost = some[vertex]! + others[vertex]!;
        if (cost < row[vertex]!) row[vertex] = cost;
      }
    }
    budget.spend(sums / SUMS_PER_STEP);
    for (const [number, vertices] of vias.entries()) {
      const without = table[set ^ (1 << (ends.length + number))];
      for (const vertex of without ? vertices : []) row[vertex] = Math.min(row[vertex]!, without![vertex]!);
    }
    table.push(graph.spread(row, vias.length === 0 ? graph.branching : graph.branching.concat(...vias)));
  }
  return table;
}
