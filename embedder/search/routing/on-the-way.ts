import type { Budget } from '../budget.ts';
import type { ArcFilter, RouteQuery } from './query.ts';

/**
 * Narrows `isUsable` to the switches that a route can pass without coming to any twice. A region that hangs from one switch
 * has no way out but back, however its translators tempt a bound. With a wire imagined between the two ends, the switches
 * on the way are that wire's biconnected component.
 */
export function onTheWay({ available, from, to }: RouteQuery, isUsable: ArcFilter, budget: Budget): ArcFilter {
  const { switches, firstArc, arcHead, arcTail } = available.substrate;
  budget.spend(switches.length + arcHead.length);
  const nextArc = firstArc.slice();
  const parent = new Int32Array(switches.length);
  /** The order of discovery, from 1, and the lowest of those that a switch's subtree has a wire to. */
  const [rank, low] = [new Int32Array(switches.length), new Int32Array(switches.length)];
  const found = [from.switch, to.switch];
  rank[from.switch] = 1;
  rank[to.switch] = 2;
  parent[to.switch] = from.switch;
  for (let at = to.switch; at !== from.switch; ) {
    const arc = nextArc[at]!++;
    if (arc === firstArc[at + 1]) {
      const above = parent[at]!;
      low[above] = Math.min(low[above]!, low[at]!);
      at = above;
    } else if (isUsable(arc) || isUsable(arc, true)) {
      const next = arcHead[arc]!;
      if (rank[next] !== 0) low[at] = Math.min(low[at]!, rank[next]!);
      else {
        rank[next] = low[next] = found.push(next);
        parent[next] = at;
        at = next;
      }
    }
  }
  const passable = new Uint8Array(switches.length);
  for (const at of found) {
    const above = parent[at]!;
    if (rank[at]! <= 2 || (passable[above] && low[at]! < rank[above]!)) passable[at] = 1;
  }
  return (arc, reversed) => passable[arcHead[arc]!] === 1 && passable[arcTail[arc]!] === 1 && isUsable(arc, reversed);
}
