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
