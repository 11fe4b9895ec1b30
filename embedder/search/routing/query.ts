import { addTo } from '../../../model/collections.ts';
import { ALL_TAGS, intersectTags, subtractTags, type TagSet } from '../../../model/tags.ts';
import type { Gate } from '../../substrate.ts';
import type { Holding } from '../backjump.ts';
import type { Books } from '../books.ts';

/** One end of a route: nodes in a site, the root of a star, or a stitch port. */
export interface Terminal {
  readonly site: number;
  /** The gates through which its nodes attach. Absent means any. */
  readonly gates?: ReadonlySet<number> | undefined;
  readonly stitch?: Stitch;
}

export interface Stitch {
  readonly id: string;
  readonly gate: Gate;
  readonly tags: TagSet | undefined;
  /** On a backup: the path that it protects has booked the port, and perhaps the very tag. */
  readonly shared?: 'port' | 'tag';
}

/** A link's constraints, resolved against the substrate. */
export interface Limits {
  readonly bandwidth: number;
  readonly tags: TagSet;
  readonly gateTags: ReadonlyMap<number, TagSet>;
  readonly viaSites: readonly number[];
  readonly viaGates: readonly Gate[];
  readonly maxWires: number;
  readonly bans: readonly Holding[];
}

export const NO_LIMITS: Limits = {
  bandwidth: 0,
  tags: ALL_TAGS,
  gateTags: new Map(),
  viaSites: [],
  viaGates: [],
  maxWires: Number.POSITIVE_INFINITY,
  bans: [],
};

/** What one route may use, given its ends, its limits and what other slices hold. */
export class RouteQuery {
  readonly #bannedGates = new Set<number>();
  readonly #bannedSites = new Set<number>();
  readonly #bannedTags = new Map<number, TagSet[]>();

  constructor(
    readonly books: Books,
    readonly from: Terminal,
    readonly to: Terminal,
    readonly limits: Limits,
  ) {
    for (const ban of limits.bans) {
      if ('gate' in ban) this.#bannedGates.add(ban.gate);
      else if ('site' in ban) this.#bannedSites.add(ban.site);
      else addTo(this.#bannedTags, ban.scope, ban.tags);
    }
  }

  get allowsEnds(): boolean {
    return [this.from, this.to].every(
      ({ site, stitch }) =>
        !this.#bannedSites.has(site) && !(stitch && !stitch.shared && this.#bannedGates.has(stitch.gate.index)),
    );
  }

  readonly allows = (arc: number): boolean => {
    const { arcSite, arcExit, arcEntry, arcReverse } = this.books.substrate;
    const tail = arcSite[arcReverse[arc]!]!;
    const head = arcSite[arc]!;
    const exit = arcExit[arc]!;
    const entry = arcEntry[arc]!;
    if (tail === this.to.site || head === this.from.site) return false;
    if (tail === this.from.site && !attaches(this.from, exit)) return false;
    if (head === this.to.site && !attaches(this.to, entry)) return false;
    if (this.limits.bans.length === 0) return true;
    return !(
      this.#bannedSites.has(tail) ||
      this.#bannedSites.has(head) ||
      this.#bannedGates.has(exit) ||
      this.#bannedGates.has(entry)
    );
  };

  tagsAt(gate: Gate): TagSet {
    const tags = this.#permitted(this.books.freeTags(gate), gate.scope);
    return intersectTags(tags, this.limits.gateTags.get(gate.index) ?? tags);
  }

  /** The tags for a route that uses no port at all. */
  get localTags(): TagSet {
    return this.#permitted(this.books.freeLocalTags(this.from.site), this.from.site);
  }

  #permitted(free: TagSet, scope: number): TagSet {
    const tags = this.limits.tags === ALL_TAGS ? free : intersectTags(free, this.limits.tags);
    return this.#bannedTags.get(scope)?.reduce(subtractTags, tags) ?? tags;
  }
}

function attaches({ gates, stitch }: Terminal, gate: number): boolean {
  return stitch ? stitch.gate.index !== gate : (gates?.has(gate) ?? true);
}
