import { ALL_TAGS, intersectTags, NO_TAGS, subtractTags, type TagSet, uniteTags } from '../../../model/tags.ts';
import type { Budget } from '../budget.ts';
import type { ArcFilter } from './field.ts';
import type { RouteQuery } from './query.ts';
import type { Trail } from './trail.ts';

/** With any of these tags on an arc, the goal can be `wires` away, past `pickers` more pickers on this stretch. */
interface Way {
  readonly arc: number;
  readonly tags: TagSet;
  readonly pickers: number;
  readonly wires: number;
}

/** What a site has passed back so far. Tags passed on behalf of two neighbours have reached all its arcs. */
interface Relay {
  readonly firstNeighbour: number;
  forFirst: TagSet;
  forAll: TagSet;
}

const STEPS_PER_SET = 4;

/**
 * A lower bound on the wires left to the goal that respects tags and producers. It drops only the rule that no domain
 * comes twice (bar turning straight back), which leaves a polynomial search that proves most dead ends dead.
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
    const { site, stitch } = query.to;
    const continues = stitch && !query.books.substrate.domain(site).translates;
    const tags = continues ? intersectTags(query.tagsAt(stitch.gate), stitch.tags ?? ALL_TAGS) : ALL_TAGS;
    this.#offerInto(site, -1, tags, 0, 0);
    for (const way of this.#queue) this.#extend(way);
  }

  /** `trail` has just crossed `arc`. */
  wiresAfter(arc: number, trail: Trail): number {
    const fits = (way: Way): boolean =>
      way.pickers + trail.pickers <= 1 && intersectTags(way.tags, trail.tags).length > 0;
    return this.#ways.get(arc)?.find(fits)?.wires ?? Number.POSITIVE_INFINITY;
  }

  #extend(way: Way): void {
    const { substrate } = this.query.books;
    const head = substrate.arcSite[way.arc]!;
    const tail = substrate.gate(substrate.arcExit[way.arc]).site;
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
    this.#offerInto(tail, head, tags, pickers, way.wires + 1);
  }

  #offerInto(site: number, exceptFrom: number, offered: TagSet, pickers: number, wires: number): void {
    const { firstArc, arcSite, arcReverse } = this.query.books.substrate;
    for (let outward = firstArc[site]!; outward < firstArc[site + 1]!; outward++) {
      const arc = arcReverse[outward]!;
      const known = this.#ways.get(arc) ?? [];
      this.budget.spend(STEPS_PER_SET + known.length);
      if (arcSite[outward] === exceptFrom || !this.isUsable(arc)) continue;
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
    const { substrate } = this.query.books;
    const exit = substrate.gate(substrate.arcExit[arc]);
    const entry = substrate.gate(substrate.arcEntry[arc]);
    const tags = intersectTags(this.query.tagsAt(exit), this.query.tagsAt(entry));
    const isWholeStretch = substrate.domain(exit.site).translates && substrate.domain(entry.site).translates;
    if (!isWholeStretch || exit.binds || entry.binds) return tags;
    return intersectTags(tags, intersectTags(exit.inner, entry.inner));
  }
}
