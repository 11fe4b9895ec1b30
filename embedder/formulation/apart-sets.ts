import { addTo } from '../../model/collections.ts';
import type { Request } from '../../model/request.ts';
import type { Footprint } from '../paths/apart.ts';
import type { ApartSet } from '../search/problem.ts';
import type { Substrate } from '../substrate.ts';
import type { Kept } from './kept.ts';

/** By the id of each link, the sets that it must stay apart in. */
export function apartSetsOf(substrate: Substrate, request: Request, kept: Kept): Map<string, ApartSet[]> {
  const setsOf = new Map<string, ApartSet[]>();
  if (!request.linkSets?.length) return setsOf;
  const fixedDomains = new Map([
    ...request.nodes.map(({ id, domain }) => [id, domain ? substrate.findDomainIndex(domain) : undefined] as const),
    ...request.stitchPorts.map(({ id, port }) => [id, substrate.resolvePort(port)?.domain] as const),
  ]);
  const endsOf = new Map(request.links.map(({ id, ends }) => [id, ends]));
  const footprintOf = (link: string): Footprint => {
    const staying = (kept.settled.has(link) || kept.growing.has(link)) && kept.apart.get(link);
    const { arcs = [], domains = [], endDomains = [] } = staying || {};
    const fixed = endsOf.get(link)?.flatMap(({ element }) => fixedDomains.get(element) ?? []) ?? [];
    return { arcs, domains: [...domains, ...fixed], endDomains: [...endDomains, ...fixed] };
  };
  for (const { id, links, disjoint } of request.linkSets) {
    const set = { id, disjoint, known: new Map(links.map((link) => [link, footprintOf(link)])) };
    for (const link of links) addTo(setsOf, link, set);
  }
  return setsOf;
}
