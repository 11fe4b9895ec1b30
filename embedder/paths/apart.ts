import { wiresOfPath } from '../../model/paths.ts';
import type { Path } from '../../model/plan.ts';
import type { Disjoint } from '../../model/request.ts';
import { type Holding, keyOf } from '../search/backjump.ts';
import type { Substrate } from '../substrate.ts';

/** What some paths of one link use, and the domains at which that link ends. */
export interface Footprint {
  readonly arcs: readonly number[];
  readonly domains: readonly number[];
  readonly endDomains: readonly number[];
}

/** What is no longer advertised is left out. */
export function footprintOf(substrate: Substrate, paths: readonly Path[], endDomains: readonly string[]): Footprint {
  const indexes = (domains: readonly string[]): number[] => domains.flatMap((id) => substrate.domainIndexOf(id) ?? []);
  return {
    arcs: paths.flatMap(wiresOfPath).flatMap(([near, far]) => substrate.arcBetween(near.port, far.port) ?? []),
    domains: indexes(paths.flat().map(({ domain }) => domain)),
    endDomains: indexes(endDomains),
  };
}

const portsOf = ({ arcExit, arcEntry }: Substrate, arc: number): Holding[] => [
  { port: arcExit[arc] as number },
  { port: arcEntry[arc] as number },
];

/**
 * What a footprint closes to a link that must stay apart from it in these ways, and that ends in `otherEnds`.
 * A domain at which both links end is theirs to share.
 */
export function closedBy(
  substrate: Substrate,
  { arcs, domains, endDomains }: Footprint,
  ways: readonly Disjoint[],
  otherEnds: readonly number[],
): Holding[] {
  const holdings = arcs.flatMap((arc) => portsOf(substrate, arc));
  if (ways.includes('risks'))
    for (const risk of new Set(arcs.flatMap((arc) => substrate.risksOf(arc)))) holdings.push({ risk });
  for (const domain of ways.includes('domains') ? new Set(domains) : [])
    if (!endDomains.includes(domain) || !otherEnds.includes(domain)) holdings.push({ domain });
  return holdings;
}

/** What the two may not share, and do. One of its ports stands for a whole wire. */
export function sharedBy(substrate: Substrate, a: Footprint, b: Footprint, ways: readonly Disjoint[]): Holding[] {
  const closed = new Set(closedBy(substrate, b, ways, a.endDomains).map(keyOf));
  for (const arc of a.arcs) {
    const [exit, entry] = portsOf(substrate, arc).map(keyOf) as [string, string];
    if (closed.has(exit)) closed.delete(entry);
  }
  return closedBy(substrate, a, ways, b.endDomains).filter((holding) => closed.has(keyOf(holding)));
}

export const areApart = (substrate: Substrate, a: Footprint, b: Footprint, disjoint: Disjoint): boolean =>
  sharedBy(substrate, a, b, [disjoint]).length === 0;
