import type { Substrate } from '../substrate.ts';
import type { Advice } from './advice.ts';
import type { Assignment, DeadEnd } from './answer.ts';
import { Availability } from './availability.ts';
import type { Budget } from './budget.ts';
import { Placements } from './placing/placements.ts';
import { Survey } from './placing/survey.ts';
import type { Layout, Leg, PendingLink, Problem } from './problem.ts';
import { Distances } from './routing/distances.ts';
import type { Stretch } from './routing/route.ts';
import { TagAssignment } from './routing/tag-assignment.ts';

/** A domain that is cut off would otherwise be in every dead end that is kept. Chosen by hand. */
const DEAD_ENDS = { most: 12, perDomain: 3 };

/** The choices that one search has made so far, and what it has learnt. Nothing outside the search sees this. */
export class SearchState {
  readonly substrate: Substrate;
  readonly available: Availability;
  readonly placed: Placements;
  /** By the index of each link, the layout that it was given last. */
  readonly layouts: Layout[] = [];
  /** By the index of each link, the arcs that a draft found room on. Of equally short routes, these are tried first. */
  readonly drafted: number[][];
  /** Routes that were found to fit together. */
  readonly advice = new Map<PendingLink, Advice>();
  readonly tags: TagAssignment;
  readonly survey: Survey;
  /** The legs that have a route, in the order they got it. */
  readonly routed: Leg[] = [];
  /** For the stretches of those legs. */
  readonly legOf = new Map<Stretch, Leg>();
  /** For each domain, how often a route to it was not found. Later attempts avoid such domains. */
  readonly trouble = new Map<number, number>();
  /** For each link, how often one of its legs found no route in this attempt. */
  readonly failures = new Map<PendingLink, number>();
  /** For each scope, how often stretches had too few tags there. */
  readonly clashes = new Map<number, number>();
  deadEnds: DeadEnd[] = [];
  #furthest = -1;
  #distances: Distances | undefined;
  #untouched: Availability | undefined;

  constructor(
    readonly problem: Problem,
    readonly budget: Budget,
  ) {
    this.substrate = problem.substrate;
    this.available = new Availability(problem.substrate, problem.booked, problem.failed);
    this.placed = new Placements(problem, budget);
    this.drafted = problem.links.map(() => []);
    this.tags = new TagAssignment(budget);
    this.survey = new Survey(this.available, this.placed, budget);
  }

  /** Distances for use between two choices; the next caller overwrites them. */
  get scratchDistances(): Distances {
    this.#distances ??= new Distances(this.available, this.budget);
    return this.#distances;
  }

  /** What is free before any of this request's choices. */
  get untouched(): Availability {
    this.#untouched ??= new Availability(this.substrate, this.problem.booked, this.problem.failed);
    return this.#untouched;
  }

  /** A copy of the choices, once all are made. */
  assignment(): Assignment {
    const stretches = this.routed.flatMap(({ route }) => route!.stretches);
    return {
      outcome: 'assigned',
      placements: this.problem.units.map((unit) => [...this.placed.of(unit)]),
      hostings: this.placed.room.hostings(),
      layouts: this.layouts.map((layout) => ({ ...layout, legs: layout.legs.map((leg) => ({ ...leg })) })),
      tags: new Map(stretches.map((one) => [one, { tag: this.tags.tagOf(one), choices: this.tags.choicesFor(one) }])),
    };
  }

  forgetDeadEnds(): void {
    this.deadEnds = [];
    this.#furthest = -1;
  }

  noteDeadEnd(describe: () => DeadEnd, domains: readonly number[] = []): void {
    const progress = this.placed.count + this.routed.length;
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
