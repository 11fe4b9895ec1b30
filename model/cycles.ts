import { DirectedGraph } from 'graphology';
import { forEachNodeInTopologicalOrder } from 'graphology-dag';

/** Cycles of things that each wait for the next. They share no member, and there is at least one if any exists. */
export function cyclesAmong<T>(things: readonly T[], waitsFor: (thing: T) => readonly T[]): [T, ...T[]][] {
  if (things.every((thing) => waitsFor(thing).length === 0)) return [];
  const stuck = stuckAmong(things, waitsFor);
  const visited = new Set<T>();
  // Whatever is stuck waits for something stuck, so following the waits must come round, or join an earlier walk.
  return [...stuck].flatMap((start) => {
    const walk: T[] = [];
    let at = start;
    for (; !visited.has(at); at = waitsFor(at).find((next) => stuck.has(next)) as T) {
      visited.add(at);
      walk.push(at);
    }
    return walk.includes(at) ? [walk.slice(walk.indexOf(at)) as [T, ...T[]]] : [];
  });
}

/** What no topological order reaches. */
function stuckAmong<T>(things: readonly T[], waitsFor: (thing: T) => readonly T[]): Set<T> {
  const indexes = new Map(things.map((thing, index) => [thing, index]));
  const graph = new DirectedGraph();
  for (const [thing, index] of indexes) {
    for (const awaited of waitsFor(thing)) if (indexes.has(awaited)) graph.mergeEdge(indexes.get(awaited), index);
  }
  const stuck = new Set(things.filter((thing) => graph.hasNode(indexes.get(thing))));
  try {
    forEachNodeInTopologicalOrder(graph, (index) => stuck.delete(things[Number(index)] as T));
  } catch {
    // The library reports a cycle by throwing, once it has visited all that it can.
  }
  return stuck;
}
