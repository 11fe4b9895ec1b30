import { type Booked, type Claim, DIRECTIONS, isDirection, type Measure } from '../../embedder/load.ts';
import { fromBaseUnits, toBaseUnits } from '../../model/amounts.ts';
import { eachTag, NO_TAGS, type TagSet } from '../../model/tags.ts';
import type { Interval } from '../lease.ts';
import { SortedList } from './sorted-list.ts';
import { TagLine } from './tag-line.ts';
import { Timeline } from './timeline.ts';

type Timelines = Partial<Record<Measure, Timeline>>;

/** Claims through time, indexed by resource, so that a question costs nothing for what it does not touch. */
export class Calendar {
  readonly #amounts = new Map<string, Timelines>();
  readonly #tags = new Map<string, TagLine>();
  readonly #allCores = new Timeline();
  readonly #ends = new SortedList<number>((a, b) => a - b);

  /** The moments at which something is given back, in order. */
  get ends(): readonly number[] {
    return this.#ends.items;
  }

  hold(interval: Interval, claims: readonly Claim[]): void {
    this.#ends.add(interval.end);
    this.#changeAll(interval, claims, 1);
  }

  /** Takes back exactly what `hold` was given. */
  release(interval: Interval, claims: readonly Claim[]): void {
    this.#ends.remove(interval.end);
    this.#changeAll(interval, claims, -1);
  }

  /** Answers a question as if the claims were held too. */
  supposing<T>(interval: Interval, claims: readonly Claim[], ask: () => T): T {
    this.hold(interval, claims);
    try {
      return ask();
    } finally {
      this.release(interval, claims);
    }
  }

  /** A lazy view, valid until the calendar next changes. */
  during(window: Interval): Booked {
    const tags = new Map<string, TagSet>();
    return {
      amount: (measure, on) => peakOf(this.#amounts.get(on), measure, window),
      tags: (on) => {
        const held = tags.get(on) ?? this.#tags.get(on)?.during(window) ?? NO_TAGS;
        tags.set(on, held);
        return held;
      },
    };
  }

  /** The most cores that are held at one moment, over all pools. */
  coresDuring(window: Interval): number {
    return fromBaseUnits('cores', this.#allCores.peak(window));
  }

  /** All that is held in the window, each amount at its peak. */
  *claimsDuring(window: Interval): Generator<Claim> {
    for (const [on, timelines] of this.#amounts) {
      for (const measure of Object.keys(timelines) as Measure[]) {
        const amount = peakOf(timelines, measure, window);
        if (amount > 0) yield { measure, on, amount };
      }
    }
    for (const [on, line] of this.#tags) {
      for (const tag of eachTag(line.during(window))) yield { measure: 'tag', on, tag };
    }
  }

  #changeAll(interval: Interval, claims: readonly Claim[], sign: 1 | -1): void {
    let cores = 0;
    for (const claim of claims) {
      this.#change(interval, claim, sign);
      if (claim.measure === 'cores' && !claim.isOnHost) cores += toBaseUnits('cores', claim.amount);
    }
    if (cores > 0) this.#allCores.change(interval, sign * cores);
  }

  #change(interval: Interval, claim: Claim, sign: 1 | -1): void {
    if (claim.measure === 'tag') {
      const line = this.#tags.get(claim.on) ?? new TagLine();
      this.#tags.set(claim.on, line);
      line.change(interval, claim.tag, sign);
      return;
    }
    const { measure, on } = claim;
    const amount = sign * toBaseUnits(measure, claim.amount);
    const timelines = this.#amounts.get(on) ?? {};
    this.#amounts.set(on, timelines);
    timelines[measure] ??= (isDirection(measure) && timelines.bandwidth?.copy()) || new Timeline();
    timelines[measure].change(interval, amount);
    if (measure === 'bandwidth') for (const direction of DIRECTIONS) timelines[direction]?.change(interval, amount);
  }
}

/**
 * The timeline of one direction of a port also has what is held in both, since the two may peak at different times.
 * Its amount is what it adds to the peak of `bandwidth`, so that the two add up to the true peak of that direction.
 */
function peakOf(timelines: Timelines | undefined, measure: Measure, window: Interval): number {
  const timeline = timelines?.[measure];
  if (!timeline) return 0;
  const both = isDirection(measure) ? (timelines.bandwidth?.peak(window) ?? 0) : 0;
  return fromBaseUnits(measure, timeline.peak(window) - both);
}
