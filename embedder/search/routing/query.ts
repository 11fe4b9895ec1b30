import { addTo } from '../../../model/collections.ts';
import { bookedRates } from '../../../model/paths.ts';
import { ALL_TAGS, intersectTags, subtractTags, type TagSet, tagRange } from '../../../model/tags.ts';
import type { IndexedPort, Substrate } from '../../substrate.ts';
import { arcsAtRisk } from '../apart/risks.ts';
import type { Availability } from '../availability.ts';
import type { Holding } from '../backjump.ts';
import type { Limits } from './limits.ts';
import type { Stage } from './stages.ts';

/** One end of a route: nodes in a domain, a branch of a tree, or a stitch port. */
export interface Terminal {
  readonly domain: number;
  readonly switch: number;
  /** The ports through which its nodes attach. Absent means any. */
  readonly ports?: ReadonlySet<number> | undefined;
  readonly stitch?: Stitch;
  readonly branch?: Branch;
}

/** For a question about wires that holds whatever the ends. */
export const NOWHERE: Terminal = { domain: -1, switch: -1 };

export interface Branch {
  /** The tag that every leg has here, if they share one. */
  readonly tag: number | undefined;
  /** Whether another part of the tree has booked that tag on the switch already, and whether that part is in service. */
  readonly isHeld: boolean;
  readonly isKept?: true;
}

export interface Stitch {
  readonly id: string;
  readonly port: IndexedPort;
  readonly tags: TagSet | undefined;
  /** As the request's stitch port says. */
  readonly isUnasked?: true | undefined;
  /** On a backup: the path that it protects has booked the port and the tag. */
  readonly isShared?: true;
}

/**
 * Says whether an arc may be used, or with `reversed` its twin in the other direction. A switch's own arcs lie side by
 * side in memory and their twins do not, so in a large federation asking in this way is several times faster.
 */
export type ArcFilter = (arc: number, reversed?: boolean) => boolean;

/** A route's bans, sorted by kind. Tags are by scope. */
interface Banned extends Record<'arcs' | 'ports' | 'domains', Set<number>> {
  readonly tags: Map<number, TagSet[]>;
}

const noBans = (): Banned => ({ arcs: new Set(), ports: new Set(), domains: new Set(), tags: new Map() });
const NOTHING_BANNED = noBans();

function bannedBy(substrate: Substrate, bans: readonly Holding[]): Banned {
  const banned = noBans();
  for (const ban of bans) {
    if ('arc' in ban) banned.arcs.add(ban.arc);
    else if ('risk' in ban) for (const arc of arcsAtRisk(substrate, ban.risk)) banned.arcs.add(arc);
    else if ('port' in ban) banned.ports.add(ban.port);
    else if ('domain' in ban) banned.domains.add(ban.domain);
    else addTo(banned.tags, ban.scope, ban.tags);
  }
  return banned;
}

/**
 * What one route may use, given its ends, its limits and what other slices hold. The search and all of its bounds ask
 * this one object, so that a bound can never rule out a route that the search would accept.
 */
export class RouteQuery {
  readonly costs: Float64Array;
  readonly hasStops: boolean;
  readonly #banned: Banned;

  constructor(
    readonly available: Availability,
    readonly from: Terminal,
    readonly to: Terminal,
    readonly limits: Limits,
  ) {
    this.costs = limits.costs ?? available.substrate.arcCost;
    this.hasStops = limits.vias.length + limits.route.length > 0;
    this.#banned = limits.bans.length === 0 ? NOTHING_BANNED : bannedBy(available.substrate, limits.bans);
  }

  get allowsEnds(): boolean {
    return [this.from, this.to].every(
      ({ domain, stitch }) =>
        !this.#banned.domains.has(domain) && !(stitch && !stitch.isShared && this.#banned.ports.has(stitch.port.index)),
    );
  }

  /** Whether the stitch ports have the bandwidth. One that has not is added to `full`. */
  endsHaveRoom(full: Set<number>): boolean {
    const { available, limits } = this;
    const [forward, back] = bookedRates(limits);
    const [first, last] = [this.from, this.to].map(({ stitch }) => (stitch?.isShared ? undefined : stitch?.port.index));
    const hasRoom = (port: number | undefined, outbound: number, inbound: number, circuits = 1): boolean =>
      port === undefined || available.hasRoom(port, outbound, inbound, circuits) || !full.add(port);
    return first === last
      ? hasRoom(first, forward + back, forward + back, 2)
      : hasRoom(first, back, forward) && hasRoom(last, forward, back);
  }

