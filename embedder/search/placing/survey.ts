import type { IndexedPool } from '../../substrate.ts';
import type { Availability } from '../availability.ts';
import type { Budget } from '../budget.ts';
import type { PendingLink, Unit } from '../problem.ts';
import { Distances } from '../routing/distances.ts';
import type { Placements } from './placements.ts';

/** The cost of a site that one of the unit's links seems unable to reach. It ranks last; only routing rules it out. */
const UNREACHABLE = 1e9;

/** A unit's lighter links beyond this many are not priced. It only bounds the work. */
const MOST_PRICED_LINKS = 16;

const indexes = new WeakMap<readonly IndexedPool[], (IndexedPool[] | undefined)[]>();

/** Units that can go anywhere share one list of pools, and so one index. */
function poolsBySite(pools: readonly IndexedPool[]): readonly (readonly IndexedPool[] | undefined)[] {
  let bySite = indexes.get(pools);
  if (!bySite) {
    bySite = [];
    for (const pool of pools) bySite[pool.site] = [...(bySite[pool.site] ?? []), pool];
    indexes.set(pools, bySite);
  }
  return bySite;
}

/**
 * Estimates what a unit's links to placed nodes would cost from each site, by spreading out from each such neighbour.
 * It is blind to tags, so it only ranks sites and never rules one out. Each survey overwrites the last.
 */
export class Survey {
  readonly #distances: Distances[] = [];
  readonly #links: PendingLink[] = [];
  #count = 0;

  constructor(
    private readonly available: Availability,
    private readonly placed: Placements,
    private readonly budget: Budget,
  ) {}

  /** The site to which a link's new member is joined: where the link began. */
  hubOf(link: PendingLink): number | undefined {
    return link.stitches[0]?.domain ?? this.placed.anchorsOf(link)[0]?.pool.site;
  }

  /** A pool with room in the one site that holds all the unit's placed members and neighbours, if there is such a site. */
  poolAtHome(unit: Unit, pools: readonly IndexedPool[], count: number): IndexedPool | undefined {
    let home = this.placed.of(unit)[0]?.pool.site;
    for (const link of unit.links) {
      for (const { pool } of this.placed.anchorsOf(link)) {
        if (home !== undefined && home !== pool.site) return undefined;
        home = pool.site;
      }
    }
    if (home === undefined) return undefined;
    return poolsBySite(pools)[home]?.find((pool) => this.placed.roomIn(unit, pool) >= count);
  }

  /** Looks from each placed neighbour until it has seen `sites` sites. */
  take(unit: Unit, sites = Number.POSITIVE_INFINITY): this {
    this.#count = 0;
    for (const link of unit.links) {
      const hub = this.hubOf(link);
      if (hub === undefined || this.#count === MOST_PRICED_LINKS) continue;
      this.#distances[this.#count] ??= new Distances(this.available, this.budget);
      const distances = this.#distances[this.#count]!.start(hub, link.limits.bandwidth).spread(-1, sites);
      this.#links[this.#count++] = link;
      const anchors = this.placed.anchorsOf(link);
      if (anchors.length > 1) for (const { pool } of anchors) distances.price[pool.site] = 0;
    }
    return this;
  }

  /**
   * The pool of the least `costOf` near the unit's neighbours, looking further only while there is none. `costOf` is
   * given the cost of the links and the cost to beat.
   */
  cheapest(
    pools: readonly IndexedPool[],
    costOf: (pool: IndexedPool, linkCost: number, least: number) => number,
  ): IndexedPool | undefined {
    let best: IndexedPool | undefined;
    let least = UNREACHABLE;
    const consider = (pool: IndexedPool): void => {
      const linkCost = this.costAt(pool.site, least);
      const cost = linkCost < least ? costOf(pool, linkCost, least) : least;
      if (cost >= least) return;
      best = pool;
      least = cost;
    };
    do {
      const nearest = this.#count > 0 ? this.#distances[0]! : undefined;
      this.budget.spend(nearest?.size ?? pools.length);
      if (!nearest) for (const pool of pools) consider(pool);
      else {
        const bySite = poolsBySite(pools);
        for (let rank = 0; rank < nearest.size; rank++) bySite[nearest.switchAt(rank)]?.forEach(consider);
      }
    } while (!best && this.#widen());
    return best;
  }

  #widen(): boolean {
    let isWider = false;
    for (let at = 0; at < this.#count; at++) {
      const distances = this.#distances[at]!;
      isWider ||= !distances.isComplete;
      distances.spread(-1, 2 * distances.size);
    }
    return isWider;
  }

  /** It stops adding once the cost is `enough`. */
  costAt(site: number, enough = UNREACHABLE): number {
    let cost = 0;
    for (let at = 0; at < this.#count && cost < enough; at++) {
      const distances = this.#distances[at]!;
      if (!distances.reaches(site)) return UNREACHABLE;
      cost += distances.price[site]!;
    }
    return cost;
  }

  distancesOf(link: PendingLink): Distances | undefined {
    const at = this.#links.indexOf(link);
    return at >= 0 && at < this.#count ? this.#distances[at] : undefined;
  }
}
