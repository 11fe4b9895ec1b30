import { reachable, sum } from '../../../model/collections.ts';
import type { Bottleneck, Gauge } from '../answer.ts';
import type { PendingLink } from '../problem.ts';
import type { SearchState } from '../state.ts';
import { type FixedLink, ratesOf } from './fixed-links.ts';
import type { Traffic } from './traffic.ts';

/** Each size of circuit is a gauge of its own. Beyond the largest few, rounding hardly ever decides. */
const MOST_SIZES = 8;
const CUTS_TO_IMPROVE = 4;

/**
 * Looks for an overfull cut among the wires that have been overfull.
 *
 * Switches that other wires join form a region. Regions are merged over the least troubled wires first, and each union
 * on the way is a candidate. The tightest few are then improved, by moving one region at a time across the cut.
 */
export function bottleneckOf(
  state: SearchState,
  fixed: readonly FixedLink[],
  traffic: Traffic,
  trouble: Float64Array,
): Bottleneck | undefined {
  const sizes = [...new Set(fixed.flatMap(({ link }) => ratesOf(link)))]
    .filter((rate) => rate > 0)
    .sort((a, b) => b - a);
  const gauges: Gauge[] = ['bandwidth', 'tags', ...sizes.slice(0, MOST_SIZES).map((each) => ({ each }))];
  for (const gauge of gauges) {
    const found = new Cuts(state, fixed, traffic, trouble, gauge).overfull();
    if (found) return found;
  }
  return undefined;
}

class Cuts {
  readonly #regionOf: Int32Array;
  readonly #regions: number;
  /** The arcs between regions. */
  readonly #arcs: { arc: number; tail: number; head: number; room: number }[];
  readonly #wants: { link: PendingLink; regions: number[]; out: number; back: number }[];

  constructor(
    private readonly state: SearchState,
    fixed: readonly FixedLink[],
    traffic: Traffic,
    private readonly trouble: Float64Array,
    private readonly gauge: Gauge,
  ) {
    const { switches, firstArc, arcTail, arcHead } = state.substrate;
    state.budget.spend(4 * arcHead.length);
    // Rounding down loses nothing that fits: the parts of a sum never round to more than the sum does.
    const units = (bandwidth: number): number =>
      typeof gauge === 'string' ? bandwidth : Math.floor(bandwidth / gauge.each);
    const least = Math.min(...fixed.flatMap(({ link }) => ratesOf(link)));
    const roomOn = (arc: number): number =>
      traffic.bandwidth[arc]! < least ? 0 : gauge === 'tags' ? traffic.circuits[arc]! : units(traffic.bandwidth[arc]!);
    const regionOf = new Int32Array(switches.length).fill(-1);
    let regions = 0;
    const idleFrom = (at: number): number[] =>
      [...arcHead.subarray(firstArc[at], firstArc[at + 1])].filter(
        (_, offset) =>
          trouble[firstArc[at]! + offset] === 0 &&
          roomOn(firstArc[at]! + offset) > 0 &&
          roomOn(state.substrate.arcReverse[firstArc[at]! + offset]!) > 0,
      );
    for (const start of switches.keys()) {
      if (regionOf[start]! >= 0) continue;
      for (const at of reachable([start], idleFrom)) regionOf[at] = regions;
      regions++;
    }
    [this.#regionOf, this.#regions] = [regionOf, regions];
    this.#arcs = [...arcHead.keys()]
      .filter((arc) => regionOf[arcTail[arc]!] !== regionOf[arcHead[arc]!])
      .map((arc) => ({ arc, tail: regionOf[arcTail[arc]!]!, head: regionOf[arcHead[arc]!]!, room: roomOn(arc) }));
    this.#wants = fixed.map(({ link, terminals }) => {
      const paths = link.requested.constraints.backup ? 2 : 1;
      const [out, back] = ratesOf(link).map((rate) => paths * (gauge === 'tags' ? 1 : units(rate))) as [number, number];
      return { link, regions: terminals.map((end) => regionOf[end.switch]!), out, back };
    });
  }

  overfull(): Bottleneck | undefined {
    const candidates = this.#unions().flatMap((inside) => [inside, inside.map((is) => 1 - is)]);
    const ranked = candidates
      .map((inside) => ({ inside, fill: this.#fillOf(inside) }))
      .sort((a, b) => b.fill - a.fill || 0);
    const fullest = ranked.slice(0, 2 * CUTS_TO_IMPROVE).map(({ inside, fill }) => this.#improved(inside, fill));
    const inside = fullest.find((cut) => this.#fillOf(cut) > 1);
    return inside && this.#describe(inside);
  }

  #unions(): Uint8Array[] {
    const all = Array.from({ length: this.#regions }, (_, region) => region);
    const wired = this.#arcs.filter(({ room }) => room > 0);
    const unionOf = new Map<number, Uint8Array>();
    for (const { tail } of wired)
      unionOf.set(tail, unionOf.get(tail) ?? Uint8Array.from(all, (region) => Number(region === tail)));
    const unions = [...unionOf.values()];
    for (const { tail, head } of wired.sort((a, b) => this.trouble[a.arc]! - this.trouble[b.arc]!)) {
      const [near, far] = [unionOf.get(tail)!, unionOf.get(head)];
      if (!far || near === far) continue;
      const union = near.map((is, region) => is | far[region]!);
      for (const region of all) if (union[region]) unionOf.set(region, union);
      unions.push(union);
    }
    return unions;
  }

  #improved(inside: Uint8Array, fill: number): Uint8Array {
    for (let region = 0, idle = 0; idle < this.#regions; region = (region + 1) % this.#regions, idle++) {
      inside[region]! ^= 1;
      const moved = this.#fillOf(inside);
      if (moved > fill) [fill, idle] = [moved, 0];
      else inside[region]! ^= 1;
    }
    return inside;
  }

  /** What must leave the regions, over what can. */
  #fillOf(inside: Uint8Array): number {
    this.state.budget.spend(this.#wants.length + this.#arcs.length);
    let [needed, free] = [0, 0];
    for (const want of this.#wants) needed += leaving(want, inside);
    for (const { tail, head, room } of this.#arcs) if (inside[tail] && !inside[head]) free += room;
    return needed && needed / free;
  }

  #describe(inside: Uint8Array): Bottleneck {
    const arcs = this.#arcs.filter(({ tail, head }) => inside[tail] && !inside[head]);
    const crossing = this.#wants.filter((want) => leaving(want, inside) > 0);
    return {
      inside: [...this.#regionOf.keys()].filter((at) => inside[this.#regionOf[at]!]),
      arcs: arcs.filter(({ room }) => room > 0).map(({ arc }) => arc),
      links: crossing.map(({ link }) => link),
      gauge: this.gauge,
      needed: sum(crossing.map((want) => leaving(want, inside))),
      free: sum(arcs.map(({ room }) => room)),
    };
  }
}

/** What a link must send out of the regions. */
function leaving(
  { regions, out, back }: { regions: readonly number[]; out: number; back: number },
  inside: Uint8Array,
): number {
  const first = inside[regions[0]!];
  return regions.every((region) => inside[region] === first) ? 0 : first ? out : back;
}
