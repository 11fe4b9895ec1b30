import TinyQueue from 'tinyqueue';
import type { Budget } from '../budget.ts';
import { Arrivals } from './arrivals.ts';
import { Bound, isLarge, SMALL_FEDERATION } from './bound.ts';
import type { Yardstick } from './costs-to-go.ts';
import { onTheWay } from './on-the-way.ts';
import { crossArc, finishPrefix, type RoutePrefix } from './prefix.ts';
import type { ArcFilter, RouteQuery } from './query.ts';
import type { Route } from './route.ts';
import type { Stage } from './stages.ts';
import { byPromise, hasBit, NO_BITS, onwardTags, stepsOf, type Walk, withBit } from './walk.ts';

export interface Found {
  readonly walk: Walk;
  readonly route: Route;
}

/**
 * In a large federation the bounds settle this many switches at first, and grow by this factor whenever the search has
 * gone on with half as many walks. All three were tuned on `bench/paths.js` with other seeds, and change only the speed.
 */
const FIRST_SETTLED = 32;
const GROWTH = 1.4;
const SETTLED_PER_WALK = 2;
/** Nine in ten searches among 10,000 domains go on with far fewer walks than this. */
const LONG_SEARCH = 1000;
/** An estimate of the work of queueing a walk and intersecting its tags, in steps. */
const STEPS_PER_WALK = 16;

/**
 * Finds the cheapest route, by A* over walks.
 *
 * If a walk had to remember every switch that it passed, hardly any two could be compared, and the search would try
 * them all. So at first a walk may come to a place twice. Every route is such a walk, so if there is no walk there is
 * no route, and if the cheapest walk repeats nothing it is the cheapest route. Otherwise the places that it repeats are
 * guarded from then on, and the search runs again. Few places ever need guarding. (This is decremental state-space
 * relaxation, after Boland, Dethridge and Dumitrescu, and Righini and Salani.)
 */
export class CheapestRoute {
  #isUsable: ArcFilter;
  #isNarrowed = false;
  readonly #cost: Bound;
  readonly #wires: Bound | undefined;
  readonly #latency: Bound | undefined;
  /** The bit of each guarded place. A place is a switch, or for the way into a domain the complement of its number. */
  readonly #guards = new Map<number, number>();
  #taken = 0;
  #settled: number;

