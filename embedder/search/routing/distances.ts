import type { Availability } from '../availability.ts';
import type { Budget } from '../budget.ts';
import { scratchFloats, scratchInts } from '../scratch.ts';
import type { ArcFilter } from './query.ts';

/** As a bandwidth: follow every wire, even one that is full or whose two ends have no tag in common. */
export const EVERY_WIRE = -1;

/**
 * For each switch, the fewest wires to a goal and the price of the cheapest such way, ignoring tags.
 *
 * This is a breadth-first search from the goal that stops and resumes, so a large federation is explored only as far as
 * needed. It always stops after a whole level, so the price of each switch that it has reached is final.
 */
export class Distances {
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
    private readonly available: Availability,
    private readonly budget: Budget,
  ) {
    const switches = available.substrate.switches.length;
    this.price = scratchFloats(switches);
    this.#depth = scratchInts(switches);
    this.nextArc = scratchInts(switches);
    this.#queue = scratchInts(switches);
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

  /** Adds whole levels until `wanted` is reached or `size` switches are. */
  spread(wanted = -1, size = Number.POSITIVE_INFINITY): this {
    while (!this.isComplete && this.#reached < size && !this.reaches(wanted)) this.#addLevel();
    return this;
  }

  get isComplete(): boolean {
    return this.#expanded === this.#reached;
  }

  get size(): number {
    return this.#reached;
  }

  /** The switches that it has reached, the nearest first. */
  switchAt(rank: number): number {
    return this.#queue[rank]!;
  }

  reaches(at: number): boolean {
    return at >= 0 && this.#depth[at]! > 0;
  }

  /** The innermost loop of the embedder. A wire's two arcs have the same spare bandwidth and price. */
  #addLevel(): void {
    const { available, price, nextArc } = this;
    const { firstArc, arcHead, arcExit, arcEntry, arcReverse, arcTagCount } = available.substrate;
    const { tariff, spares } = available;
    const depths = this.#depth;
    const queue = this.#queue;
    const bandwidth = this.#bandwidth;
    const filter = this.#filter;
    const levelEnd = this.#reached;
    const depth = depths[queue[this.#expanded]!]! + 1;
    let reached = levelEnd;
    let steps = 0;
    for (let rank = this.#expanded; rank < levelEnd; rank++) {
      const at = queue[rank]!;
      const priceSoFar = price[at]!;
      const end = firstArc[at + 1]!;
      steps += end - firstArc[at]!;
      for (let outward = firstArc[at]!; outward < end; outward++) {
        const neighbour = arcHead[outward]!;
        const known = depths[neighbour]!;
        if (known !== 0 && known !== depth) continue;
        if (arcTagCount[outward] === 0 && bandwidth !== EVERY_WIRE) continue;
        if (filter && !filter(outward, true)) continue;
        let spare = Math.min(spares[arcExit[outward]!]!, spares[arcEntry[outward]!]!);
        if (Number.isNaN(spare))
          spare = Math.min(available.spare(arcExit[outward]!), available.spare(arcEntry[outward]!));
        if (spare < bandwidth) continue;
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
