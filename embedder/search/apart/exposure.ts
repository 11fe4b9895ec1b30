import type { Disjoint } from '../../../model/request.ts';
import type { Substrate } from '../../substrate.ts';
import type { Holding } from '../backjump.ts';
import type { Leg } from '../problem.ts';
import type { SearchState } from '../state.ts';

/** Something that a leg cannot use, and the earlier legs that hold it. */
export interface Obstacle {
  readonly holding: Holding;
  readonly rivals: readonly Leg[];
}

/** The ways in which two legs must stay apart: as a path and its backup, or because their links are in one set. */
export function apartness(a: Leg, b: Leg): Disjoint[] {
  if (a.link !== b.link)
    return a.link.apart.filter((set) => b.link.apart.includes(set)).map(({ disjoint }) => disjoint);
  const { backup } = a.link.requested.constraints;
  return backup && !a.protects !== !b.protects ? [backup] : [];
}

const endDomainsOf = ({ endDomains, from, to }: Leg): readonly number[] => endDomains ?? [from.domain, to.domain];

/** What the route of `leg` keeps `other` from using. A domain at which both of their links end is theirs to share. */
export function exposureOf(substrate: Substrate, leg: Leg, other: Leg): Holding[] {
  const ways = apartness(leg, other);
  if (ways.length === 0) return [];
  const { arcs } = leg.route!;
  const holdings: Holding[] = arcs.flatMap((arc) => [
    { port: substrate.arcExit[arc]! },
    { port: substrate.arcEntry[arc]! },
  ]);
  if (ways.includes('risks'))
    for (const risk of new Set(arcs.flatMap((arc) => substrate.risksOf(arc)))) holdings.push({ risk });
  if (!ways.includes('domains')) return holdings;
  const domains = new Set([leg.from.domain, ...arcs.map((arc) => substrate.switch(substrate.arcHead[arc]).domain)]);
  for (const domain of domains) {
    if (!endDomainsOf(leg).includes(domain) || !endDomainsOf(other).includes(domain)) holdings.push({ domain });
  }
  return holdings;
}

/** What a leg must stay off, because of the legs that are routed and the paths that an earlier plan keeps. */
export function obstaclesTo({ substrate, routed }: SearchState, leg: Leg): Obstacle[] {
  const { apart } = leg.link;
  const rivals = apart.length > 0 ? routed : leg.protects?.route ? [leg.protects] : [];
  const kept = apart
    .flatMap((set) => set.kept)
    .filter(({ link }) => link !== leg.link.requested.id)
    .flatMap(({ holdings, endDomains }) =>
      holdings.filter(
        (held) => !('domain' in held && endDomains.includes(held.domain) && endDomainsOf(leg).includes(held.domain)),
      ),
    );
  return [
    ...kept.map((holding) => ({ holding, rivals: [] })),
    ...rivals.flatMap((rival) => exposureOf(substrate, rival, leg).map((holding) => ({ holding, rivals: [rival] }))),
  ];
}
