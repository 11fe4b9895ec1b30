import type { TagSet } from '../../../model/tags.ts';
import type { IndexedPort } from '../../substrate.ts';

/** A part of a route that carries one tag, which may be any of `allowed`. */
export interface Stretch {
  readonly allowed: TagSet;
  readonly ports: readonly IndexedPort[];
  /** Where the tag is held. */
  readonly scopes: readonly number[];
}

export interface Route {
  readonly arcs: readonly number[];
  readonly cost: number;
  readonly stretches: readonly Stretch[];
  /** The ports on which it takes bandwidth. */
  readonly ports: readonly number[];
  /** Whether the first of those is a stitch port, by which the route enters. */
  readonly beginsAtPort: boolean;
}

/** A route's ports take turns: it leaves one switch by a port, and enters the next by another. */
export const leavesBy = ({ beginsAtPort }: Route, position: number): boolean => position % 2 === (beginsAtPort ? 1 : 0);
