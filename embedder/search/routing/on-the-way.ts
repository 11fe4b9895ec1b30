import type { Budget } from '../budget.ts';
import type { ArcFilter } from './distances.ts';
import type { RouteQuery } from './query.ts';

/**
 * Narrows `isUsable` to the domains that a route can pass without coming to any twice. A region that hangs from one domain
 * has no way out but back, however its translators tempt a bound. With a wire imagined between the two ends, the domains
 * on the way are that wire's biconnected component.
 */
export function onTheWay({ available, from, to }: RouteQuery, isUsable: ArcFilter, budget: Budget): ArcFilter {
  const { domains, firstArc, arcHead, arcReverse, arcTagCount } = available.substrate;
  budget.spend(domains.length + arcHead.length);
  const nextArc = firstArc.slice();
  const parent = new Int32Array(domains.length);
  /** The order of discovery, from 1, and the lowest of those that a domain's subtree has a wire to. */
  const [rank, low] = [new Int32Array(domains.length), new Int32Array(domains.length)];
  const found = [from.domain, to.domain];
  rank[from.domain] = 1;
  rank[to.domain] = 2;
  parent[to.domain] = from.domain;
  for (let domain = to.domain; domain !== from.domain; ) {
    const arc = nextArc[domain]!++;
    if (arc === firstArc[domain + 1]) {
      const above = parent[domain]!;
      low[above] = Math.min(low[above]!, low[domain]!);
      domain = above;
    } else if (arcTagCount[arc] !== 0 && (isUsable(arc) || isUsable(arcReverse[arc]!))) {
      const next = arcHead[arc]!;
      if (rank[next] !== 0) low[domain] = Math.min(low[domain]!, rank[next]!);
      else {
        rank[next] = low[next] = found.push(next);
        parent[next] = domain;
        domain = next;
      }
    }
  }
  const passable = new Uint8Array(domains.length);
  for (const domain of found) {
    const above = parent[domain]!;
    if (rank[domain]! <= 2 || (passable[above] && low[domain]! < rank[above]!)) passable[domain] = 1;
  }
  return (arc) => passable[arcHead[arc]!] === 1 && passable[arcHead[arcReverse[arc]!]!] === 1 && isUsable(arc);
}
