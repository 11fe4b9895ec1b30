import type { Offer } from '../../substrate.ts';
import { poolPrice } from '../prices.ts';
import type { Net, Unit } from '../problem.ts';
import type { SearchState } from '../state.ts';
import { headroom } from './parts.ts';

/** The cost of a site that one of the unit's links seems unable to reach. It ranks last, but only routing rules it out. */
export const UNREACHABLE = 1e9;

/** The site to which a link's new member is joined: where the link began. */
export function hubOf({ stitches, anchors }: Net): number | undefined {
  return stitches[0]?.site ?? anchors[0]?.offer.site;
}

/** For each site, what the unit's links to placed nodes would cost from there, blind to tags. */
export function linkCosts(state: SearchState, unit: Unit, costs: Float64Array): Float64Array {
  costs.fill(0);
  for (const net of unit.nets) {
    const hub = hubOf(net);
    if (hub === undefined) continue;
    const field = state.scratchField.start(hub, net.limits.bandwidth).spread();
    for (const { offer } of net.anchors) if (field.reaches(offer.site)) field.price[offer.site] = 0;
    for (let site = 0; site < costs.length; site++)
      costs[site]! += field.reaches(site) ? field.price[site]! : UNREACHABLE;
  }
  return costs;
}

export function hostingCost({ books }: SearchState, unit: Unit, offer: Offer): number {
  return poolPrice(unit.pending.length, headroom(books, unit, offer));
}

/** The one site that holds all the unit's placed members and neighbours, if there is such a site. */
export function homeOf({ nets, parts }: Unit): number | undefined {
  let home = parts[0]?.offer.site;
  for (const { anchors } of nets) {
    for (const { offer } of anchors) {
      if (home !== undefined && home !== offer.site) return undefined;
      home = offer.site;
    }
  }
  return home;
}
