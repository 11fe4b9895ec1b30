import { firstIndex } from '../../model/collections.ts';
import type { Interval } from '../lease.ts';

const MAX_ROUNDS = 100;

/**
 * The earliest start, from `from` on, of a window that `fits`. `ends` are the moments at which room is given back.
 * Whatever fits a window fits any part of it, so bisection skips all starts that share a crowded stretch.
 * In a calendar too ragged for `MAX_ROUNDS` the answer is the last end: sound, though perhaps not the earliest.
 */
export function earliestStart(
  ends: readonly number[],
  from: number,
  duration: number,
  fits: (window: Interval) => boolean,
): number | undefined {
  let start = from;
  for (let round = 1; !fits({ start, end: start + duration }); round++) {
    const end = start + duration;
    const first = firstIndex(ends.length, (index) => (ends[index] as number) > start);
    if (first === ends.length) return undefined;
    // What never fits is not worth a walk through the whole calendar.
    const last = ends.at(-1) as number;
    if (round === 3 && !fits({ start: last, end: last + duration })) return undefined;
    const inside = firstIndex(ends.length, (index) => (ends[index] as number) >= end) - first;
    const skipped = firstIndex(inside, (index) => fits({ start: ends[first + index] as number, end }));
    start = (round < MAX_ROUNDS ? ends[first + skipped] : undefined) ?? last;
  }
  return start;
}

/** The latest end, up to the window's, of a part of it that begins with it and `fits`. Its start if there is none. */
export function latestEnd({ start, end }: Interval, step: number, fits: (window: Interval) => boolean): number {
  const steps = Math.floor((end - start) / step);
  return start + step * firstIndex(steps, (index) => !fits({ start, end: start + step * (index + 1) }));
}
