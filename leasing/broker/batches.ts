import { shareOfTime } from '../pace.ts';
import { quickThenLong, type Search, Undecided } from '../searcher.ts';
import type { Slice } from '../slice.ts';
import type { Draft } from './draft.ts';
import type { Journal } from './journal.ts';

/**
 * Decides on many slices in order, several to a write, and lets other callers in between writes. Each slice is passed
 * as it stands then, and left out if it is no longer live. `decide` must do its searching before it changes anything.
 */
export async function inBatches<T>(
  journal: Journal,
  slices: readonly Pick<Slice, 'id'>[],
  decide: (draft: Draft, slice: Slice, search: Search) => T,
): Promise<Map<string, T>> {
  const results = new Map<string, T>();
  for (let next = 0; next < slices.length; ) {
    const batch = await quickThenLong(journal.options.searcher, (search) =>
      journal.write((draft) => {
        const decided = new Map<string, T>();
        const isTimeUp = shareOfTime();
        let end = next;
        for (; end < slices.length && (end === next || !isTimeUp()); end++) {
          const slice = draft.view.schedule.get(slices[end]?.id ?? '');
          try {
            if (slice) decided.set(slice.id, decide(draft, slice, search));
          } catch (error) {
            // A long search abandons its write, so the slice that needs one heads the next batch.
            if (end === next || !(error instanceof Undecided)) throw error;
            break;
          }
        }
        // The queue waits for the last batch, so that a waiting lease cannot take what a later slice needs.
        draft.scheduler.queueMayMove = end === slices.length;
        return { decided, end };
      }),
    );
    for (const [id, result] of batch.decided) results.set(id, result);
    next = batch.end;
  }
  return results;
}
