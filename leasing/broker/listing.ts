import { pacer } from '../pace.ts';
import { outlineOf, type SliceOutline } from '../slice.ts';
import type { LeaseState } from '../states.ts';
import { findSlice } from './change-slice.ts';
import type { Journal } from './journal.ts';

export interface SliceFilter {
  readonly owner?: string;
  readonly state?: LeaseState;
  /** Only those that are unfinished, or not yet torn down. */
  readonly live?: true;
  /** The `next` of the page before. */
  readonly after?: number;
  readonly limit: number;
}

export interface SlicePage {
  readonly slices: readonly SliceOutline[];
  readonly next?: number;
}

/** A live slice is in memory, and a finished one has an outline. Only those of an earlier release are read whole. */
export async function listSlices(journal: Journal, { owner, limit, ...filter }: SliceFilter): Promise<SlicePage> {
  const ids = await journal.reader.keys('slice', { ...filter, scope: owner, limit: limit + 1 });
  const shown = ids.slice(0, limit);
  const stored = new Map((await journal.reader.outlines(shown)).map((outline) => [outline.id, outline]));
  const slices: SliceOutline[] = [];
  const pace = pacer();
  for (const id of shown) {
    const slice = stored.has(id) ? undefined : await findSlice(journal, journal.reader, id);
    const outline = slice ? outlineOf(slice) : stored.get(id);
    if (outline) slices.push(outline);
    await pace();
  }
  return ids.length > limit ? { slices, next: slices.at(-1)?.position } : { slices };
}
