import type { Substrate } from '../substrate.ts';

// Resources cost more as they run out, so that today's plan leaves room for tomorrow's. Every price is a share of
// something, so units and scale do not matter. Prices only order the search's choices, and never rule one out.
// The weights were fitted for acceptance on Virne's three standard workloads, by replaying them with `selvedge simulate`.
// On the unrelated workloads of `bench/embedding/workloads.js`, no other values were found that do better.

/** Crossing a wire gives a controller one more step, and uses up a share of the wire's tags. */
const CROSSING = 0.01;
const ALL_OF_THE_TAGS = 4;
/** A typical wire's whole bandwidth, however idle it is. This is what keeps paths short. */
const ALL_OF_THE_BANDWIDTH = 5;
/** Large requests fit only in the well-connected core, so its wires cost more and small requests stay out. */
const CORE_PREMIUM = 0.55;
const CORE_DEGREE = 4;

/** The prices of a federation's wires. */
export class Tariff {
  static readonly #known = new WeakMap<Substrate, Tariff>();
  readonly #typical: number;
  readonly #toll: Float64Array;
  readonly #perBit: Float64Array;

  static of(substrate: Substrate): Tariff {
    const tariff = Tariff.#known.get(substrate) ?? new Tariff(substrate);
    Tariff.#known.set(substrate, tariff);
    return tariff;
  }

  private constructor(substrate: Substrate) {
    const { firstArc, arcExit, arcEntry, arcTail, arcHead, arcBandwidth, arcCircuits } = substrate;
    let [total, limited] = [0, 0];
    for (let arc = 0; arc < arcExit.length; arc++) {
      if (arcExit[arc]! > arcEntry[arc]!) continue;
      const bandwidth = arcBandwidth[arc]!;
      if (bandwidth <= 0 || bandwidth === Number.POSITIVE_INFINITY) continue;
      total += bandwidth;
      limited++;
    }
    const typical = total / limited || Number.POSITIVE_INFINITY;
    this.#typical = typical;
    const degree = (at: number): number => firstArc[at + 1]! - firstArc[at]!;
    this.#toll = new Float64Array(arcExit.length);
    this.#perBit = new Float64Array(arcExit.length);
    for (let arc = 0; arc < arcExit.length; arc++) {
      const centrality = Math.min(degree(arcTail[arc]!), degree(arcHead[arc]!), CORE_DEGREE) / CORE_DEGREE - 0.5;
      this.#toll[arc] = CROSSING + ALL_OF_THE_TAGS / Math.max(1, arcCircuits[arc]!);
      this.#perBit[arc] = (ALL_OF_THE_BANDWIDTH * (1 + CORE_PREMIUM * centrality)) / typical;
    }
  }

  /** The price of a typical wire that carries nothing yet. */
  idlePrice(bandwidth: number): number {
    return CROSSING + ((ALL_OF_THE_BANDWIDTH + 1) * bandwidth) / this.#typical;
  }

  price(arc: number, bandwidth: number, spare: number): number {
    return this.#toll[arc]! + (bandwidth === 0 ? 0 : bandwidth * (this.#perBit[arc]! + 1 / spare));
  }
}

/** Keeps the price of a full pool finite. It has no say in what fits. */
const SLIVER = 1e-9;

/** `headroom` is how many such members the pool could take. */
export function hostingPrice(members: number, headroom: number): number {
  return members / (headroom + SLIVER);
}

/** Wasting a whole host costs about as much as crossing a few idle wires. Chosen by hand. */
const A_WHOLE_HOST = 0.05;
/** Where no host has room until others move. */
const REARRANGING = 100;
const TIE_BREAK = 0.001;

/**
 * Spreading nodes over the emptiest sites would leave no large host free. So a pool with hosts is priced by the waste
 * on its best host, and its `hostingPrice` only breaks ties.
 */
export function packingPrice(members: number, waste: number, hosting: number): number {
  return members * A_WHOLE_HOST * Math.min(waste, REARRANGING) + TIE_BREAK * hosting;
}
