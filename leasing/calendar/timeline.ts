import { firstIndex } from '../../model/collections.ts';
import type { Interval } from '../lease.ts';

/** A block that grows past this many steps is cut in two. */
const MOST_STEPS = 64;

/** Steps that follow one another. A step is a moment at which the amount that is held changes. */
class Block {
  /** What all its steps add, and the most that they have added at any point. */
  sum = 0;
  peak = 0;

  constructor(
    readonly times: number[] = [],
    readonly changes: number[] = [],
  ) {
    this.summarize();
  }

  summarize(): void {
    let [sum, peak] = [0, -Infinity];
    for (const change of this.changes) {
      sum += change;
      if (sum > peak) peak = sum;
    }
    [this.sum, this.peak] = [sum, peak];
  }
}

/**
 * How much of one resource is held through time, in whole units. The steps are kept in order, in blocks. A change touches
 * one block, and a question reads only the summary of every block but the two in which its window begins and ends.
 */
export class Timeline {
  /** None is empty. */
  #blocks: Block[] = [];

  /** Adds a hold. A negative amount takes back one that was added. */
  change({ start, end }: Interval, amount: number): void {
    if (amount === 0) return;
    this.#step(start, amount);
    this.#step(end, -amount);
  }

  copy(): Timeline {
    const copy = new Timeline();
    copy.#blocks = this.#blocks.map(({ times, changes }) => new Block([...times], [...changes]));
    return copy;
  }

  /** The most that is held at one moment of the window. */
  peak({ start, end }: Interval): number {
    let [level, most] = [0, 0];
    for (const { times, changes, sum, peak } of this.#blocks) {
      const [first, last] = [times[0] as number, times[times.length - 1] as number];
      if (last <= start) most = level + sum;
      else if (first > start && last < end) most = Math.max(most, level + peak);
      else {
        for (let index = 0, held = level; index < times.length; index++) {
          const time = times[index] as number;
          if (time >= end && time > start) return most;
          held += changes[index] as number;
          if (time <= start || held > most) most = held;
        }
      }
      level += sum;
    }
    return most;
  }

  #step(time: number, change: number): void {
    const blocks = this.#blocks;
    const at = firstIndex(blocks.length - 1, (index) => (blocks[index + 1]?.times[0] as number) > time);
    const block = blocks[at] ?? new Block();
    const { times, changes } = block;
    const index = firstIndex(times.length, (index) => (times[index] as number) >= time);
    if (times[index] !== time) {
      times.splice(index, 0, time);
      changes.splice(index, 0, change);
    } else if (changes[index] === -change) {
      times.splice(index, 1);
      changes.splice(index, 1);
    } else changes[index] = (changes[index] as number) + change;

    blocks[at] = block;
    if (times.length === 0) blocks.splice(at, 1);
    if (times.length > MOST_STEPS)
      blocks.splice(at + 1, 0, new Block(times.splice(MOST_STEPS / 2), changes.splice(MOST_STEPS / 2)));
    block.summarize();
  }
}
