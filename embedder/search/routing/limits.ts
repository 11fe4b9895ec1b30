import { ALL_TAGS, type TagSet } from '../../../model/tags.ts';
import type { Holding } from '../backjump.ts';

/** A domain, or one port of it. */
export interface Place {
  readonly domain: number;
  readonly port?: number;
}

/** A route must pass one of these places. */
export type Stop = readonly Place[];

/**
 * A link's constraints, resolved against the substrate. No field is optional: on Node 20, a copy that gains a field has a
 * shape of its own, which slows every search that reads it.
 */
export interface Limits {
  /** What is booked both ways. */
  readonly bandwidth: number;
  /** What is booked along the route and against it, where the two differ. `bandwidth` is then the smaller. */
  readonly sends: readonly [forward: number, back: number] | undefined;
  readonly tags: TagSet;
  readonly portTags: ReadonlyMap<number, TagSet>;
  /** To be passed in any order, and in this order. */
  readonly vias: readonly Stop[];
  readonly route: readonly Stop[];
  /** The most wires between domains. */
  readonly maxWires: number;
  /** In nanoseconds. */
  readonly maxLatency: number;
  /** What each arc costs, if not the substrate's `arcCost`: at least 1, and infinite where it may not be used. */
  readonly costs: Float64Array | undefined;
  readonly bans: readonly Holding[];
  /** Undefined means any arc. */
  readonly mayCross: ((arc: number) => boolean) | undefined;
}

export const NO_LIMITS: Limits = {
  bandwidth: 0,
  sends: undefined,
  tags: ALL_TAGS,
  portTags: new Map(),
  vias: [],
  route: [],
  maxWires: Number.POSITIVE_INFINITY,
  maxLatency: Number.POSITIVE_INFINITY,
  costs: undefined,
  bans: [],
  mayCross: undefined,
};
