import FlatQueue from 'flatqueue';
import type { Availability } from '../availability.ts';
import type { Budget } from '../budget.ts';
import { scratchFloats } from '../scratch.ts';
import type { ArcFilter } from './query.ts';

/** What is added up along a way. */
export interface Yardstick {
  /** For each arc. */
  readonly costs: Float64Array;
  /** No arc costs less. */
  readonly least: number;
}

/** What is known so far of the ways from each switch to a goal. */
export interface CostsAhead {
  /** Goes on until `most` switches are settled in all. It may stop as soon as the cost from `wanted` is known. */
  grow(most: number, wanted?: number): this;
  /** Never more than the cost from a switch, for a circuit that came from another with a tag in this range. */
  from(at: number, cameFrom?: number, low?: number, high?: number): number;
  /** Of the cheapest ways, the lowest price. Zero where none has been found yet. */
  priceFrom(at: number): number;
}

/**
 * For each switch, the least cost of a way to a goal, ignoring tags.
 *
 * This is Dijkstra's algorithm, run backwards from the goals, that stops and resumes. A large federation is therefore
 * explored only as far as needed. Any way that it has not seen yet leads through a switch that is still in the queue,
 * so `from` is a lower bound everywhere, and exact once `grow` has finished.
 */
export class CostsToGo implements CostsAhead {
  readonly #cost: Float64Array;
  /** Of equally cheap ways, the lowest price. Only meaningful where the cost is finite. */
  readonly #price: Float64Array;
  readonly #queue = new FlatQueue<number>();
  #settled = 0;
  #horizon = 0;

  constructor(
    private readonly available: Availability,
    private readonly budget: Budget,
    private readonly yardstick: Yardstick,
    private readonly isUsable: ArcFilter,
    /** Only for the prices. */
    private readonly bandwidth = 0,
  ) {
    const { length } = available.substrate.switches;
    this.#cost = scratchFloats(length).fill(Number.POSITIVE_INFINITY);
    this.#price = scratchFloats(length);
  }

  /** Makes a switch a goal, with `cost` still to pay from there. All goals are added before the first `grow`. */
  addGoal(goal: number, cost = 0): void {
    if (cost >= this.#cost[goal]!) return;
    this.#cost[goal] = cost;
    this.#price[goal] = 0;
    this.#queue.push(goal, cost);
  }

  grow(most = Number.POSITIVE_INFINITY, wanted?: number): this {
    const { available, isUsable, bandwidth } = this;
    const { firstArc, arcHead, arcReverse } = available.substrate;
    const { costs, least } = this.yardstick;
    const [known, prices, queue] = [this.#cost, this.#price, this.#queue];
    const isSymmetric = costs === available.substrate.arcCost;
    let steps = 0;
    while (queue.length > 0 && this.#settled < most) {
      const cost = queue.peekValue()!;
      if (wanted !== undefined && cost >= known[wanted]!) break;
      const at = queue.pop()!;
      if (cost > known[at]!) continue;
      this.#settled++;
      const end = firstArc[at + 1]!;
      steps += end - firstArc[at]!;
      for (let outward = firstArc[at]!; outward < end; outward++) {
        const neighbour = arcHead[outward]!;
        const total = cost + costs[isSymmetric ? outward : arcReverse[outward]!]!;
        if (total > known[neighbour]! || !isUsable(outward, true)) continue;
        const price = prices[at]! + available.priceOf(outward, bandwidth);
        if (total < known[neighbour]!) {
          known[neighbour] = total;
          queue.push(neighbour, total);
        } else if (price >= prices[neighbour]!) continue;
        prices[neighbour] = price;
      }
    }
    this.#horizon = (queue.peekValue() ?? Number.POSITIVE_INFINITY) + least;
    this.budget.spend(steps);
    return this;
  }

  from(at: number): number {
    return Math.min(this.#cost[at]!, this.#horizon);
  }

  priceFrom(at: number): number {
    return this.#cost[at] === Number.POSITIVE_INFINITY ? 0 : this.#price[at]!;
  }
}
