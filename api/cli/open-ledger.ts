import { existsSync } from 'node:fs';
import type { Ledger } from '../../leasing/ledger/ledger.ts';
import type { LedgerLocation } from '../../leasing/ledger/open.ts';
import { UsageError } from './io.ts';

/** Opens the ledger that `--data` or `--database` names. Only a command that `creates` makes a new folder. */
export async function openNamedLedger(location: LedgerLocation, { creates }: { creates: boolean }): Promise<Ledger> {
  const { data, database } = location;
  if (data === undefined && database === undefined) throw new UsageError('say which ledger, with --data or --database');
  if (data !== undefined && !creates && !existsSync(data)) throw new UsageError(`${data}: no such folder`);
  const { openLedger } = await import('../../leasing/ledger/open.ts');
  return openLedger(location);
}
