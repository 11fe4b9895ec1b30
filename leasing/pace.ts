import { setImmediate as nextTurn } from 'node:timers/promises';

/** How long a piece of long work keeps the event loop, in milliseconds. It decides when work is done, and never what. */
const SHARE = 15;

/** For work that changes nothing, and so can wait. Another call needs several turns, and waits this long for each. */
export const SMALL_SHARE = 2;

/** A function that tells whether the work which starts now has had its share of time. */
export function shareOfTime(share = SHARE): () => boolean {
  const until = performance.now() + share;
  return () => performance.now() > until;
}

/** Await it between pieces of work. It now and then lets other callers in, and throws once nobody wants the answer. */
export type Pace = () => Promise<void>;

/** Awaiting the ledger lets nobody in, since SQLite answers without going back to the event loop. */
export function pacer(share = SHARE, signal?: AbortSignal): Pace {
  let isUp = shareOfTime(share);
  return async () => {
    if (!isUp()) return;
    await nextTurn();
    signal?.throwIfAborted();
    isUp = shareOfTime(share);
  };
}
