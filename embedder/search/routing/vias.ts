import type { Gate } from '../../substrate.ts';
import type { Budget } from '../budget.ts';
import type { ArcFilter, Field } from './field.ts';
import { onTheWay } from './on-the-way.ts';
import type { RouteQuery } from './query.ts';
import type { Route, Trail } from './trail.ts';

export function passesVias({ limits }: RouteQuery, { stretches }: Route, sites: ReadonlySet<number>): boolean {
  return (
    limits.viaSites.every((site) => sites.has(site)) &&
    limits.viaGates.every((gate) => stretches.some(({ gates }) => gates.includes(gate)))
  );
}

/** Pairs of vias sharpen the bound, at a cost that is quadratic in their number. */
const MOST_PAIRED = 4;

/** Prunes a search for a route that must pass some domains and ports. */
export class Vias {
  readonly #gates: readonly Gate[];
  readonly #sites: readonly { site: number; field: Field }[];

  constructor(
    private readonly query: RouteQuery,
    private readonly toGoal: Field,
    fieldTo: (site: number) => Field,
  ) {
    const { from, to, limits } = query;
    this.#gates = gatesToCross(query);
    this.#sites = [...new Set([...limits.viaSites, ...this.#gates.map(({ site }) => site)])]
      .filter((site) => site !== from.site && site !== to.site)
      .map((site) => ({ site, field: fieldTo(site).spread() }));
    toGoal.spread();
  }

  /** Never more than the wires to the goal past any one or two of the sites that are still to come. */
  wiresFrom(site: number, visited: ReadonlySet<number>): number {
    const ahead = this.#sites.filter((via) => !visited.has(via.site));
    type Via = (typeof ahead)[number];
    const inOrder = (first: Via, second: Via): number =>
      first.field.wiresFrom(site) + second.field.wiresFrom(first.site) + this.toGoal.wiresFrom(second.site);
    let wires = this.toGoal.wiresFrom(site);
    for (const a of ahead) wires = Math.max(wires, inOrder(a, a));
    const paired = ahead.slice(0, MOST_PAIRED);
    for (const a of paired) for (const b of paired) wires = Math.max(wires, Math.min(inOrder(a, b), inOrder(b, a)));
    return wires;
  }

  /** No site comes twice, so a port that is not used on the way in or out is missed for good. */
  areMissedBy(site: number, before: Trail, arc: number): boolean {
    const { arcSite, arcExit, arcEntry } = this.query.books.substrate;
    const end = this.query.to.site;
    return this.#gates.some((gate) =>
      gate.site === site
        ? gate !== before.gate && gate.index !== arcExit[arc]
        : gate.site === end && arcSite[arc] === end && gate.index !== arcEntry[arc],
    );
  }

  /** The bound would let a route go into a dead end to touch a via, and come back. */
  canBePassed(isArcUsable: ArcFilter, budget: Budget): boolean {
    const { books, from, to } = this.query;
    const { firstArc, arcSite, arcExit, arcReverse } = books.substrate;
    const isUsable = onTheWay(this.query, isArcUsable, budget);
    const isOverfull = (site: number): boolean =>
      new Set(this.#gates.filter((gate) => gate.site === site)).size > (site === from.site || site === to.site ? 1 : 2);
    const waysAt = (site: number): number[] =>
      Array.from({ length: firstArc[site + 1]! - firstArc[site]! }, (_, offset) => firstArc[site]! + offset).filter(
        (arc) => isUsable(arc) || isUsable(arcReverse[arc]!),
      );
    return (
      this.#sites.every(({ site }) => new Set(waysAt(site).map((arc) => arcSite[arc])).size > 1) &&
      this.#gates.every(({ site, index }) => !isOverfull(site) && waysAt(site).some((arc) => arcExit[arc] === index))
    );
  }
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
