import type { Disjoint } from '../../../model/request.ts';
import { closedBy, type Footprint, sharedBy } from '../../paths/apart.ts';
import type { Substrate } from '../../substrate.ts';
import type { Holding } from '../backjump.ts';
import type { Leg, PendingLink } from '../problem.ts';
import type { SearchState } from '../state.ts';

/** Something that a leg cannot use, and the earlier legs that hold it. */
export interface Obstacle {
  readonly holding: Holding;
  readonly rivals: readonly Leg[];
}

/** The ways in which two links must stay apart. */
export const setsBetween = (a: PendingLink, b: PendingLink): Disjoint[] =>
  a.apart.filter((set) => b.apart.includes(set)).map(({ disjoint }) => disjoint);

/** The ways in which two legs must stay apart: as a path and its backup, or because their links are in one set. */
export function apartness(a: Leg, b: Leg): Disjoint[] {
  if (a.link !== b.link) return setsBetween(a.link, b.link);
  const { backup } = a.link.requested.constraints;
  return backup && !a.protects !== !b.protects ? [backup] : [];
}

const endDomainsOf = ({ endDomains, from, to }: Leg): readonly number[] => endDomains ?? [from.domain, to.domain];

export function footprintOfLeg(substrate: Substrate, leg: Leg): Footprint {
  const { arcs } = leg.route!;
  const domains = [leg.from.domain, ...arcs.map((arc) => substrate.switch(substrate.arcHead[arc]).domain)];
  return { arcs, domains, endDomains: endDomainsOf(leg) };
}

/** What a leg must stay off, because of the legs that are routed and of what other links are sure to use. */
export function obstaclesTo({ substrate, routed }: SearchState, leg: Leg): Obstacle[] {
  const { apart, requested } = leg.link;
  const rivals = apart.length > 0 ? routed : leg.protects?.route ? [leg.protects] : [];
  const certain = apart.flatMap(({ known, disjoint }) =>
    [...known].flatMap(([link, footprint]) =>
      link === requested.id ? [] : closedBy(substrate, footprint, [disjoint], endDomainsOf(leg)),
    ),
  );
  return [
    ...certain.map((holding) => ({ holding, rivals: [] })),
    ...rivals.flatMap((rival) => {
      const ways = apartness(rival, leg);
      const closed =
        ways.length > 0 ? closedBy(substrate, footprintOfLeg(substrate, rival), ways, endDomainsOf(leg)) : [];
      return closed.map((holding) => ({ holding, rivals: [rival] }));
    }),
  ];
}

/** Something that two footprints may not share, with their positions. */
export interface Overlap {
  readonly holding: Holding;
  readonly between: readonly number[];
}

export function overlapsAmong(
  { substrate, budget }: SearchState,
  footprints: readonly Footprint[],
  waysBetween: (first: number, second: number) => readonly Disjoint[],
): Overlap[] {
  return footprints.flatMap((a, first) =>
    footprints.slice(0, first).flatMap((b, second) => {
      const ways = waysBetween(first, second);
      if (ways.length === 0) return [];
      budget.spend(50 * b.arcs.length);
      return sharedBy(substrate, a, b, ways).map((holding) => ({ holding, between: [first, second] }));
    }),
  );
}
