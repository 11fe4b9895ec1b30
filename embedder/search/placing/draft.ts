import type { Offer } from '../../substrate.ts';
import { hostingPrice } from '../prices.ts';
import { type Net, type Part, staysApart, type Unit } from '../problem.ts';
import type { Field } from '../routing/field.ts';
import type { SearchState } from '../state.ts';
import { headroom, liftPart, putPart, roomIn } from './parts.ts';
import { hubOf, offerAtHome } from './survey.ts';

interface Crossing {
  readonly net: Net;
  readonly arc: number;
}

/** A whole placement whose links have the bandwidth. Tags and constraints are left to the real search. */
export interface Draft {
  readonly parts: readonly Part[];
  readonly cost: number;
  readonly crossings: readonly Crossing[];
}

/** How far chance may raise a site's cost: much for a unit with no placed neighbour, which has little else to go by. */
const FIRST_NOISE = 5;
const NOISE = 0.2;
/** The weight of a site's lack of free bandwidth for the links that the unit has yet to get. */
const FORESIGHT = 2;

/** Places units greedily, one after another, booking bandwidth as it goes. Far cheaper than a search, and often wrong. */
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
    this.#atBest = state.problem.nets.map(({ units, limits }) =>
      units.length === 2 && units.every(staysApart) ? state.books.tariff.idlePrice(limits.bandwidth) : 0,
    );
    this.#linksAtBest = this.#atBest.reduce((sum, price) => sum + price, 0);
  }

  /** Undefined if it gets stuck, or cannot beat `toBeat`. `chance` gives numbers from 0 to 1. */
  draft(order: readonly Unit[], toBeat: number, chance: () => number): Draft | undefined {
    const { books } = this.state;
    const parts: Part[] = [];
    this.#crossings = [];
    let cost = 0;
    let linksLeft = this.#linksAtBest;
    try {
      for (const unit of order) {
        const offer = this.#choose(unit, chance);
        if (!offer) return undefined;
        cost += hostingPrice(unit.pending.length, headroom(books, unit, offer));
        for (const net of unit.nets) {
          const price = this.#join(net, offer.site);
          if (price > 0) linksLeft -= this.#atBest[net.index]!;
          cost += price;
          if (cost + linksLeft >= toBeat) return undefined;
        }
        parts.push({ unit, offer, count: unit.pending.length });
        putPart(books, parts.at(-1)!);
      }
      return { parts, cost, crossings: this.#crossings };
    } finally {
      for (let at = parts.length - 1; at >= 0; at--) liftPart(books, parts[at]!);
      for (const { net, arc } of this.#crossings) this.#carry(arc, net.limits.bandwidth, -1);
    }
  }

  #choose(unit: Unit, chance: () => number): Offer | undefined {
    const { books, survey } = this.state;
    const count = unit.pending.length;
    const isApart = staysApart(unit);
    const home = isApart ? undefined : offerAtHome(books, unit, unit.offers, count);
    survey.take(unit, home ? 0 : this.#nearby);
    if (home) return home;

    let present = 0;
    let later = 0;
    let noise = FIRST_NOISE;
    for (const net of unit.nets) {
      if (hubOf(net) === undefined) later += net.limits.bandwidth;
      else {
        present += net.limits.bandwidth;
        noise = NOISE;
      }
    }
    return survey.cheapest(unit.offers, (offer, linkCost, least) => {
      const left = isApart ? this.#uplink(offer.site) - present : Number.POSITIVE_INFINITY;
      if (left < later) return least;
      const cost = linkCost + (later > 0 ? (FORESIGHT * later) / left : 0);
      const luck = 1 + noise * chance();
      if (cost * luck >= least || roomIn(books, unit, offer) < count) return least;
      return (cost + hostingPrice(count, headroom(books, unit, offer))) * luck;
    });
  }

  /** All the bandwidth that was free out of a site before this request. */
  #uplink(site: number): number {
    if (this.#uplinks[site]! >= 0) return this.#uplinks[site]!;
    const { substrate, untouchedBooks } = this.state;
    let sum = 0;
    for (let arc = substrate.firstArc[site]!; arc < substrate.firstArc[site + 1]!; arc++) {
      sum += Math.max(0, untouchedBooks.spare(substrate.arcExit[arc]!));
    }
    this.#uplinks[site] = sum;
    return sum;
  }

  /** Books a way from the site to the link's hub, and gives its price. */
  #join(net: Net, from: number): number {
    const hub = hubOf(net);
    if (hub === undefined || hub === from || net.anchors.some(({ offer }) => offer.site === from)) return 0;
    const { substrate, survey, books } = this.state;
    const { bandwidth } = net.limits;
    let field = survey.fieldOf(net);
    if (!field || !this.#isStillOpen(field, from, hub, bandwidth)) {
      field = this.state.scratchField.start(hub, bandwidth).spread(from);
      if (!field.reaches(from)) return Number.POSITIVE_INFINITY;
    }
    let price = 0;
    for (let site = from; site !== hub; site = substrate.arcSite[field.nextArc[site]!]!) {
      const arc = field.nextArc[site]!;
      price += books.tariff.price(arc, bandwidth, field.spareOn(arc));
      this.#carry(arc, bandwidth, 1);
      this.#crossings.push({ net, arc });
    }
    return price;
  }

  /** The unit's heavier links may have filled the way since the survey. */
  #isStillOpen(field: Field, from: number, hub: number, bandwidth: number): boolean {
    if (!field.reaches(from)) return false;
    for (let site = from; site !== hub; site = this.state.substrate.arcSite[field.nextArc[site]!]!) {
      if (field.spareOn(field.nextArc[site]!) < bandwidth) return false;
    }
    return true;
  }

  #carry(arc: number, bandwidth: number, count: 1 | -1): void {
    const { books, substrate } = this.state;
    books.carry(substrate.arcExit[arc]!, bandwidth, count);
    books.carry(substrate.arcEntry[arc]!, bandwidth, count);
  }
}
