import type { Budget } from '../budget.ts';
import { Distances } from './distances.ts';
import { onTheWay } from './on-the-way.ts';
import { crossArc, finishPrefix, hasTagToGive, type Route, type RoutePrefix, startPrefix } from './prefix.ts';
import type { RouteQuery } from './query.ts';
import { TagReach } from './tag-reach.ts';
import { passesVias, Vias } from './vias.ts';

/** A way to go on from the end of a prefix. */
interface Move {
  readonly arc: number;
  readonly prefix: RoutePrefix;
  readonly price: number;
}

/**
 * Distances first grow only while a level has at most this many domains, and later by one domain for every
 * `STEPS_PER_FRONTIER_DOMAIN` steps of the search. Both were tuned for speed on the 10,000 domains of `bench/paths.js`.
 * Neither affects how long the route is.
 */
const FIRST_FRONTIER = 64;
const STEPS_PER_FRONTIER_DOMAIN = 40;
/** An estimate of the work of intersecting tag sets for one move, in steps. */
const STEPS_PER_MOVE = 16;

/**
 * Every route that the query allows, the shortest first and among those the cheap ones early. The ports that lacked
 * bandwidth on the way are added to `full`. Arcs that are `preferred` count as free.
 */
export function* routesFor(
  query: RouteQuery,
  budget: Budget,
  full: Set<number>,
  preferred: readonly number[] = [],
): Generator<Route, undefined> {
  const { from, to, available, limits } = query;
  for (const { stitch } of [from, to]) {
    if (stitch && !stitch.shared && available.spare(stitch.port.index) < limits.bandwidth) {
      full.add(stitch.port.index);
      return;
    }
  }
  const start = query.allowsEnds && limits.maxWires >= 0 ? startPrefix(query) : undefined;
  if (!start || !hasTagToGive(query, from) || !hasTagToGive(query, to)) return;
  if (limits.viaPorts.some((port) => query.tagsAt(port).length === 0)) return;
  if (from.domain !== to.domain) return yield* new RouteSearch(query, budget, full, preferred).routesFrom(start);
  const route = finishPrefix(query, start, []);
  if (route && passesVias(query, route, new Set([from.domain]))) yield route;
}

/**
 * Iterative deepening (IDA*). Each round lists the routes of one length, depth first, and drops a prefix as soon as a
 * lower bound shows that it cannot finish within that length. No bound ever overestimates, so no route is missed and
 * the shortest comes first. Most searches are easy, so the costlier bounds are built only once this one proves hard.
 */
class RouteSearch {
  readonly #distances: Distances;
  readonly #vias: Vias | undefined;
  #tagReach: TagReach | undefined;
  #work = 0;
  /** The shortest length that was too long for the current round. */
  #nextLength = 0;

  constructor(
    private readonly query: RouteQuery,
    private readonly budget: Budget,
    full: Set<number>,
    private readonly preferred: readonly number[],
  ) {
    const { available, from, to, limits, allows } = query;
    const distancesTo = (domain: number): Distances =>
      new Distances(available, budget, full).start(domain, limits.bandwidth, allows);
    this.#distances = distancesTo(to.domain).spreadWithin(FIRST_FRONTIER, from.domain);
    if (limits.viaDomains.length + limits.viaPorts.length > 0)
      this.#vias = new Vias(query, this.#distances, distancesTo);
  }

  *routesFrom(start: RoutePrefix): Generator<Route, undefined> {
    if (this.#vias && !this.#vias.canBePassed(this.#isUsable, this.budget)) return;
    const { from, limits } = this.query;
    for (let length = this.#distances.wiresFrom(from.domain); length <= limits.maxWires; length = this.#nextLength) {
      if (!Number.isFinite(length)) return;
      this.#nextLength = Number.POSITIVE_INFINITY;
      yield* this.#routesOfLength(start, length);
    }
  }

  *#routesOfLength(start: RoutePrefix, length: number): Generator<Route, undefined> {
    const { from, to, available } = this.query;
    const { arcHead } = available.substrate;
    const domains = new Set([from.domain]);
    const arcs: number[] = [];
    const untried = [this.#movesFrom(from.domain, start, domains, length)];
    for (let moves = untried.at(-1); moves; moves = untried.at(-1)) {
      const move = moves.pop();
      if (!move) {
        untried.pop();
        domains.delete(arcHead[arcs.pop()!]!);
        continue;
      }
      const domain = arcHead[move.arc]!;
      arcs.push(move.arc);
      domains.add(domain);
      // A shorter route came in an earlier round.
      const route = domain === to.domain && arcs.length === length && finishPrefix(this.query, move.prefix, [...arcs]);
      if (route && passesVias(this.query, route, domains)) yield route;
      untried.push(domain === to.domain ? [] : this.#movesFrom(domain, move.prefix, domains, length));
    }
  }

  /** The moves that may still lead to a route of this length, the cheapest last. */
  #movesFrom(domain: number, before: RoutePrefix, visited: ReadonlySet<number>, length: number): Move[] {
    const { query } = this;
    const { firstArc, arcHead, arcTagCount } = query.available.substrate;
    const { bandwidth } = query.limits;
    const distances = this.#distances;
    const moves: Move[] = [];
    let steps = STEPS_PER_MOVE + firstArc[domain + 1]! - firstArc[domain]!;
    for (let arc = firstArc[domain]!; arc < firstArc[domain + 1]!; arc++) {
      const next = arcHead[arc]!;
      if (arcTagCount[arc] === 0 || visited.has(next)) continue;
      const wiresLeft = this.#vias?.wiresFrom(next, visited) ?? distances.wiresFrom(next);
      if (!this.#isWithin(length, visited.size + wiresLeft) || !this.#isUsable(arc)) continue;
      if (this.#vias?.areMissedBy(domain, before, arc)) continue;
      steps += STEPS_PER_MOVE;
      const prefix = crossArc(query, before, arc);
      if (!prefix || !this.#isWithin(length, visited.size + (this.#tagReach?.wiresAfter(arc, prefix) ?? 0))) continue;
      const price =
        query.available.tariff.price(arc, bandwidth, distances.spareOn(arc)) +
        (distances.reaches(next) ? distances.price[next]! : 0);
      moves.push({ arc, prefix, price: this.preferred.includes(arc) ? 0 : price });
    }
    this.#spend(steps);
    return moves.sort((a, b) => b.price - a.price || b.arc - a.arc);
  }

  #isWithin(length: number, atLeast: number): boolean {
    if (atLeast > length && atLeast < this.#nextLength) this.#nextLength = atLeast;
    return atLeast <= length;
  }

  readonly #isUsable = (arc: number): boolean =>
    this.query.allows(arc) && this.#distances.spareOn(arc) >= this.query.limits.bandwidth;

  /** Spends about as much on the bound as the search has already cost, so neither can dominate. */
  #spend(steps: number): void {
    this.budget.spend(steps);
    this.#work += steps;
    if (this.#work < FIRST_FRONTIER * STEPS_PER_FRONTIER_DOMAIN) return;
    this.#distances.spreadWithin(this.#work / STEPS_PER_FRONTIER_DOMAIN, -1);
    if (!this.#tagReach && this.#work > 4 * this.query.available.substrate.arcHead.length) {
      this.#tagReach = new TagReach(this.query, onTheWay(this.query, this.#isUsable, this.budget), this.budget);
    }
  }
}
