import { Load } from '../../embedder/load.ts';
import type { Embedding, Refusal } from '../../model/plan.ts';
import { type Denial, isDenial } from '../denial.ts';
import type { Unsettled } from '../scheduler/placement.ts';
import type { Journal } from './journal.ts';

/** How often a long search is repeated because others took what it found. */
const MAX_SEARCHES = 3;

/** What a long search found. It is void if the advertisements have changed since it began. */
export type Searched = () => Embedding | undefined;

const isUnsettled = (result: unknown): result is Unsettled => isDenial(result) && 'search' in result;

/** Tries with the quick budget, and where that settles nothing, again with the answer of a search made outside the lock. */
export async function withLongSearch<T>(
  journal: Journal,
  attempt: (searched: Searched) => Promise<T | Unsettled>,
  ownSlice?: string,
): Promise<T | (Refusal & Denial)> {
  const { options, view } = journal;
  let result = await attempt(() => undefined);
  for (let searches = 0; isUnsettled(result); searches++) {
    const { search, ...refusal } = result;
    if (searches === MAX_SEARCHES) return refusal;
    const { request, window, keep, failed } = search;
    const snapshot = () => new Load(window ? view.schedule.calendar.claimsDuring(window) : []);
    const own = ownSlice === undefined ? undefined : view.schedule.get(ownSlice);
    const booked = own ? view.schedule.without(own, snapshot) : snapshot();
    const substrate = options.substrate();
    const embedding = await options.search(substrate, request, { booked, keep, failed });
    result = await attempt(() => (options.substrate() === substrate ? embedding : undefined));
  }
  return result;
}
