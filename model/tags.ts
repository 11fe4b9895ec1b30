import { readCount } from './scalars.ts';

/**
 * A set of whole numbers (VLAN tags, LUNs) as sorted, inclusive ranges that do not touch: `[low, high, low, high]`.
 * Real sets have a few ranges, so this beats a 4,094-bit set, and it is plain data.
 */
export type TagSet = readonly number[];

export const NO_TAGS: TagSet = [];
export const ALL_TAGS: TagSet = [1, 4094];

export function tagRange(low: number, high: number = low): TagSet {
  return low <= high ? [low, high] : NO_TAGS;
}

export function rangesOf(tags: TagSet): [low: number, high: number][] {
  const ranges: [number, number][] = [];
  for (let i = 0; i < tags.length; i += 2) ranges.push([tags[i] as number, tags[i + 1] as number]);
  return ranges;
}

/** The set that ranges in any order cover. */
export function tagsOfRanges(ranges: Iterable<readonly [low: number, high: number]>): TagSet {
  const tags: number[] = [];
  for (const [low, high] of [...ranges].sort((a, b) => a[0] - b[0])) if (low <= high) append(tags, low, high);
  return tags;
}

function append(tags: number[], low: number, high: number): void {
  const last = tags.length - 1;
  if (last > 0 && low <= (tags[last] as number) + 1) tags[last] = Math.max(high, tags[last] as number);
  else tags.push(low, high);
}

/** Reads `100-199,300` or `any`. Undefined if the text is no list of ranges. */
export function parseTags(text: string): TagSet | undefined {
  if (text.trim().toLowerCase() === 'any') return ALL_TAGS;
  const ranges: [number, number][] = [];
  for (const part of text.split(',')) {
    if (part.trim() === '') continue;
    const bounds = part.split(/[-–]/, 3).map(readCount);
    const [low, high] = [bounds[0], bounds.at(-1)];
    if (bounds.length > 2 || low === undefined || high === undefined || low > high) return undefined;
    ranges.push([low, high]);
  }
  return tagsOfRanges(ranges);
}

export function formatTags(tags: TagSet): string {
  return rangesOf(tags)
    .map(([low, high]) => (low === high ? `${low}` : `${low}-${high}`))
    .join(',');
}

export function countTags(tags: TagSet): number {
  let count = 0;
  for (let i = 0; i < tags.length; i += 2) count += (tags[i + 1] as number) - (tags[i] as number) + 1;
  return count;
}

export function hasTag(tags: TagSet, tag: number): boolean {
  for (let i = 0; i < tags.length && (tags[i] as number) <= tag; i += 2) {
    if (tag <= (tags[i + 1] as number)) return true;
  }
  return false;
}

export function* eachTag(tags: TagSet): Generator<number> {
  for (const [low, high] of rangesOf(tags)) for (let tag = low; tag <= high; tag++) yield tag;
}

export function intersectTags(a: TagSet, b: TagSet): TagSet {
  if (a === b) return a;
  let common: number[] | undefined;
  for (let i = 0, j = 0; i < a.length && j < b.length; ) {
    const low = Math.max(a[i] as number, b[j] as number);
    const high = Math.min(a[i + 1] as number, b[j + 1] as number);
    if (low <= high) {
      if (common) common.push(low, high);
      else common = [low, high];
    }
    if (a[i + 1] === high) i += 2;
    else j += 2;
  }
  return common ?? NO_TAGS;
}

export function uniteTags(a: TagSet, b: TagSet): TagSet {
  if (a.length === 0 || b.length === 0) return a.length === 0 ? b : a;
  const all: number[] = [];
  for (let i = 0, j = 0; i < a.length || j < b.length; ) {
    if (j === b.length || (i < a.length && (a[i] as number) <= (b[j] as number))) {
      append(all, a[i++] as number, a[i++] as number);
    } else append(all, b[j++] as number, b[j++] as number);
  }
  return all;
}

export function subtractTags(from: TagSet, taken: TagSet): TagSet {
  if (from.length === 0 || taken.length === 0) return from;
  const rest: number[] = [];
  for (let i = 0, j = 0; i < from.length; i += 2) {
    let low = from[i] as number;
    const high = from[i + 1] as number;
    while (j < taken.length && (taken[j + 1] as number) < low) j += 2;
    for (let k = j; k < taken.length && (taken[k] as number) <= high; k += 2) {
      if (low < (taken[k] as number)) rest.push(low, (taken[k] as number) - 1);
      low = (taken[k + 1] as number) + 1;
    }
    if (low <= high) rest.push(low, high);
  }
  return rest;
}
