import { firstIndex } from '../../model/collections.ts';
import type { Interval } from '../lease.ts';

const MAX_ROUNDS = 100;

/**
 * Finds the earliest start, from `from` on, of a window that fits. It yields each window that it wants to know about,
 * and is told whether that fits. `ends` are the moments at which room is given back, so only they can be such a start.
 *
 * Whatever fits a window fits any part of it. So bisection skips all the starts that share one crowded stretch. In a
 * calendar too ragged for `MAX_ROUNDS`, the answer is the last end, which is right but may not be the earliest.
 */
export function* searchEarliest(
  ends: readonly number[],
  from: number,
  duration: number,
): Generator<Interval, number | undefined, boolean> {
  let start = from;
  for (let round = 1; !(yield { start, end: start + duration }); round++) {
    const end = start + duration;
    let low = firstIndex(ends.length, (index) => (ends[index] as number) > start);
    if (low === ends.length) return undefined;
    // What never fits is not worth a walk through the whole calendar.
    const last = ends.at(-1) as number;
    if (round === 3 && !(yield { start: last, end: last + duration })) return undefined;
    for (let high = firstIndex(ends.length, (index) => (ends[index] as number) >= end); low < high; ) {
      const middle = (low + high) >>> 1;
      if (yield { start: ends[middle] as number, end }) high = middle;
      else low = middle + 1;
    }
    start = (round < MAX_ROUNDS ? ends[low] : undefined) ?? last;
  }
  return start;
}

export function earliestStart(
  ends: readonly number[],
  from: number,
  duration: number,
  fits: (window: Interval) => boolean,
): number | undefined {
  const search = searchEarliest(ends, from, duration);
  let step = search.next();
  while (!step.done) step = search.next(fits(step.value));
  return step.value;
}

/** The latest end, up to the window's, of a part of it that begins with it and `fits`. Its start if there is none. */
export function latestEnd({ start, end }: Interval, step: number, fits: (window: Interval) => boolean): number {
  const steps = Math.floor((end - start) / step);
  return start + step * firstIndex(steps, (index) => !fits({ start, end: start + step * (index + 1) }));
}
