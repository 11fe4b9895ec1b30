import type { Books } from '../books.ts';
import type { Budget } from '../budget.ts';
import type { Net, Unit } from '../problem.ts';
import { Field } from '../routing/field.ts';

/** The cost of a site that one of the unit's links seems unable to reach. It ranks last; only routing rules it out. */
export const UNREACHABLE = 1e9;

/** A unit's lighter links beyond this many are not priced. */
const MOST_FIELDS = 16;

/** The site to which a link's new member is joined: where the link began. */
export function hubOf({ stitches, anchors }: Net): number | undefined {
  return stitches[0]?.site ?? anchors[0]?.offer.site;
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

  /** Looks further, and says whether there was any further to look. */
  widen(): boolean {
    const unfinished = this.#fields.slice(0, this.#count).filter(({ isComplete }) => !isComplete);
    for (const field of unfinished) field.spread();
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
