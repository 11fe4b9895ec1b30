import { allowedTags } from '../../../model/allowed-tags.ts';
import { ALL_TAGS, intersectTags, NO_TAGS, subtractTags, type TagSet, uniteTags } from '../../../model/tags.ts';
import type { Budget } from '../budget.ts';
import type { ArcFilter } from './distances.ts';
import type { RoutePrefix } from './prefix.ts';
import type { RouteQuery } from './query.ts';

/** With any of these tags on an arc, the goal can be `wires` away, past `pickers` more pickers on this stretch. */
interface Way {
  readonly arc: number;
  readonly tags: TagSet;
  readonly pickers: number;
  readonly wires: number;
}

/** What a domain has passed back so far. Tags passed on behalf of two neighbours have reached all its arcs. */
interface Relay {
  readonly firstNeighbour: number;
  forFirst: TagSet;
  forAll: TagSet;
}

/** An estimate of the work of one operation on tag sets, in steps. */
const STEPS_PER_SET = 4;

/**
 * A lower bound on the wires left to the goal that respects tags and producers.
 *
 * It works backwards from the goal, and records for each arc which tags can still get there and how soon. It lets a way
 * pass a domain twice, though not turn straight back. Every real route is such a way, so the bound is safe, and without
 * that one rule the work is polynomial.
 */
export class TagReach {
  readonly #ways = new Map<number, Way[]>();
  readonly #queue: Way[] = [];
  readonly #relays = new Map<number, Relay>();

  constructor(
    private readonly query: RouteQuery,
    private readonly isUsable: ArcFilter,
    private readonly budget: Budget,
  ) {
    const { domain, stitch } = query.to;
    const continues = stitch && !query.available.substrate.domain(domain).translates;
    const tags = continues ? intersectTags(query.tagsAt(stitch.port), stitch.tags ?? ALL_TAGS) : ALL_TAGS;
    this.#passBackInto(domain, -1, tags, 0, 0);
    for (const way of this.#queue) this.#extend(way);
  }

  /** `prefix` has just crossed `arc`. */
  wiresAfter(arc: number, prefix: RoutePrefix): number {
    const fits = (way: Way): boolean =>
      way.pickers + prefix.pickers <= 1 && intersectTags(way.tags, prefix.tags).length > 0;
    return this.#ways.get(arc)?.find(fits)?.wires ?? Number.POSITIVE_INFINITY;
  }

  #extend(way: Way): void {
    const { substrate } = this.query.available;
    const head = substrate.arcHead[way.arc]!;
    const tail = substrate.port(substrate.arcExit[way.arc]).domain;
    const { translates, acceptsLabels } = substrate.domain(tail);
    const ahead = way.pickers + (substrate.domain(head).acceptsLabels ? 0 : 1);
    if (ahead + (acceptsLabels ? 0 : 1) > 1) return;
    const pickers = translates ? 0 : ahead;
    const relay = this.#relays.get(2 * tail + pickers) ?? { firstNeighbour: head, forFirst: NO_TAGS, forAll: NO_TAGS };
    this.#relays.set(2 * tail + pickers, relay);
    const tags = subtractTags(translates ? ALL_TAGS : way.tags, relay.forAll);
    if (tags.length === 0) return;
    if (head === relay.firstNeighbour) relay.forFirst = uniteTags(relay.forFirst, tags);
    else relay.forAll = uniteTags(relay.forAll, intersectTags(tags, relay.forFirst));
    this.#passBackInto(tail, head, tags, pickers, way.wires + 1);
  }

  #passBackInto(domain: number, exceptFrom: number, offered: TagSet, pickers: number, wires: number): void {
    const { firstArc, arcHead, arcReverse } = this.query.available.substrate;
    for (let outward = firstArc[domain]!; outward < firstArc[domain + 1]!; outward++) {
      const arc = arcReverse[outward]!;
      const known = this.#ways.get(arc) ?? [];
      this.budget.spend(STEPS_PER_SET + known.length);
      if (arcHead[outward] === exceptFrom || !this.isUsable(arc)) continue;
      let tags = intersectTags(offered, this.#tagsOn(arc));
      for (const way of known) if (way.pickers <= pickers) tags = subtractTags(tags, way.tags);
      if (tags.length === 0) continue;
      const way = { arc, tags, pickers, wires };
      known.push(way);
      this.#ways.set(arc, known);
      this.#queue.push(way);
    }
  }

  #tagsOn(arc: number): TagSet {
    const { substrate } = this.query.available;
    const exit = substrate.port(substrate.arcExit[arc]);
    const entry = substrate.port(substrate.arcEntry[arc]);
    const tags = intersectTags(this.query.tagsAt(exit), this.query.tagsAt(entry));
    const isWholeStretch = substrate.domain(exit.domain).translates && substrate.domain(entry.domain).translates;
    return isWholeStretch ? intersectTags(tags, allowedTags([exit, entry])) : tags;
  }
}
