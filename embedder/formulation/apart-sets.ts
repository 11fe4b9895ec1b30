import { addTo } from '../../model/collections.ts';
import type { Request } from '../../model/request.ts';
import { exposureOf } from '../paths/apart.ts';
import type { ApartSet } from '../search/problem.ts';
import type { Substrate } from '../substrate.ts';
import type { Kept } from './kept.ts';

/** By the id of each link, the sets that it must stay apart in. */
export function apartSetsOf(substrate: Substrate, { linkSets = [] }: Request, kept: Kept): Map<string, ApartSet[]> {
  const indexes = (domains: readonly string[]): number[] => domains.flatMap((id) => substrate.domainIndexOf(id) ?? []);
  const setsOf = new Map<string, ApartSet[]>();
  for (const { id, links, disjoint } of linkSets) {
    const staying = links.flatMap((link) => {
      const exposed = (kept.settled.has(link) || kept.growing.has(link)) && kept.apart.get(link);
      if (!exposed) return [];
      const { ports, risks, domains } = exposureOf(substrate, exposed.paths, disjoint);
      const holdings = [
        ...ports.flatMap((port) => substrate.portOf(port) ?? []).map(({ index }) => ({ port: index })),
        ...risks.map((risk) => ({ risk })),
        ...indexes(domains).map((domain) => ({ domain })),
      ];
      return { link, holdings, endDomains: indexes(exposed.endDomains) };
    });
    const set = { id, disjoint, kept: staying };
    for (const link of links) addTo(setsOf, link, set);
  }
  return setsOf;
}
