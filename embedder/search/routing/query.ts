import { addTo } from '../../../model/collections.ts';
import { ALL_TAGS, intersectTags, subtractTags, type TagSet } from '../../../model/tags.ts';
import type { IndexedPort } from '../../substrate.ts';
import type { Availability } from '../availability.ts';
import type { Holding } from '../backjump.ts';

/** One end of a route: nodes in a domain, the root of a star, or a stitch port. */
export interface Terminal {
  readonly domain: number;
  /** The ports through which its nodes attach. Absent means any. */
  readonly ports?: ReadonlySet<number> | undefined;
  readonly stitch?: Stitch;
}

export interface Stitch {
  readonly id: string;
  readonly port: IndexedPort;
  readonly tags: TagSet | undefined;
  /** On a backup: the path that it protects has booked the port, and perhaps the very tag. */
  readonly shared?: 'port' | 'tag';
}

/** A link's constraints, resolved against the substrate. */
export interface Limits {
  readonly bandwidth: number;
  readonly tags: TagSet;
  readonly portTags: ReadonlyMap<number, TagSet>;
  readonly viaDomains: readonly number[];
  readonly viaPorts: readonly IndexedPort[];
  readonly maxWires: number;
  readonly bans: readonly Holding[];
}

export const NO_LIMITS: Limits = {
  bandwidth: 0,
  tags: ALL_TAGS,
  portTags: new Map(),
  viaDomains: [],
  viaPorts: [],
  maxWires: Number.POSITIVE_INFINITY,
  bans: [],
};

/**
 * What one route may use, given its ends, its limits and what other slices hold. The search and all of its bounds ask
 * this one object, so that a bound can never rule out a route that the search would accept.
 */
export class RouteQuery {
  readonly #bannedPorts = new Set<number>();
  readonly #bannedDomains = new Set<number>();
  readonly #bannedTags = new Map<number, TagSet[]>();

  constructor(
    readonly available: Availability,
    readonly from: Terminal,
    readonly to: Terminal,
    readonly limits: Limits,
  ) {
    for (const ban of limits.bans) {
      if ('port' in ban) this.#bannedPorts.add(ban.port);
      else if ('domain' in ban) this.#bannedDomains.add(ban.domain);
      else addTo(this.#bannedTags, ban.scope, ban.tags);
    }
  }

  get allowsEnds(): boolean {
    return [this.from, this.to].every(
      ({ domain, stitch }) =>
        !this.#bannedDomains.has(domain) && !(stitch && !stitch.shared && this.#bannedPorts.has(stitch.port.index)),
    );
  }

  readonly allows = (arc: number): boolean => {
    const { arcHead, arcExit, arcEntry, arcReverse } = this.available.substrate;
    const tail = arcHead[arcReverse[arc]!]!;
    const head = arcHead[arc]!;
    const exit = arcExit[arc]!;
    const entry = arcEntry[arc]!;
    if (tail === this.to.domain || head === this.from.domain) return false;
    if (tail === this.from.domain && !attaches(this.from, exit)) return false;
    if (head === this.to.domain && !attaches(this.to, entry)) return false;
    if (this.limits.bans.length === 0) return true;
    return !(
      this.#bannedDomains.has(tail) ||
      this.#bannedDomains.has(head) ||
      this.#bannedPorts.has(exit) ||
      this.#bannedPorts.has(entry)
    );
  };

  tagsAt(port: IndexedPort): TagSet {
    const tags = this.#permitted(this.available.freeTags(port), port.scope);
    return intersectTags(tags, this.limits.portTags.get(port.index) ?? tags);
  }

  /** The tags for a route that uses no port at all. */
  get localTags(): TagSet {
    return this.#permitted(this.available.freeLocalTags(this.from.domain), this.from.domain);
  }

  #permitted(free: TagSet, scope: number): TagSet {
    const tags = this.limits.tags === ALL_TAGS ? free : intersectTags(free, this.limits.tags);
    return this.#bannedTags.get(scope)?.reduce(subtractTags, tags) ?? tags;
  }
}

function attaches({ ports, stitch }: Terminal, port: number): boolean {
  return stitch ? stitch.port.index !== port : (ports?.has(port) ?? true);
}
