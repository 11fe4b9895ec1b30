import type { Substrate } from '../substrate.ts';
import { Availability } from './availability.ts';
import type { Budget } from './budget.ts';
import type { Shortfall } from './placing/room.ts';
import { Survey } from './placing/survey.ts';
import type { Leg, PendingLink, Problem, Unit } from './problem.ts';
import { Distances } from './routing/distances.ts';
import type { Stretch } from './routing/prefix.ts';
import { type Clash, TagAssignment } from './routing/tag-assignment.ts';

/** A port that the request's other links had filled. */
export interface Crowding {
  readonly port: number;
  readonly rivals: readonly Leg[];
}

/** Where the search could not go on. */
export type DeadEnd =
  | { readonly kind: 'unit'; readonly unit: Unit; readonly shortfall: Shortfall | undefined }
  | { readonly kind: 'link'; readonly link: PendingLink }
  | {
      readonly kind: 'leg';
      readonly leg: Leg;
      readonly crowded: readonly Crowding[];
      readonly clash: Clash | undefined;
      /** The links that had a route by then. */
      readonly routed: ReadonlySet<PendingLink>;
    };

/** A domain that is cut off would otherwise be in every dead end that is kept. */
const DEAD_ENDS = { most: 12, perDomain: 3 };

/** What all decisions of one search share. */
export class SearchState {
  readonly substrate: Substrate;
  readonly tags: TagAssignment;
  readonly survey: Survey;
  /** The legs that have a route, in the order they got it. */
  readonly routed: Leg[] = [];
  readonly legOf = new WeakMap<Stretch, Leg>();
  /** For each domain, how often a route to it was not found. Later attempts avoid such domains. */
  readonly trouble = new Map<number, number>();
  placedPlacements = 0;
  /** The first few dead ends that the search got furthest to, which best explain a refusal. */
  deadEnds: DeadEnd[] = [];
  #furthest = -1;
  #distances: Distances | undefined;
  #untouched: Availability | undefined;

  constructor(
    readonly problem: Problem,
    readonly available: Availability,
    readonly budget: Budget,
  ) {
    this.substrate = available.substrate;
    this.tags = new TagAssignment(budget);
    this.survey = new Survey(available, budget);
  }

  /** Distances for use between two choices; the next caller overwrites them. */
  get scratchDistances(): Distances {
    this.#distances ??= new Distances(this.available, this.budget);
    return this.#distances;
  }

  /** What is free before any of this request's choices. */
  get untouched(): Availability {
    this.#untouched ??= new Availability(this.substrate, this.available.booked, this.available.failed);
    return this.#untouched;
  }

  noteDeadEnd(describe: () => DeadEnd, domains: readonly number[] = []): void {
    const progress = this.placedPlacements + this.routed.length;
    if (progress < this.#furthest) return;
    if (progress > this.#furthest) this.deadEnds = [];
    this.#furthest = progress;
    const isWellKnown = (domain: number): boolean =>
      this.deadEnds.filter(
        (end) => end.kind === 'leg' && (end.leg.from.domain === domain || end.leg.to.domain === domain),
      ).length >= DEAD_ENDS.perDomain;
    if (this.deadEnds.length < DEAD_ENDS.most && !domains.some(isWellKnown)) this.deadEnds.push(describe());
  }
}
