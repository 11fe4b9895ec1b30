import { existsSync } from 'node:fs';
import type { Ledger } from '../../leasing/ledger/ledger.ts';
import type { LedgerLocation } from '../../leasing/ledger/open.ts';
import { UsageError } from './io.ts';
import { DEFAULT_DATA } from './options.ts';

/** Opens the ledger that `--data` or `--database` names, or else the default one. Only a command that `creates` makes a new folder. */
export async function openNamedLedger(location: LedgerLocation, { creates }: { creates: boolean }): Promise<Ledger> {
  const { database } = location;
  const data = database === undefined ? (location.data ?? DEFAULT_DATA) : undefined;
  if (data !== undefined && !creates && !existsSync(data))
    throw new UsageError(`${data}: no such folder; say which ledger, with --data or --database`);
  const { openLedger } = await import('../../leasing/ledger/open.ts');
  return openLedger({ data, database });
}

/**
 * Takes the default folder for one server, until the function that it returns is called. Two servers that were merely
 * started in one place would otherwise share a ledger, and the second one's `--ads` would replace the first one's.
 */
export async function holdDefaultFolder(): Promise<() => void> {
  const release = (await import('../../leasing/ledger/sqlite.ts')).holdFolder(DEFAULT_DATA);
  if (release) return release;
  const advice = `Give this one its own --data, or --in-memory. To share that ledger, give --data ${DEFAULT_DATA}`;
  throw new UsageError(`another server keeps its ledger in ${DEFAULT_DATA}. ${advice}`);
}
