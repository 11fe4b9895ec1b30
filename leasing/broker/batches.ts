import { setImmediate } from 'node:timers/promises';
import { quickThenLong, type Search, Undecided } from '../searcher.ts';
import type { Slice } from '../slice.ts';
import type { Draft } from './draft.ts';
import type { Journal } from './journal.ts';

/** How long one batch may keep the thread and the ledger's lock. */
const BATCH_MS = 25;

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
  for (let next = 0; next < slices.length; await setImmediate()) {
    const batch = await quickThenLong(journal.options.searcher, (search) =>
      journal.write((draft) => {
        const decided = new Map<string, T>();
        const deadline = performance.now() + BATCH_MS;
        let end = next;
        for (; end < slices.length && (end === next || performance.now() < deadline); end++) {
          const slice = draft.view.schedule.get(slices[end]?.id ?? '');
          try {
            if (slice) decided.set(slice.id, decide(draft, slice, search));
          } catch (error) {
            // A long search abandons its write, so the slice that needs one heads the next batch.
            if (end === next || !(error instanceof Undecided)) throw error;
            break;
          }
        }
        return { decided, end };
      }),
    );
    for (const [id, result] of batch.decided) results.set(id, result);
    next = batch.end;
  }
  return results;
}
