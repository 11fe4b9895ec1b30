import FlatQueue from 'flatqueue';
import { ALL_TAGS } from '../../../model/tags.ts';
import type { Budget } from '../budget.ts';
import { scratchInts } from '../scratch.ts';
import type { CostsAhead } from './costs-to-go.ts';
import type { ArcFilter, RouteQuery } from './query.ts';

const [LOWEST, HIGHEST] = ALL_TAGS as [number, number];

/** A way to the goal from the switch `at`, through `next`, for a circuit that arrives with a tag from `low` to `high`. */
interface Way {
  readonly at: number;
  readonly next: number;
  readonly low: number;
  readonly high: number;
  readonly cost: number;
  readonly price: number;
  /** Another way from the same switch. */
  readonly other: Way | undefined;
}

/**
 * Like `CostsToGo`, for a federation that is too large to explore whole. There the time goes into how far the search
 * and its bound must each spread before they meet, and a bound that ignores tags spreads along many ways that no circuit
 * can take. So each way here carries the range in which its tags must lie, and ends where that is empty. A range holds
 * every tag that really could pass, so this is still a lower bound.
 */
export class WaysToGo implements CostsAhead {
  readonly #ways: Way[] = [];
  /** For each switch, one more than the position of its latest way. */
  readonly #latest: Int32Array;
  readonly #queue = new FlatQueue<Way>();
  #settled = 0;
  #horizon = 0;

  constructor(
    private readonly query: RouteQuery,
    private readonly budget: Budget,
    private readonly isUsable: ArcFilter,
  ) {
    this.#latest = scratchInts(query.available.substrate.switches.length).fill(0);
    this.#add({ at: query.to.switch, next: -1, low: LOWEST, high: HIGHEST, cost: 0, price: 0, other: undefined });
  }

  grow(most: number): this {
    const { available, costs, limits } = this.query;
    const { firstArc, arcHead, arcReverse, arcLowTag, arcHighTag, arcCost, switchTranslates, hasFigures } =
      available.substrate;
    const queue = this.#queue;
    let steps = 0;
    for (; queue.length > 0 && this.#settled < most; this.#settled++) {
      const way = queue.pop()!;
      const end = firstArc[way.at + 1]!;
      steps += end - firstArc[way.at]!;
      for (let outward = firstArc[way.at]!; outward < end; outward++) {
        let low = Math.max(way.low, arcLowTag[outward]!);
        let high = Math.min(way.high, arcHighTag[outward]!);
        const at = arcHead[outward]!;
        if (low > high || at === way.next) continue;
        // Reading what is booked costs more than all the rest. Among metrics it would only price ties, which are rare.
        if (!(hasFigures ? this.query.isOpen(outward, true) : this.isUsable(outward, true))) continue;
        if (switchTranslates[at]) {
          low = LOWEST;
          high = HIGHEST;
        }
        const cost = way.cost + costs[costs === arcCost ? outward : arcReverse[outward]!]!;
        const price = hasFigures ? 0 : way.price + available.priceOf(outward, limits.bandwidth);
        const longer = { at, next: way.at, low, high, cost, price, other: this.#latestAt(at) };
        if (!isNeedless(longer)) this.#add(longer);
      }
    }
    this.#horizon = (queue.peekValue() ?? Number.POSITIVE_INFINITY) + 1;
    this.budget.spend(steps);
    return this;
  }

  from(at: number, cameFrom = -2, low = LOWEST, high = HIGHEST): number {
    let least = this.#horizon;
    for (let way = this.#latestAt(at); way; way = way.other) {
      if (way.cost < least && way.next !== cameFrom && way.low <= high && way.high >= low) least = way.cost;
    }
    return least;
  }

  priceFrom(at: number): number {
    let best = this.#latestAt(at);
    for (let way = best?.other; way; way = way.other)
      if ((way.cost - best!.cost || way.price - best!.price) < 0) best = way;
    return best?.price ?? 0;
  }

  #latestAt(at: number): Way | undefined {
    const position = this.#latest[at]!;
    return position === 0 ? undefined : this.#ways[position - 1];
  }

  #add(way: Way): void {
    this.#latest[way.at] = this.#ways.push(way);
    this.#queue.push(way, way.cost);
  }
}

/** A circuit cannot turn straight back, so it takes a way through the same neighbour, or two others, to replace a way. */
function isNeedless({ next, low, high, cost, price, other: first }: Way): boolean {
  let otherNext: number | undefined;
  for (let other = first; other; other = other.other) {
    if ((other.cost - cost || other.price - price) > 0 || other.low > low || other.high < high) continue;
    if (other.next === next || (otherNext ?? other.next) !== other.next) return true;
    otherNext = other.next;
  }
  return false;
}
