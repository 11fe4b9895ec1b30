import type { IndexedPool } from '../../substrate.ts';
import { type PendingLink, type Placement, staysApart, type Unit } from '../problem.ts';
import type { Distances } from '../routing/distances.ts';
import type { SearchState } from '../state.ts';
import { isAnyAt } from './placements.ts';

interface Crossing {
  readonly link: PendingLink;
  readonly arc: number;
}

/** A whole placement whose links have the bandwidth. Tags and constraints are left to the real search. */
export interface Draft {
  readonly placements: readonly Placement[];
  readonly cost: number;
  readonly crossings: readonly Crossing[];
}

// These three weights were fitted with those of `prices.ts`.

/** How far chance may raise a site's cost: much for a unit with no placed neighbour, which has little else to go by. */
const FIRST_NOISE = 5;
const NOISE = 0.2;
/** The weight of a site's lack of free bandwidth for the links that the unit has yet to get. */
const FORESIGHT = 2;

/**
 * Places units greedily, one after another, and books bandwidth as it goes. A draft never goes back on a choice, so it
 * is far cheaper than a search, and often wrong. All that it books is given back before it returns.
 */
export class Drafter {
  #crossings: Crossing[] = [];
  readonly #uplinks: Float64Array;
  readonly #nearby: number;
  /** For each link, about the least that it can cost: one idle wire if its two ends stay apart, and else nothing. */
  readonly #atBest: readonly number[];
  readonly #linksAtBest: number;

  constructor(private readonly state: SearchState) {
    this.#uplinks = new Float64Array(state.substrate.domains.length).fill(-1);
    this.#nearby = 4 + state.problem.units.length;
    this.#atBest = state.problem.links.map(({ units, limits }) =>
      units.length === 2 && units.every(staysApart) ? state.available.tariff.idlePrice(limits.bandwidth) : 0,
    );
    this.#linksAtBest = this.#atBest.reduce((sum, price) => sum + price, 0);
  }

  /** Undefined if it gets stuck, or cannot beat `toBeat`. `chance` gives numbers from 0 to 1. */
  draft(order: readonly Unit[], toBeat: number, chance: () => number): Draft | undefined {
    const { placed } = this.state;
    const placements: Placement[] = [];
    this.#crossings = [];
    let cost = 0;
    let linksLeft = this.#linksAtBest;
    try {
      for (const unit of order) {
        const pool = this.#choose(unit, chance);
        if (!pool) return undefined;
        cost += placed.room.price(unit, pool, unit.pending.length);
        for (const link of unit.links) {
          const price = this.#join(link, pool.site);
          if (price > 0) linksLeft -= this.#atBest[link.index]!;
          cost += price;
          if (cost + linksLeft >= toBeat) return undefined;
        }
        const placement = { unit, pool, count: unit.pending.length };
        if (!placed.put(placement)) return undefined;
        placements.push(placement);
      }
      return { placements, cost, crossings: this.#crossings };
    } finally {
      for (let at = placements.length - 1; at >= 0; at--) placed.lift(placements[at]!);
      for (const { link, arc } of this.#crossings) this.#carry(arc, link.limits.bandwidth, -1);
    }
  }

  #choose(unit: Unit, chance: () => number): IndexedPool | undefined {
    const { placed, survey } = this.state;
    const count = unit.pending.length;
    const isApart = staysApart(unit);
    const home = isApart ? undefined : survey.poolAtHome(unit, unit.pools, count);
    survey.take(unit, home ? 0 : this.#nearby);
    if (home) return home;

    let present = 0;
    let later = 0;
    let noise = FIRST_NOISE;
    for (const link of unit.links) {
      if (survey.hubOf(link) === undefined) later += link.limits.bandwidth;
      else {
        present += link.limits.bandwidth;
        noise = NOISE;
      }
    }
    return survey.cheapest(unit.pools, (pool, linkCost, least) => {
      const left = isApart ? this.#uplink(pool.site) - present : Number.POSITIVE_INFINITY;
      if (left < later) return least;
      const cost = linkCost + (later > 0 ? (FORESIGHT * later) / left : 0);
      const luck = 1 + noise * chance();
      if (cost * luck >= least || placed.roomIn(unit, pool) < count) return least;
      return (cost + placed.room.price(unit, pool, count)) * luck;
    });
  }

  /** All the bandwidth that was free out of a site before this request. */
  #uplink(site: number): number {
    if (this.#uplinks[site]! >= 0) return this.#uplinks[site]!;
    const { substrate, untouched } = this.state;
    let sum = 0;
    for (let arc = substrate.firstArc[site]!; arc < substrate.firstArc[site + 1]!; arc++) {
      sum += Math.max(0, untouched.spare(substrate.arcExit[arc]!));
    }
    this.#uplinks[site] = sum;
    return sum;
  }

  /** Books a way from the site to the link's hub, and gives its price. */
  #join(link: PendingLink, from: number): number {
    const { substrate, survey, available, placed } = this.state;
    const hub = survey.hubOf(link);
    if (hub === undefined || hub === from || isAnyAt(placed.anchorsOf(link), from)) return 0;
    const { bandwidth } = link.limits;
    let distances = survey.distancesOf(link);
    if (!distances || !this.#isStillOpen(distances, from, hub, bandwidth)) {
      distances = this.state.scratchDistances.start(hub, bandwidth).spread(from);
      if (!distances.reaches(from)) return Number.POSITIVE_INFINITY;
    }
    let price = 0;
    for (let site = from; site !== hub; site = substrate.arcHead[distances.nextArc[site]!]!) {
      const arc = distances.nextArc[site]!;
      price += available.tariff.price(arc, bandwidth, available.spareOn(arc));
      this.#carry(arc, bandwidth, 1);
      this.#crossings.push({ link, arc });
    }
    return price;
  }

  /** The unit's heavier links may have filled the way since the survey. */
  #isStillOpen(distances: Distances, from: number, hub: number, bandwidth: number): boolean {
    if (!distances.reaches(from)) return false;
    for (let site = from; site !== hub; site = this.state.substrate.arcHead[distances.nextArc[site]!]!) {
      if (this.state.available.spareOn(distances.nextArc[site]!) < bandwidth) return false;
    }
    return true;
  }

  #carry(arc: number, bandwidth: number, count: 1 | -1): void {
    const { available, substrate } = this.state;
    available.carry(substrate.arcExit[arc]!, bandwidth, count);
    available.carry(substrate.arcEntry[arc]!, bandwidth, count);
  }
}
