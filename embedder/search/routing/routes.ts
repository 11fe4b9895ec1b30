import type { Gate } from '../../substrate.ts';
import type { Budget } from '../budget.ts';
import { Field } from './field.ts';
import { onTheWay } from './on-the-way.ts';
import type { RouteQuery } from './query.ts';
import { TagReach } from './tag-reach.ts';
import { crossArc, finishTrail, hasTag, type Route, startTrail, type Trail } from './trail.ts';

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
  if (!start || !hasTag(query, from) || !hasTag(query, to)) return;
  if (limits.viaGates.some((gate) => query.tagsAt(gate).length === 0)) return;
  if (from.site !== to.site) return yield* new RouteSearch(query, budget, full, preferred).routesFrom(start);
  const route = finishTrail(query, start, []);
  if (route && passesVias(query, route, new Set([from.site]))) yield route;
}

function passesVias({ limits }: RouteQuery, { stretches }: Route, sites: ReadonlySet<number>): boolean {
  return (
    limits.viaSites.every((site) => sites.has(site)) &&
    limits.viaGates.every((gate) => stretches.some(({ gates }) => gates.includes(gate)))
  );
}

/** The ports to pass between the two ends. One that has a single wire brings the port at its far end with it. */
function gatesToCross({ books: { substrate }, from, to, limits }: RouteQuery): Gate[] {
  const { firstArc, arcExit, arcEntry } = substrate;
  return limits.viaGates
    .filter((gate) => gate !== from.stitch?.gate && gate !== to.stitch?.gate)
    .flatMap((gate) => {
      const peers = arcEntry
        .subarray(firstArc[gate.site], firstArc[gate.site + 1])
        .filter((_, offset) => arcExit[firstArc[gate.site]! + offset] === gate.index);
      return peers.length === 1 ? [gate, substrate.gate(peers[0])] : [gate];
    });
}

/** Iterative deepening (IDA*) over trails. Its lower bound starts cheap, and sharpens as the search proves hard. */
class RouteSearch {
  readonly #field: Field;
  readonly #vias: readonly { site: number; field: Field }[];
  readonly #toCross: readonly Gate[];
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
    this.#toCross = gatesToCross(query);
    this.#vias = [...limits.viaSites, ...this.#toCross.map(({ site }) => site)]
      .filter((site) => site !== from.site && site !== to.site)
      .map((site) => ({ site, field: fieldTo(site).spread() }));
    if (this.#vias.length > 0) this.#field.spread();
  }

  *routesFrom(start: Trail): Generator<Route, undefined> {
    if (!this.#viasCanBePassed()) return;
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
      if (!this.#isWithin(length, visited.size + this.#wiresFrom(next, visited)) || !this.#isUsable(arc)) continue;
      if (this.#toCross.length > 0 && this.#missesGate(site, before, arc)) continue;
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

  /** No site comes twice, so a port that is not used on the way in or out is missed for good. */
  #missesGate(site: number, before: Trail, arc: number): boolean {
    const { arcSite, arcExit, arcEntry } = this.query.books.substrate;
    const end = this.query.to.site;
    return this.#toCross.some((gate) =>
      gate.site === site
        ? gate !== before.gate && gate.index !== arcExit[arc]
        : gate.site === end && arcSite[arc] === end && gate.index !== arcEntry[arc],
    );
  }

  #wiresFrom(site: number, visited: ReadonlySet<number>): number {
    let wires = this.#field.wiresFrom(site);
    for (const via of this.#vias) {
      if (!visited.has(via.site)) wires = Math.max(wires, via.field.wiresFrom(site) + this.#field.wiresFrom(via.site));
    }
    return wires;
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

  /** The bounds would let a route go into a dead end to touch a via, and come back. */
  #viasCanBePassed(): boolean {
    if (this.#vias.length + this.#toCross.length === 0) return true;
    const { firstArc, arcSite, arcExit, arcReverse } = this.query.books.substrate;
    const isUsable = onTheWay(this.query, this.#isUsable, this.budget);
    const { from, to } = this.query;
    const gatesAt = (site: number): number => new Set(this.#toCross.filter((gate) => gate.site === site)).size;
    if (this.#toCross.some(({ site }) => gatesAt(site) > (site === from.site || site === to.site ? 1 : 2)))
      return false;
    const waysAt = (site: number): number[] =>
      Array.from({ length: firstArc[site + 1]! - firstArc[site]! }, (_, offset) => firstArc[site]! + offset).filter(
        (arc) => isUsable(arc) || isUsable(arcReverse[arc]!),
      );
    return (
      this.#vias.every(({ site }) => new Set(waysAt(site).map((arc) => arcSite[arc])).size > 1) &&
      this.#toCross.every((gate) => waysAt(gate.site).some((arc) => arcExit[arc] === gate.index))
    );
  }
}
