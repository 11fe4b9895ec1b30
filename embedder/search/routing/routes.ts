import type { Budget } from '../budget.ts';
import { Field } from './field.ts';
import { onTheWay } from './on-the-way.ts';
import type { RouteQuery } from './query.ts';
import { TagReach } from './tag-reach.ts';
import { crossArc, finishTrail, hasTagToGive, type Route, startTrail, type Trail } from './trail.ts';
import { passesVias, Vias } from './vias.ts';

/** A way to go on from the end of a trail. */
interface Move {
  readonly arc: number;
  readonly trail: Trail;
  readonly price: number;
}

/** The field grows by levels of at most this many sites at first, and then in step with the search's own work. */
const FIRST_FRONTIER = 64;
const STEPS_PER_FRONTIER_SITE = 40;
const STEPS_PER_MOVE = 16;

/**
 * Every route that the query allows, the shortest first and among those the cheap ones early. The gates that lacked
 * bandwidth on the way are added to `full`. Arcs that are `preferred` count as free.
 */
export function* routesFor(
  query: RouteQuery,
  budget: Budget,
  full: Set<number>,
  preferred: readonly number[] = [],
): Generator<Route, undefined> {
  const { from, to, books, limits } = query;
  for (const { stitch } of [from, to]) {
    if (stitch && !stitch.shared && books.spare(stitch.gate.index) < limits.bandwidth) {
      full.add(stitch.gate.index);
      return;
    }
  }
  const start = query.allowsEnds && limits.maxWires >= 0 ? startTrail(query) : undefined;
  if (!start || !hasTagToGive(query, from) || !hasTagToGive(query, to)) return;
  if (limits.viaGates.some((gate) => query.tagsAt(gate).length === 0)) return;
  if (from.site !== to.site) return yield* new RouteSearch(query, budget, full, preferred).routesFrom(start);
  const route = finishTrail(query, start, []);
  if (route && passesVias(query, route, new Set([from.site]))) yield route;
}

/** Iterative deepening (IDA*) over trails. Its lower bound starts cheap, and sharpens as the search proves hard. */
class RouteSearch {
  readonly #field: Field;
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
    const { books, from, to, limits, allows } = query;
    const fieldTo = (site: number): Field => new Field(books, budget, full).start(site, limits.bandwidth, allows);
    this.#field = fieldTo(to.site).spreadWithin(FIRST_FRONTIER, from.site);
    if (limits.viaSites.length + limits.viaGates.length > 0) this.#vias = new Vias(query, this.#field, fieldTo);
  }

  *routesFrom(start: Trail): Generator<Route, undefined> {
    if (this.#vias && !this.#vias.canBePassed(this.#isUsable, this.budget)) return;
    const { from, limits } = this.query;
    for (let length = this.#field.wiresFrom(from.site); length <= limits.maxWires; length = this.#nextLength) {
      if (!Number.isFinite(length)) return;
      this.#nextLength = Number.POSITIVE_INFINITY;
      yield* this.#routesOfLength(start, length);
    }
  }

  *#routesOfLength(start: Trail, length: number): Generator<Route, undefined> {
    const { from, to, books } = this.query;
    const { arcSite } = books.substrate;
    const sites = new Set([from.site]);
    const arcs: number[] = [];
    const untried = [this.#movesFrom(from.site, start, sites, length)];
    for (let moves = untried.at(-1); moves; moves = untried.at(-1)) {
      const move = moves.pop();
      if (!move) {
        untried.pop();
        sites.delete(arcSite[arcs.pop()!]!);
        continue;
      }
      const site = arcSite[move.arc]!;
      arcs.push(move.arc);
      sites.add(site);
      // A shorter route came in an earlier round.
      const route = site === to.site && arcs.length === length && finishTrail(this.query, move.trail, [...arcs]);
      if (route && passesVias(this.query, route, sites)) yield route;
      untried.push(site === to.site ? [] : this.#movesFrom(site, move.trail, sites, length));
    }
  }

  /** The moves that may still lead to a route of this length, the cheapest last. */
  #movesFrom(site: number, before: Trail, visited: ReadonlySet<number>, length: number): Move[] {
    const { query } = this;
    const { firstArc, arcSite, arcTagCount } = query.books.substrate;
    const { bandwidth } = query.limits;
    const field = this.#field;
    const moves: Move[] = [];
    let steps = STEPS_PER_MOVE + firstArc[site + 1]! - firstArc[site]!;
    for (let arc = firstArc[site]!; arc < firstArc[site + 1]!; arc++) {
      const next = arcSite[arc]!;
      if (arcTagCount[arc] === 0 || visited.has(next)) continue;
      const wiresLeft = this.#vias?.wiresFrom(next, visited) ?? field.wiresFrom(next);
      if (!this.#isWithin(length, visited.size + wiresLeft) || !this.#isUsable(arc)) continue;
      if (this.#vias?.areMissedBy(site, before, arc)) continue;
      steps += STEPS_PER_MOVE;
      const trail = crossArc(query, before, arc);
      if (!trail || !this.#isWithin(length, visited.size + (this.#tagReach?.wiresAfter(arc, trail) ?? 0))) continue;
      const price =
        query.books.tariff.price(arc, bandwidth, field.spareOn(arc)) + (field.reaches(next) ? field.price[next]! : 0);
      moves.push({ arc, trail, price: this.preferred.includes(arc) ? 0 : price });
    }
    this.#spend(steps);
    return moves.sort((a, b) => b.price - a.price || b.arc - a.arc);
  }

  #isWithin(length: number, atLeast: number): boolean {
    if (atLeast > length && atLeast < this.#nextLength) this.#nextLength = atLeast;
    return atLeast <= length;
  }

  readonly #isUsable = (arc: number): boolean =>
    this.query.allows(arc) && this.#field.spareOn(arc) >= this.query.limits.bandwidth;

  /** Spends about as much on the bound as the search has already cost, so neither can dominate. */
  #spend(steps: number): void {
    this.budget.spend(steps);
    this.#work += steps;
    if (this.#work < FIRST_FRONTIER * STEPS_PER_FRONTIER_SITE) return;
    this.#field.spreadWithin(this.#work / STEPS_PER_FRONTIER_SITE, -1);
    if (!this.#tagReach && this.#work > 4 * this.query.books.substrate.arcSite.length) {
      this.#tagReach = new TagReach(this.query, onTheWay(this.query, this.#isUsable, this.budget), this.budget);
    }
  }
}
