import type { Budget } from '../budget.ts';
import type { ArcFilter } from './field.ts';
import type { RouteQuery } from './query.ts';

/**
 * Narrows `isUsable` to the sites that a route can pass without coming to any twice. A region that hangs from one site
 * has no way out but back, however its translators tempt a bound. With a wire imagined between the two ends, the sites
 * on the way are that wire's biconnected component.
 */
export function onTheWay({ books, from, to }: RouteQuery, isUsable: ArcFilter, budget: Budget): ArcFilter {
  const { domains, firstArc, arcSite, arcReverse, arcTagCount } = books.substrate;
  budget.spend(domains.length + arcSite.length);
  const nextArc = firstArc.slice();
  const parent = new Int32Array(domains.length);
  /** The order of discovery, from 1, and the lowest of those that a site's subtree has a wire to. */
  const [rank, low] = [new Int32Array(domains.length), new Int32Array(domains.length)];
  const found = [from.site, to.site];
  rank[from.site] = 1;
  rank[to.site] = 2;
  parent[to.site] = from.site;
  for (let site = to.site; site !== from.site; ) {
    const arc = nextArc[site]!++;
    if (arc === firstArc[site + 1]) {
      const above = parent[site]!;
      low[above] = Math.min(low[above]!, low[site]!);
      site = above;
    } else if (arcTagCount[arc] !== 0 && (isUsable(arc) || isUsable(arcReverse[arc]!))) {
      const next = arcSite[arc]!;
      if (rank[next] !== 0) low[site] = Math.min(low[site]!, rank[next]!);
      else {
        rank[next] = low[next] = found.push(next);
        parent[next] = site;
        site = next;
      }
    }
  }
  const passable = new Uint8Array(domains.length);
  for (const site of found) {
    const above = parent[site]!;
    if (rank[site]! <= 2 || (passable[above] && low[site]! < rank[above]!)) passable[site] = 1;
  }
  return (arc) => passable[arcSite[arc]!] === 1 && passable[arcSite[arcReverse[arc]!]!] === 1 && isUsable(arc);
}
