import type { Books } from '../books.ts';
import type { Budget } from '../budget.ts';
import { scratchFloats, scratchInts } from '../scratch.ts';

/** As a bandwidth: follow every wire, even one that is full or whose two ends have no tag in common. */
export const EVERY_WIRE = -1;

/** Says whether an arc may be used, beyond having the bandwidth. */
export type ArcFilter = (arc: number) => boolean;

/**
 * For each site, the fewest wires to a goal and the price of the cheapest such way, blind to tags. It spreads from the
 * goal level by level and only as far as asked, so in a large federation it meets a search halfway.
 */
export class Field {
  /** One more than the number of wires, so that 0 is "not reached". */
  readonly #depth: Int32Array;
  readonly price: Float64Array;
  /** The first arc of the cheapest way. */
  readonly nextArc: Int32Array;
  readonly #queue: Int32Array;
  #expanded = 0;
  #reached = 0;
  #bandwidth = 0;
  #filter: ArcFilter | undefined;

  constructor(
    private readonly books: Books,
    private readonly budget: Budget,
    /** Collects the gates that lacked the bandwidth. */
    private readonly full?: Set<number>,
  ) {
    const sites = books.substrate.domains.length;
    this.price = scratchFloats(sites);
    this.#depth = scratchInts(sites);
    this.nextArc = scratchInts(sites);
    this.#queue = scratchInts(sites);
  }

  start(goal: number, bandwidth: number, filter?: ArcFilter): this {
    this.#depth.fill(0);
    this.#depth[goal] = 1;
    this.price[goal] = 0;
    this.#queue[0] = goal;
    this.#expanded = 0;
    this.#reached = 1;
    this.#bandwidth = bandwidth;
    this.#filter = filter;
    return this;
  }

  /** Adds whole levels until `site` is reached or `size` sites are. */
  spread(site = -1, size = Number.POSITIVE_INFINITY): this {
    while (!this.isComplete && this.#reached < size && !this.reaches(site)) this.#addLevel();
    return this;
  }

  /** Adds whole levels, as long as each has at most this many sites to look out from. */
  spreadWithin(frontier: number, site: number): this {
    while (!this.isComplete && this.#reached - this.#expanded <= frontier && !this.reaches(site)) this.#addLevel();
    return this;
  }

  get isComplete(): boolean {
    return this.#expanded === this.#reached;
  }

  get size(): number {
    return this.#reached;
  }

  /** The sites that it has reached, the nearest first. */
  siteAt(rank: number): number {
    return this.#queue[rank]!;
  }

  reaches(site: number): boolean {
    return site >= 0 && this.#depth[site]! > 0;
  }

  /** Never more than the number of wires from the site to the goal, and exactly that where the field has reached. */
  wiresFrom(site: number): number {
    const depth = this.#depth[site]!;
    if (depth > 0) return depth - 1;
    return this.isComplete ? Number.POSITIVE_INFINITY : this.#depth[this.#queue[this.#expanded]!]!;
  }

  /** The bandwidth that both ends of an arc can spare, noting an end that cannot spare enough. */
  spareOn(arc: number): number {
    const { books, full } = this;
    const exit = books.substrate.arcExit[arc]!;
    const entry = books.substrate.arcEntry[arc]!;
    const atExit = books.spare(exit);
    const atEntry = books.spare(entry);
    if (full && atExit < this.#bandwidth) full.add(exit);
    else if (full && atEntry < this.#bandwidth) full.add(entry);
    return Math.min(atExit, atEntry);
  }

  /** The innermost loop of the embedder. A wire's two arcs have the same spare bandwidth and price. */
  #addLevel(): void {
    const { books, price, nextArc, full } = this;
    const { firstArc, arcSite, arcExit, arcEntry, arcReverse, arcTagCount } = books.substrate;
    const { tariff, spares } = books;
    const depths = this.#depth;
    const queue = this.#queue;
    const bandwidth = this.#bandwidth;
    const filter = this.#filter;
    const levelEnd = this.#reached;
    const depth = depths[queue[this.#expanded]!]! + 1;
    let reached = levelEnd;
    let steps = 0;
    for (let at = this.#expanded; at < levelEnd; at++) {
      const site = queue[at]!;
      const priceSoFar = price[site]!;
      const end = firstArc[site + 1]!;
      steps += end - firstArc[site]!;
      for (let outward = firstArc[site]!; outward < end; outward++) {
        const neighbour = arcSite[outward]!;
        const known = depths[neighbour]!;
        if (known !== 0 && known !== depth) continue;
        if (arcTagCount[outward] === 0 && bandwidth !== EVERY_WIRE) continue;
        if (filter && !filter(arcReverse[outward]!)) continue;
        let spare = Math.min(spares[arcExit[outward]!]!, spares[arcEntry[outward]!]!);
        if (!(spare >= bandwidth)) {
          if (full || Number.isNaN(spare)) spare = this.spareOn(arcReverse[outward]!);
          if (spare < bandwidth) continue;
        }
        const total = priceSoFar + tariff.price(outward, bandwidth, spare);
        if (known === 0) {
          depths[neighbour] = depth;
          queue[reached++] = neighbour;
        } else if (total >= price[neighbour]!) continue;
        price[neighbour] = total;
        nextArc[neighbour] = arcReverse[outward]!;
      }
    }
    this.#expanded = levelEnd;
    this.#reached = reached;
    this.budget.spend(steps);
  }
}
