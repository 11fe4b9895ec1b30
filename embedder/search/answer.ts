import type { TagSet } from '../../model/tags.ts';
import type { IndexedPool } from '../substrate.ts';
import type { Hosting } from './packing/packing.ts';
import type { Shortfall } from './placing/room.ts';
import type { Layout, Leg, PendingLink, Placement, Unit } from './problem.ts';
import type { Stretch } from './routing/route.ts';
import type { Clash } from './routing/tag-assignment.ts';

/** A solution of a problem, in the problem's own terms. A plan is assembled from this and the problem alone. */
export interface Assignment {
  readonly outcome: 'assigned';
  /** By the index of each unit. */
  readonly placements: readonly (readonly Placement[])[];
  /** For each placement in a pool that is more than a sum: what each of its members gets there. */
  readonly hostings: ReadonlyMap<Placement, readonly Hosting[]>;
  /** By the index of each link. Every leg has its route. */
  readonly layouts: readonly Layout[];
  /** For each stretch of those routes. */
  readonly tags: ReadonlyMap<Stretch, ChosenTag>;
}

export interface ChosenTag {
  readonly tag: number;
  /** The tags that the stretch could have had. */
  readonly choices: TagSet;
}

/** Why there is no assignment. A refusal is explained from this and the problem alone. */
export interface Cause {
  readonly outcome: 'infeasible' | 'undecided';
  /** The first few dead ends of those that the search got furthest to. */
  readonly deadEnds: readonly DeadEnd[];
}

/** Where the search could not go on. */
export type DeadEnd =
  | { readonly kind: 'unit'; readonly unit: Unit; readonly shortfall: Shortfall | undefined }
  | { readonly kind: 'hosts'; readonly unit: Unit }
  | { readonly kind: 'link'; readonly link: PendingLink; readonly cause: 'no-branch' | 'protected' | 'limits' }
  | { readonly kind: 'apart'; readonly legs: readonly Leg[] }
  | { readonly kind: 'apart-links'; readonly links: readonly PendingLink[] }
  | { readonly kind: 'hub'; readonly hub: Hub }
  | { readonly kind: 'cut'; readonly bottleneck: Bottleneck }
  | {
      readonly kind: 'leg';
      readonly leg: Leg;
      readonly crowded: readonly Crowding[];
      readonly clash: Clash | undefined;
      /** The links that had a route by then. */
      readonly routed: ReadonlySet<PendingLink>;
    };

/** A port that the request's other links had filled. */
export interface Crowding {
  readonly port: number;
  readonly rivals: readonly Leg[];
}

/** What is counted across a cut: bandwidth, tags, or how many circuits of some size fit side by side. */
export type Gauge = 'bandwidth' | 'tags' | { readonly each: number };

/** A set of switches out of which the links need more than the wires can carry. It proves that no routing exists. */
export interface Bottleneck {
  readonly inside: readonly number[];
  /** Every arc that leaves the set. */
  readonly arcs: readonly number[];
  readonly links: readonly PendingLink[];
  readonly gauge: Gauge;
  readonly needed: number;
  readonly free: number;
}

/** The best that the busiest node of a request can do. */
export interface Hub {
  readonly unit: Unit;
  /** One for each neighbour. */
  readonly spokes: readonly PendingLink[];
  /** The pool from which the most neighbours can be reached: `inside` its site, and `outside`. */
  readonly pool: IndexedPool;
  readonly inside: number;
  readonly outside: number;
}
