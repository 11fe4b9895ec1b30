import type { Substrate } from '../substrate.ts';
import { Books } from './books.ts';
import type { Budget } from './budget.ts';
import type { Shortfall } from './placing/parts.ts';
import { Survey } from './placing/survey.ts';
import type { Leg, Net, Problem, Unit } from './problem.ts';
import { Field } from './routing/field.ts';
import { type Clash, TagBook } from './routing/tag-book.ts';
import type { Stretch } from './routing/trail.ts';

/** A gate that the request's other links had filled. */
export interface Crowding {
  readonly gate: number;
  readonly rivals: readonly Leg[];
}

/** Where the search could not go on. */
export type DeadEnd =
  | { readonly kind: 'unit'; readonly unit: Unit; readonly shortfall: Shortfall | undefined }
  | { readonly kind: 'net'; readonly net: Net }
  | {
      readonly kind: 'leg';
      readonly leg: Leg;
      readonly crowded: readonly Crowding[];
      readonly clash: Clash | undefined;
      /** The links that had a route by then. */
      readonly routed: ReadonlySet<Net>;
    };

/** A site that is cut off would otherwise be in every dead end that is kept. */
const DEAD_ENDS = { most: 12, perSite: 3 };

/** What all decisions of one search share. */
export class SearchState {
  readonly substrate: Substrate;
  readonly tags: TagBook;
  readonly survey: Survey;
  /** The legs that have a route, in the order they got it. */
  readonly routed: Leg[] = [];
  readonly legOf = new WeakMap<Stretch, Leg>();
  /** For each site, how often a route to it was not found. Later attempts avoid such sites. */
  readonly trouble = new Map<number, number>();
  placedParts = 0;
  /** The first few dead ends that the search got furthest to, which best explain a refusal. */
  deadEnds: DeadEnd[] = [];
  #furthest = -1;
  #field: Field | undefined;
  #untouched: Books | undefined;

  constructor(
    readonly problem: Problem,
    readonly books: Books,
    readonly budget: Budget,
  ) {
    this.substrate = books.substrate;
    this.tags = new TagBook(budget);
    this.survey = new Survey(books, budget);
  }

  /** A field for use between two choices; the next caller overwrites it. */
  get scratchField(): Field {
    this.#field ??= new Field(this.books, this.budget);
    return this.#field;
  }

  /** What is free before any of this request's choices. */
  get untouchedBooks(): Books {
    this.#untouched ??= new Books(this.substrate, this.books.booked, this.books.failed);
    return this.#untouched;
  }

  noteDeadEnd(describe: () => DeadEnd, sites: readonly number[] = []): void {
    const progress = this.placedParts + this.routed.length;
    if (progress < this.#furthest) return;
    if (progress > this.#furthest) this.deadEnds = [];
    this.#furthest = progress;
    const isWellKnown = (site: number): boolean =>
      this.deadEnds.filter((end) => end.kind === 'leg' && (end.leg.from.site === site || end.leg.to.site === site))
        .length >= DEAD_ENDS.perSite;
    if (this.deadEnds.length < DEAD_ENDS.most && !sites.some(isWellKnown)) this.deadEnds.push(describe());
  }
}
