import type { TagSet } from '../../model/tags.ts';
import type { Interval } from '../lease.ts';
import { SortedList } from './sorted-list.ts';

interface TagHold extends Interval {
  readonly tag: number;
}

/** Which tags of one domain or port are held through time. */
export class TagLine {
  readonly #holds = new SortedList<TagHold>((a, b) => a.tag - b.tag || a.start - b.start || a.end - b.end);

  change({ start, end }: Interval, tag: number, sign: 1 | -1): void {
    if (sign > 0) this.#holds.add({ tag, start, end });
    else this.#holds.remove({ tag, start, end });
  }

  /** Every tag that is held at some moment of the window. */
  during({ start, end }: Interval): TagSet {
    const ranges: number[] = [];
    let high = -2;
    for (const hold of this.#holds.items) {
      if (hold.end <= start || hold.start >= end) continue;
      if (hold.tag > high + 1) ranges.push(hold.tag, hold.tag);
      else ranges[ranges.length - 1] = hold.tag;
      high = hold.tag;
    }
    return ranges;
  }
}
