import { ALL_TAGS, type TagSet } from '../../../model/tags.ts';
import type { Substrate } from '../../substrate.ts';
import type { RoutePrefix } from './prefix.ts';
import type { Stage } from './stages.ts';

/** A way from a route's first end that keeps every rule, except that it may have passed a switch or a domain twice. */
export interface Walk {
  readonly before: Walk | undefined;
  /** Its last arc, or -1 at the start. */
  readonly arc: number;
  /** The switch that it has reached. */
  readonly at: number;
  readonly length: number;
  readonly cost: number;
  /** The wires between domains, and the nanoseconds. Each is counted only if the link limits it. */
  readonly wires: number;
  readonly latency: number;
  readonly stage: Stage;
  /** The tag on its last arc is in this range. */
  readonly low: number;
  readonly high: number;
  /** Orders the walks that go on from `before`. It is worked out only if there is a tie to break. */
  price: number | undefined;
  /** Never more than the cost of a route that begins with this walk. */
  estimate: number;
  /** These two are filled in when the search takes the walk up. Most walks never are. */
  prefix: RoutePrefix | undefined;
  guarded: Bits;
}

/** A set of small numbers, thirty to a word so that each word is a small integer. */
export type Bits = readonly number[];

export const NO_BITS: Bits = [];

export const hasBit = (bits: Bits, bit: number): boolean => ((bits[Math.floor(bit / 30)] ?? 0) & (1 << (bit % 30))) > 0;

export function withBit(bits: Bits, bit: number): Bits {
  const more = [...bits];
  const word = Math.floor(bit / 30);
  while (more.length <= word) more.push(0);
  more[word]! |= 1 << (bit % 30);
  return more;
}

export function isSubset(some: Bits, all: Bits): boolean {
  if (some.length > all.length) return false;
  for (let word = 0; word < some.length; word++) if (some[word]! & ~all[word]!) return false;
  return true;
}

/** The tags on which a walk that has been taken up could leave its switch. */
export const onwardTags = (substrate: Substrate, { at, prefix }: Walk): TagSet =>
  substrate.switch(at).translates ? ALL_TAGS : prefix!.tags;

/** The walk and each of its beginnings, from the start. */
export function stepsOf(walk: Walk): Walk[] {
  const steps: Walk[] = [];
  for (let step: Walk | undefined = walk; step; step = step.before) steps.push(step);
  return steps.reverse();
}

/** The lowest estimate first. Of equals, the one that took the arc of the lower price where the two parted. */
export function byPromise(a: Walk, b: Walk, priceOf: (walk: Walk) => number): number {
  if (a.estimate !== b.estimate) return a.estimate - b.estimate;
  let [left, right] = [a, b];
  while (left.length > right.length) left = left.before!;
  while (right.length > left.length) right = right.before!;
  while (left.before !== right.before) {
    left = left.before!;
    right = right.before!;
  }
  left.price ??= priceOf(left);
  right.price ??= priceOf(right);
  return left.price - right.price || left.arc - right.arc;
}
