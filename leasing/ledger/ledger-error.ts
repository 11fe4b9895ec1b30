import { setTimeout } from 'node:timers/promises';

/** The ledger cannot be opened, read or written. A write that ends in this may or may not have been committed. */
export class LedgerError extends Error {
  override readonly name = 'LedgerError';
}

/** Runs database work, so that whatever the driver throws is a `LedgerError`. */
export async function guarded<T>(work: () => Promise<T>, problem = 'The ledger is unavailable'): Promise<T> {
  try {
    return await work();
  } catch (cause) {
    if (cause instanceof LedgerError) throw cause;
    const { message, code } = cause as Error & { code?: string };
    throw new LedgerError(`${problem}: ${message || code}`, { cause });
  }
}

/** How long a write waits for another process's, and how long a stalled server may keep the others waiting. */
export const PATIENCE = 30_000;
const LONGEST_PAUSE = 50;

/** Repeats a write for as long as another process holds SQLite's lock. The thread is free between tries. */
export async function patiently<T>(write: () => Promise<T>, patience = PATIENCE): Promise<T> {
  const deadline = Date.now() + patience;
  for (let pause = 1; ; pause = Math.min(2 * pause, LONGEST_PAUSE)) {
    try {
      return await write();
    } catch (error) {
      const isBusy = error instanceof LedgerError && /^SQLITE_BUSY/.test((error.cause as { code: string })?.code);
      if (!isBusy || Date.now() > deadline) throw error;
      await setTimeout(pause);
    }
  }
}
