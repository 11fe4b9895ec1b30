import TinyQueue from 'tinyqueue';
import { sum } from '../../../model/collections.ts';
import { type Holding, keyOf } from '../backjump.ts';
import type { Leg } from '../problem.ts';
import { misfitOf, queryOf, routeAlong, routesOf } from '../routing/leg.ts';
import type { Route } from '../routing/route.ts';
import type { SearchState } from '../state.ts';
import { apartness, footprintOfLeg, type Overlap, obstaclesTo, overlapsAmong } from './exposure.ts';
import { disjointWays } from './flow.ts';

/** A leg with the `rank`th cheapest of its routes that keep off `bans`. */
interface Option extends Leg {
  readonly route: Route;
  readonly bans: readonly Holding[];
  readonly rank: number;
}

type Combination = readonly Option[];

/** Cases, of which every answer is in one: a leg's position, and what it would take instead if it can. */
type Split = (readonly [number, Option | undefined])[];

/** An estimate of the work of checking one leg of a case, in steps. */
const STEPS_PER_LEG = 300;

const costOf = (options: Combination): number => sum(options.map(({ route }) => route.cost));

/**
 * Finds routes for legs that must stay apart, at the least cost in all.
 *
 * Where the legs have the same ends, a flow nearly always gives the answer. Otherwise each leg takes its own cheapest
 * route. If two of them share something, one of the two must give it up, and the search goes on with both cases, the
 * cheapest first (conflict-based search, after Sharon and others, 2015). Every real answer is in one of the cases.
 */
export class CheapestSet {
  readonly #routes = new Map<string, { found: Route[]; rest: Iterator<Route, undefined> }>();
  readonly #bans: readonly Holding[][];

  constructor(
    private readonly state: SearchState,
    private readonly legs: readonly Leg[],
  ) {
    this.#bans = legs.map((leg) => obstaclesTo(state, leg).map(({ holding }) => holding));
  }

  /** The arcs of each leg. Undefined if there are none. */
  find(): (readonly number[])[] | undefined {
    const found = this.#search();
    const ways = found?.map(({ route }) => route.arcs);
    // The cheaper of a pair is the path, unless only one of them passes the stops.
    for (const [index, { protects, route }] of found?.entries() ?? []) {
      const main = protects ? this.legs.indexOf(protects) : -1;
      if (main < 0 || found![main]!.route.cost <= route.cost || !routeAlong(this.state, protects!, route.arcs))
        continue;
      [ways![main], ways![index]] = [ways![index]!, ways![main]!];
    }
    return ways;
  }

  #search(): Combination | undefined {
    const flow = this.#flow();
    if (!flow) return undefined;
    if (flow.options && this.#overlapsIn(flow.options).length === 0 && !misfitOf(this.state, flow.options))
      return flow.options;

    // Below the flow's cost nothing is to be found, so the search there may as well go deep.
    const cases = new TinyQueue<{ options: Combination; bound: number; turn: number }>(
      [],
      (a, b) => a.bound - b.bound || b.turn - a.turn,
    );
    const seen = new Set<string>();
    const add = (options: readonly (Option | undefined)[]): void => {
      if (!options.every((option) => option !== undefined)) return;
      const key = options.map(({ bans, rank }) => `${keysOf(bans)} ${rank}`).join('|');
      if (!seen.has(key))
        cases.push({ options, bound: Math.max(flow.cost, costOf(options)), turn: seen.add(key).size });
    };
    add(this.legs.map((_, index) => this.#option(index, [], 0)));
    for (let next = cases.pop(); next; next = cases.pop()) {
      const { options } = next;
      this.state.budget.spend(STEPS_PER_LEG * options.length);
      const changes = this.#sharpestSplit(options) ?? this.#splitForRoom(options);
      if (!changes) return options;
      for (const [index, option] of changes) add(options.map((old, position) => (position === index ? option : old)));
    }
    return undefined;
  }

  /** Of all that two legs share, the thing whose two cases raise the cost most. That settles a bottleneck at once. */
  #sharpestSplit(options: Combination): Split | undefined {
    let sharpest: Split | undefined;
    let most = Number.NEGATIVE_INFINITY;
    for (const { holding, between } of this.#overlapsIn(options)) {
      const split = between.map((index) => [index, this.#without(options, index, holding)] as const);
      const rise = Math.min(
        ...split.map(
          ([index, option]) => (option?.route.cost ?? Number.POSITIVE_INFINITY) - options[index]!.route.cost,
        ),
      );
      if (rise > most) [sharpest, most] = [split, rise];
      if (most === Number.POSITIVE_INFINITY) break;
    }
    return sharpest;
  }

  /** Routes that stay apart may still need the same tag in a switch, or overfill a port at which they end. */
  #splitForRoom(options: Combination): Split | undefined {
    const { holding, legs } = misfitOf(this.state, options) ?? {};
    return legs?.map((leg) => {
      const index = options.indexOf(leg as Option);
      const { bans, rank } = options[index]!;
      return [index, holding ? this.#without(options, index, holding) : this.#option(index, bans, rank + 1)];
    });
  }

  #without(options: Combination, index: number, holding: Holding): Option | undefined {
    return this.#option(index, [...options[index]!.bans, holding], 0);
  }

  #overlapsIn(options: Combination): Overlap[] {
    const { substrate } = this.state;
    const footprints = options.map((option) => footprintOfLeg(substrate, option));
    return overlapsAmong(this.state, footprints, (a, b) => apartness(options[a]!, options[b]!));
  }

  #option(index: number, bans: readonly Holding[], rank: number): Option | undefined {
    const leg = this.legs[index]!;
    const key = `${index} ${keysOf(bans)}`;
    const known = this.#routes.get(key) ?? {
      found: [],
      rest: routesOf(this.state, leg, [...this.#bans[index]!, ...bans]),
    };
    this.#routes.set(key, known);
    const next = rank === known.found.length ? known.rest.next().value : undefined;
    if (next) known.found.push(next);
    const route = known.found[rank];
    return route && { ...leg, route, bans, rank };
  }

  /** A lower bound on the cost, and perhaps routes that meet it. Undefined if there are too few ways. */
  #flow(): { cost: number; options?: Combination | undefined } | undefined {
    const { state, legs } = this;
    const queries = legs.map((leg, index) => queryOf(state, leg, this.#bans[index]!));
    const { from, to, costs } = queries[0]!;
    const pairs = legs.flatMap((a, index) => legs.slice(0, index).map((b) => apartness(a, b)));
    const isAlike = queries.every(
      (query) => query.from.switch === from.switch && query.to.switch === to.switch && query.costs === costs,
    );
    if (!isAlike || from.switch === to.switch || pairs.some(({ length }) => length === 0)) return { cost: 0 };
    const disjoint =
      (['domains', 'risks'] as const).find((way) => pairs.every((ways) => ways.includes(way))) ?? 'wires';
    const ways = disjointWays(queries, disjoint, state.budget)?.map((arcs) => ({
      arcs,
      cost: sum(arcs.map((arc) => costs[arc]!)),
    }));
    if (!ways) return undefined;
    const options = ways
      .sort((a, b) => a.cost - b.cost)
      .flatMap(({ arcs }, index) => {
        const route = routeAlong(state, legs[index]!, arcs, this.#bans[index]);
        return route ? { ...legs[index]!, route, bans: [], rank: 0 } : [];
      });
    return { cost: sum(ways.map(({ cost }) => cost)), options: options.length === legs.length ? options : undefined };
  }
}

const keysOf = (bans: readonly Holding[]): string => bans.map(keyOf).sort().join();
