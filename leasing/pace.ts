import { setImmediate as nextTurn } from 'node:timers/promises';

/** How long a piece of long work keeps the event loop, in milliseconds. It decides when work is done, and never what. */
const SHARE = 15;

/** A function that tells whether the work which starts now has had its share of time. */
export function shareOfTime(): () => boolean {
  const until = performance.now() + SHARE;
  return () => performance.now() > until;
}

/**
 * A function to await between pieces of work, which now and then lets other callers in. Awaiting the ledger does not do
 * that, since SQLite answers without going back to the event loop.
 */
export function pacer(): () => Promise<void> {
  let isUp = shareOfTime();
  return async () => {
    if (!isUp()) return;
    await nextTurn();
    isUp = shareOfTime();
  };
}
