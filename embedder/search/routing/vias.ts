import type { IndexedPort } from '../../substrate.ts';
import type { Budget } from '../budget.ts';
import type { ArcFilter, Distances } from './distances.ts';
import { onTheWay } from './on-the-way.ts';
import type { Route, RoutePrefix } from './prefix.ts';
import type { RouteQuery } from './query.ts';

export function passesVias({ limits }: RouteQuery, { stretches }: Route, domains: ReadonlySet<number>): boolean {
  return (
    limits.viaDomains.every((domain) => domains.has(domain)) &&
    limits.viaPorts.every((port) => stretches.some(({ ports }) => ports.includes(port)))
  );
}

/** Pairs of vias sharpen the bound, at a cost that is quadratic in their number. Four is a judgement, not a fit. */
const MOST_PAIRED = 4;

/**
 * Prunes a search for a route that must pass some domains and ports. Such a route is at least as long as the shortest
 * way to a via plus the shortest way on from it. Every test here drops only prefixes that cannot succeed; `passesVias`
 * has the last word on a finished route.
 */
export class Vias {
  readonly #ports: readonly IndexedPort[];
  readonly #domains: readonly { domain: number; distances: Distances }[];

  constructor(
    private readonly query: RouteQuery,
    private readonly toGoal: Distances,
    distancesTo: (domain: number) => Distances,
  ) {
    const { from, to, limits } = query;
    this.#ports = portsToCross(query);
    this.#domains = [...new Set([...limits.viaDomains, ...this.#ports.map(({ domain }) => domain)])]
      .filter((domain) => domain !== from.domain && domain !== to.domain)
      .map((domain) => ({ domain, distances: distancesTo(domain).spread() }));
    toGoal.spread();
  }

  /** Never more than the wires to the goal past any one or two of the domains that are still to come. */
  wiresFrom(domain: number, visited: ReadonlySet<number>): number {
    const ahead = this.#domains.filter((via) => !visited.has(via.domain));
    type Via = (typeof ahead)[number];
    const inOrder = (first: Via, second: Via): number =>
      first.distances.wiresFrom(domain) +
      second.distances.wiresFrom(first.domain) +
      this.toGoal.wiresFrom(second.domain);
    let wires = this.toGoal.wiresFrom(domain);
    for (const a of ahead) wires = Math.max(wires, inOrder(a, a));
    const paired = ahead.slice(0, MOST_PAIRED);
    for (const a of paired) for (const b of paired) wires = Math.max(wires, Math.min(inOrder(a, b), inOrder(b, a)));
    return wires;
  }

  /** No domain comes twice, so a port that is not used on the way in or out is missed for good. */
  areMissedBy(domain: number, before: RoutePrefix, arc: number): boolean {
    const { arcHead, arcExit, arcEntry } = this.query.available.substrate;
    const end = this.query.to.domain;
    return this.#ports.some((port) =>
      port.domain === domain
        ? port !== before.port && port.index !== arcExit[arc]
        : port.domain === end && arcHead[arc] === end && port.index !== arcEntry[arc],
    );
  }

  /** The bound would let a route go into a dead end to touch a via, and come back. */
  canBePassed(isArcUsable: ArcFilter, budget: Budget): boolean {
    const { available, from, to } = this.query;
    const { firstArc, arcHead, arcExit, arcReverse } = available.substrate;
    const isUsable = onTheWay(this.query, isArcUsable, budget);
    const isOverfull = (domain: number): boolean =>
      new Set(this.#ports.filter((port) => port.domain === domain)).size >
      (domain === from.domain || domain === to.domain ? 1 : 2);
    const waysAt = (domain: number): number[] =>
      Array.from(
        { length: firstArc[domain + 1]! - firstArc[domain]! },
        (_, offset) => firstArc[domain]! + offset,
      ).filter((arc) => isUsable(arc) || isUsable(arcReverse[arc]!));
    return (
      this.#domains.every(({ domain }) => new Set(waysAt(domain).map((arc) => arcHead[arc])).size > 1) &&
      this.#ports.every(
        ({ domain, index }) => !isOverfull(domain) && waysAt(domain).some((arc) => arcExit[arc] === index),
      )
    );
  }
}

/** The ports to pass between the two ends. One that has a single wire brings the port at its far end with it. */
function portsToCross({ available: { substrate }, from, to, limits }: RouteQuery): IndexedPort[] {
  const { firstArc, arcExit, arcEntry } = substrate;
  return limits.viaPorts
    .filter((port) => port !== from.stitch?.port && port !== to.stitch?.port)
    .flatMap((port) => {
      const peers = arcEntry
        .subarray(firstArc[port.domain], firstArc[port.domain + 1])
        .filter((_, offset) => arcExit[firstArc[port.domain]! + offset] === port.index);
      return peers.length === 1 ? [port, substrate.port(peers[0])] : [port];
    });
}