  /** The same from the other end, less the limits that have a direction. Every route, turned round, is one of its routes. */
  get turnedRound(): RouteQuery {
    const { limits } = this;
    const bans = limits.bans.filter((ban) => !('arc' in ban));
    return new RouteQuery(this.available, this.to, this.from, {
      ...limits,
      sends: undefined,
      costs: undefined,
      vias: [],
      route: [],
      bans,
    });
  }

  /** Whether a route that reaches the last end in this stage has passed all its stops. */
  endsIn(stage: Stage): boolean {
    return stage.at(this.to.domain, this.to.stitch?.port.index).isLast;
  }

  /** Whether the ends and the bans let a route cross the arc, whatever is booked. */
  readonly allows = (arc: number, reversed = false): boolean => {
    const { from, to } = this;
    const { arcTail, arcHead, arcExit, arcEntry, arcReverse } = this.available.substrate;
    const tail = (reversed ? arcHead : arcTail)[arc]!;
    const head = (reversed ? arcTail : arcHead)[arc]!;
    if (
      tail === to.switch ||
      head === from.switch ||
      this.limits.mayCross?.(reversed ? this.available.substrate.arcReverse[arc]! : arc) === false
    )
      return false;
    if (tail === from.switch && !attaches(from, (reversed ? arcEntry : arcExit)[arc]!)) return false;
    if (head === to.switch && !attaches(to, (reversed ? arcExit : arcEntry)[arc]!)) return false;
    const left = this.#domainOf(tail);
    const entered = this.#domainOf(head);
    if (left !== entered && (left === to.domain || entered === from.domain)) return false;
    if (this.limits.bans.length === 0) return true;
    return !(
      this.#banned.arcs.has(reversed ? arcReverse[arc]! : arc) ||
      this.#banned.domains.has(left) ||
      this.#banned.domains.has(entered) ||
      this.#banned.ports.has(arcExit[arc]!) ||
      this.#banned.ports.has(arcEntry[arc]!)
    );
  };

  /** Whether a route could cross the arc if nothing were booked. */
  isOpen(arc: number, reversed = false): boolean {
    const { available, limits } = this;
    const { arcTagCount, arcLatency, arcBandwidth, arcReverse } = available.substrate;
    if (arcTagCount[arc] === 0 || arcBandwidth[arc]! < limits.bandwidth || !this.allows(arc, reversed)) return false;
    if (limits.maxLatency !== Number.POSITIVE_INFINITY && arcLatency[arc]! > limits.maxLatency) return false;
    return limits.costs?.[reversed ? arcReverse[arc]! : arc] !== Number.POSITIVE_INFINITY;
  }

  /** Whether a route may cross the arc, as far as the arc alone can tell. A port that lacks the bandwidth joins `full`. */
  isUsable(arc: number, full?: Set<number>, reversed = false): boolean {
    const { available, limits } = this;
    if (!this.isOpen(arc, reversed)) return false;
    if (!limits.sends && available.spareOn(arc) >= limits.bandwidth) return true;
    const { arcExit, arcEntry, arcReverse } = available.substrate;
    const crossed = reversed ? arcReverse[arc]! : arc;
    const [forward, back] = bookedRates(limits);
    if (!available.hasRoom(arcExit[crossed]!, forward, back)) full?.add(arcExit[crossed]!);
    else if (!available.hasRoom(arcEntry[crossed]!, back, forward)) full?.add(arcEntry[crossed]!);
    else return true;
    return false;
  }

  #domainOf(at: number): number {
    const { domains, switches } = this.available.substrate;
    return at < domains.length ? at : switches[at]!.domain;
  }

  tagsAt(port: IndexedPort): TagSet {
    const { from, to } = this;
    const branch = port.switch === from.switch ? from.branch : port.switch === to.switch ? to.branch : undefined;
    let tags =
      branch?.isHeld && branch.tag !== undefined
        ? intersectTags(port.tags, this.limits.tags)
        : this.#permitted(this.available.freeTags(port), port.scope);
    if (branch?.tag !== undefined) tags = intersectTags(tags, tagRange(branch.tag));
    return intersectTags(tags, this.limits.portTags.get(port.index) ?? tags);
  }

  /** The tags for a route that uses no port at all. */
  get localTags(): TagSet {
    return this.#permitted(this.available.freeLocalTags(this.from.switch), this.from.switch);
  }

  #permitted(free: TagSet, scope: number): TagSet {
    const tags = this.limits.tags === ALL_TAGS ? free : intersectTags(free, this.limits.tags);
    return this.#banned.tags.get(scope)?.reduce(subtractTags, tags) ?? tags;
  }
}

function attaches({ ports, stitch }: Terminal, port: number): boolean {
  return stitch ? stitch.port.index !== port : (ports?.has(port) ?? true);
}
