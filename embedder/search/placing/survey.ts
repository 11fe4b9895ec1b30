import type { Offer } from '../../substrate.ts';
import type { Books } from '../books.ts';
import type { Budget } from '../budget.ts';
import type { Net, Unit } from '../problem.ts';
import { Field } from '../routing/field.ts';
import { roomIn } from './parts.ts';

/** The cost of a site that one of the unit's links seems unable to reach. It ranks last; only routing rules it out. */
const UNREACHABLE = 1e9;

/** A unit's lighter links beyond this many are not priced. */
const MOST_FIELDS = 16;

/** The site to which a link's new member is joined: where the link began. */
export function hubOf({ stitches, anchors }: Net): number | undefined {
  return stitches[0]?.site ?? anchors[0]?.offer.site;
}

/** A pool with room in the one site that holds all the unit's placed members and neighbours, if there is such a site. */
export function offerAtHome(books: Books, unit: Unit, offers: readonly Offer[], count: number): Offer | undefined {
  const { nets, parts } = unit;
  let home = parts[0]?.offer.site;
  for (const { anchors } of nets) {
    for (const { offer } of anchors) {
      if (home !== undefined && home !== offer.site) return undefined;
      home = offer.site;
    }
  }
  return home === undefined
    ? undefined
    : offersBySite(offers)[home]?.find((offer) => roomIn(books, unit, offer) >= count);
}

const indexes = new WeakMap<readonly Offer[], (Offer[] | undefined)[]>();

/** Units that can go anywhere share one list of offers, and so one index. */
function offersBySite(offers: readonly Offer[]): readonly (readonly Offer[] | undefined)[] {
  let bySite = indexes.get(offers);
  if (!bySite) {
    bySite = [];
    for (const offer of offers) bySite[offer.site] = [...(bySite[offer.site] ?? []), offer];
    indexes.set(offers, bySite);
  }
  return bySite;
}

/** What a unit's links to placed nodes would cost from each site, blind to tags. Each survey overwrites the last. */
export class Survey {
  readonly #fields: Field[] = [];
  readonly #nets: Net[] = [];
  #count = 0;

  constructor(
    private readonly books: Books,
    private readonly budget: Budget,
  ) {}

  /** Looks from each placed neighbour until it has seen `sites` sites. */
  take(unit: Unit, sites = Number.POSITIVE_INFINITY): this {
    this.#count = 0;
    for (const net of unit.nets) {
      const hub = hubOf(net);
      if (hub === undefined || this.#count === MOST_FIELDS) continue;
      this.#fields[this.#count] ??= new Field(this.books, this.budget);
      const field = this.#fields[this.#count]!.start(hub, net.limits.bandwidth).spread(-1, sites);
      this.#nets[this.#count++] = net;
      if (net.anchors.length > 1) for (const { offer } of net.anchors) field.price[offer.site] = 0;
    }
    return this;
  }

  /**
   * The offer of the least `costOf` near the unit's neighbours, looking further only while there is none. `costOf` is
   * given the cost of the links and the cost to beat.
   */
  cheapest(
    offers: readonly Offer[],
    costOf: (offer: Offer, linkCost: number, least: number) => number,
  ): Offer | undefined {
    let best: Offer | undefined;
    let least = UNREACHABLE;
    const consider = (offer: Offer): void => {
      const linkCost = this.costAt(offer.site, least);
      const cost = linkCost < least ? costOf(offer, linkCost, least) : least;
      if (cost >= least) return;
      best = offer;
      least = cost;
    };
    do {
      const nearest = this.#count > 0 ? this.#fields[0]! : undefined;
      this.budget.spend(nearest?.size ?? offers.length);
      if (!nearest) for (const offer of offers) consider(offer);
      else {
        const bySite = offersBySite(offers);
        for (let rank = 0; rank < nearest.size; rank++) bySite[nearest.siteAt(rank)]?.forEach(consider);
      }
    } while (!best && this.#widen());
    return best;
  }

  #widen(): boolean {
    const unfinished = this.#fields.slice(0, this.#count).filter(({ isComplete }) => !isComplete);
    for (const field of unfinished) field.spread(-1, 2 * field.size);
    return unfinished.length > 0;
  }

  /** It stops adding once the cost is `enough`. */
  costAt(site: number, enough = UNREACHABLE): number {
    let cost = 0;
    for (let at = 0; at < this.#count && cost < enough; at++) {
      const field = this.#fields[at]!;
      if (!field.reaches(site)) return UNREACHABLE;
      cost += field.price[site]!;
    }
    return cost;
  }

  fieldOf(net: Net): Field | undefined {
    const at = this.#nets.indexOf(net);
    return at >= 0 && at < this.#count ? this.#fields[at] : undefined;
  }
}