  constructor(
    private readonly query: RouteQuery,
    private readonly budget: Budget,
    full: Set<number>,
    private readonly preferred: readonly number[],
    /** Asked once, if the search proves long. */
    private readonly isHopeless: () => boolean,
  ) {
    const { substrate } = query.available;
    const { maxWires, maxLatency } = query.limits;
    this.#isUsable = (arc, reversed) => query.isUsable(arc, full, reversed);
    this.#settled = isLarge(substrate) ? FIRST_SETTLED : SMALL_FEDERATION;
    if (query.hasStops) this.#narrow();
    const boundOn = (yardstick: Yardstick): Bound => new Bound(query, budget, yardstick, this.#isUsable);
    this.#cost = boundOn({ costs: query.costs, least: 1 });
    if (Number.isFinite(maxWires)) this.#wires = boundOn({ costs: substrate.arcCrossings, least: 0 });
    if (Number.isFinite(maxLatency)) this.#latency = boundOn({ costs: substrate.arcLatency, least: 0 });
  }

  start(prefix: RoutePrefix, stage: Stage): Walk {
    const at = this.query.from.switch;
    for (const bound of [this.#cost, this.#wires, this.#latency]) bound?.in(stage).grow(this.#settled, at);
    return {
      before: undefined,
      arc: -1,
      at,
      length: 0,
      cost: 0,
      wires: 0,
      latency: 0,
      stage,
      price: 0,
      estimate: 0,
      low: 0,
      high: 0,
      prefix,
      guarded: NO_BITS,
    };
  }

  /** The cheapest route that begins with `root`, and does not go on by one of the arcs in `except`. */
  after(root: Walk, except: readonly number[]): Found | undefined {
    const barred = new Set(root.before && stepsOf(root).flatMap((step) => this.#placesOf(step.arc)));
    for (;;) {
      const found = this.#cheapestWalk(root, except, barred);
      if (!found || !this.#guardRepeats(found.walk)) return found;
      if (STEPS_PER_WALK * this.#taken > this.query.costs.length) this.#narrow();
    }
  }

  #cheapestWalk(root: Walk, except: readonly number[], barred: ReadonlySet<number>): Found | undefined {
    const { query, budget } = this;
    const arrivals = new Arrivals(query.available.substrate, budget);
    let queue = new TinyQueue<Walk>([], this.#order);
    this.#goOn(root, queue, except);
    for (let walk = queue.pop(); walk; walk = queue.pop()) {
      budget.spend(STEPS_PER_WALK);
      if (!this.#isUsable(walk.arc) || !this.#passGuards(walk, barred)) continue;
      walk.prefix = crossArc(query, walk.before!.prefix!, walk.arc);
      if (!walk.prefix) continue;
      if (walk.at === query.to.switch) {
        const arcs = stepsOf(walk).map(({ arc }) => arc);
        const route = query.endsIn(walk.stage) && finishPrefix(query, walk.prefix, arcs.slice(1));
        if (route) return { walk, route };
      } else if (arrivals.admit(walk)) {
        this.#goOn(walk, queue);
        if (this.#taken === LONG_SEARCH && this.isHopeless()) return undefined;
        if (SETTLED_PER_WALK * this.#taken > this.#settled && !query.hasStops) queue = this.#sharpen(walk.stage, queue);
      }
    }
    return undefined;
  }

  #goOn(before: Walk, queue: TinyQueue<Walk>, except?: readonly number[]): void {
    const { available, limits, costs } = this.query;
    const { firstArc, arcHead, arcCrossings, arcLatency, arcLowTag, arcHighTag } = available.substrate;
    const tags = onwardTags(available.substrate, before);
    this.#taken++;
    this.budget.spend(firstArc[before.at + 1]! - firstArc[before.at]!);
    for (let arc = firstArc[before.at]!; arc < firstArc[before.at + 1]!; arc++) {
      const at = arcHead[arc]!;
      // Most arcs that share no tag with the walk are told by their range alone, before a walk is made for them.
      const low = Math.max(tags[0]!, arcLowTag[arc]!);
      const high = Math.min(tags.at(-1)!, arcHighTag[arc]!);
      if (at === before.before?.at || except?.includes(arc) || low > high) continue;
      const stage = before.stage.across(arc);
      if (!stage || !this.query.isOpen(arc)) continue;
      const toGo = this.#cost.in(stage);
      const cost = before.cost + costs[arc]!;
      const estimate = cost + toGo.from(at, before.at, low, high);
      const wires = this.#wires ? before.wires + arcCrossings[arc]! : 0;
      const latency = this.#latency ? before.latency + arcLatency[arc]! : 0;
      if (!Number.isFinite(estimate)) continue;
      if (this.#wires && wires + this.#wires.in(stage).from(at) > limits.maxWires) continue;
      if (this.#latency && latency + this.#latency.in(stage).from(at) > limits.maxLatency) continue;
      const { length, guarded } = before;
      queue.push({
        before,
        arc,
        at,
        length: length + 1,
        cost,
        wires,
        latency,
        stage,
        price: undefined,
        estimate,
        low,
        high,
        prefix: undefined,
        guarded,
      });
    }
  }

  /** Spends about as much on the bounds as on the search, so that the two meet halfway. An easy search needs no more. */
  #sharpen(stage: Stage, queue: TinyQueue<Walk>): TinyQueue<Walk> {
    this.#settled *= GROWTH;
    for (const bound of [this.#cost, this.#wires, this.#latency]) bound?.in(stage).grow(this.#settled);
    const toGo = this.#cost.in(stage);
    this.budget.spend(queue.length);
    for (const walk of queue.data) walk.estimate = walk.cost + toGo.from(walk.at, walk.before!.at, walk.low, walk.high);
    return new TinyQueue(
      queue.data.filter(({ estimate }) => Number.isFinite(estimate)),
      this.#order,
    );
  }

  readonly #order = (a: Walk, b: Walk): number => byPromise(a, b, this.#priceOf);

  readonly #priceOf = ({ arc, at, stage }: Walk): number => {
    const { available, limits } = this.query;
    return this.preferred.includes(arc)
      ? 0
      : available.priceOf(arc, limits.bandwidth) + this.#cost.in(stage).priceFrom(at);
  };

  #narrow(): void {
    if (!this.#isNarrowed) this.#isUsable = onTheWay(this.query, this.#isUsable, this.budget);
    this.#isNarrowed = true;
  }

  /** The places that an arc enters. */
  #placesOf(arc: number): number[] {
    if (arc < 0) return [];
    const { substrate } = this.query.available;
    const at = substrate.arcHead[arc]!;
    const { domain } = substrate.switches[at]!;
    return substrate.domain(domain).switches && !substrate.isInner(arc) ? [at, ~domain] : [at];
  }

  /** Notes the guarded places that the walk has just entered. False if it may not enter them. */
  #passGuards(walk: Walk, barred: ReadonlySet<number>): boolean {
    if (barred.size + this.#guards.size === 0) return true;
    for (const place of this.#placesOf(walk.arc)) {
      const bit = this.#guards.get(place);
      if (barred.has(place) || (bit !== undefined && hasBit(walk.guarded, bit))) return false;
      if (bit !== undefined) walk.guarded = withBit(walk.guarded, bit);
    }
    return true;
  }

  /** Guards the places that the walk enters twice, and says whether there were any. */
  #guardRepeats(walk: Walk): boolean {
    const places = stepsOf(walk).flatMap(({ arc }) => this.#placesOf(arc));
    const last = new Map(places.map((place, position) => [place, position]));
    const repeated = places.filter((place, position) => last.get(place) !== position);
    for (const place of repeated) if (!this.#guards.has(place)) this.#guards.set(place, this.#guards.size);
    return repeated.length > 0;
  }
}
