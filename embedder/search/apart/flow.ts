import FlatQueue from 'flatqueue';
import type { Disjoint } from '../../../model/request.ts';
import type { Budget } from '../budget.ts';
import type { RouteQuery } from '../routing/query.ts';

/**
 * One way for each query, all between the same two switches, that share no wire and cost the least in all. Undefined if
 * there are not that many. This is Suurballe's method: each new way may run backwards along an earlier one, which undoes
 * that part and swaps their tails.
 *
 * It knows nothing of tags, stops or stated risks, so real routes never cost less than its ways.
 */
export function disjointWays(
  queries: readonly RouteQuery[],
  disjoint: Disjoint,
  budget: Budget,
): number[][] | undefined {
  const { from, to, costs, available } = queries[0]!;
  const { switches, firstArc, arcTail, arcHead, arcReverse } = available.substrate;
  const isUsable = (arc: number): boolean => queries.some((query) => query.isUsable(arc));
  // Wires between the same two switches share a risk, so the cheapest stands for them all.
  const isBest = (arc: number): boolean => {
    for (let twin = firstArc[arcTail[arc]!]!; twin < firstArc[arcTail[arc]! + 1]!; twin++) {
      const isCheaper = (costs[twin]! - costs[arc]! || twin - arc) < 0;
      if (arcHead[twin] === arcHead[arc] && isCheaper && isUsable(twin)) return false;
    }
    return true;
  };
  const carries = new Uint8Array(arcHead.length);
  const passing = new Int32Array(switches.length);
  const isFull = (at: number): boolean =>
    disjoint === 'domains' &&
    passing[at]! > 0 &&
    switches[at]!.domain !== from.domain &&
    switches[at]!.domain !== to.domain;

  // A switch is two nodes, `2 * at` for coming in and one more for going out, so that it can be full as a wire can.
  const [source, sink] = [2 * from.switch + 1, 2 * to.switch];
  const potential = new Float64Array(2 * switches.length);
  const previous = new Int32Array(potential.length);
  const arcInto = new Int32Array(potential.length);
  for (const _ of queries) {
    const distance = new Float64Array(potential.length).fill(Number.POSITIVE_INFINITY);
    const queue = new FlatQueue<number>();
    const offer = (node: number, next: number, cost: number, arc: number): void => {
      const total = distance[node]! + cost + potential[node]! - potential[next]!;
      if (total >= distance[next]!) return;
      [distance[next], previous[next], arcInto[next]] = [total, node, arc];
      queue.push(next, total);
    };
    distance[source] = 0;
    queue.push(source, 0);
    while (queue.length > 0 && queue.peekValue()! < distance[sink]!) {
      const reached = queue.peekValue()!;
      const node = queue.pop()!;
      if (reached > distance[node]!) continue;
      const [at, isOut] = [node >> 1, node % 2 === 1];
      budget.spend(1 + firstArc[at + 1]! - firstArc[at]!);
      if (isOut ? passing[at]! > 0 : !isFull(at)) offer(node, node ^ 1, 0, -1);
      for (let arc = firstArc[at]!; arc < firstArc[at + 1]!; arc++) {
        const back = arcReverse[arc]!;
        if (!isOut && carries[back]) offer(node, 2 * arcHead[arc]! + 1, -costs[back]!, back);
        if (isOut && !carries[arc] && isUsable(arc) && (disjoint !== 'risks' || isBest(arc)))
          offer(node, 2 * arcHead[arc]!, costs[arc]!, arc);
      }
    }
    if (distance[sink] === Number.POSITIVE_INFINITY) return undefined;
    for (let node = 0; node < potential.length; node++) potential[node]! += Math.min(distance[node]!, distance[sink]!);
    for (let node = sink; node !== source; node = previous[node]!) {
      if (arcInto[node]! >= 0) carries[arcInto[node]!]! ^= 1;
      else passing[node >> 1]! += node % 2 === 1 ? 1 : -1;
    }
  }

  // Where two ways meet at a switch, either may take either tail.
  return queries.map(() => {
    const arcs: number[] = [];
    for (let at = from.switch; at !== to.switch; at = arcHead[arcs.at(-1)!]!) {
      arcs.push(carries.indexOf(1, firstArc[at]));
      carries[arcs.at(-1)!] = 0;
    }
    return arcs;
  });
}
