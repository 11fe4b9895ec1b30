import { Kysely, Migrator } from 'kysely';
import { Ledger } from './ledger.ts';
import { guarded, LedgerError, PATIENCE, patiently } from './ledger-error.ts';
import { LAST_TABLE_CHANGE, MIGRATIONS, type Tables } from './tables.ts';

/** A folder for SQLite, or a PostgreSQL URL. With neither, the ledger lasts only as long as the process. */
export interface LedgerLocation {
  readonly data?: string;
  readonly database?: string;
}

/** Opens the ledger, creating it or bringing its tables up to date. */
export function openLedger({ data, database }: LedgerLocation = {}): Promise<Ledger> {
  const place = database === undefined ? (data ?? 'memory') : 'PostgreSQL';
  const open = async (): Promise<Ledger> => {
    const { dialect, takeLock } =
      database === undefined
        ? (await import('./sqlite.ts')).sqlite(data, PATIENCE)
        : { dialect: await (await import('./postgres.ts')).postgres(database, PATIENCE), takeLock: undefined };
    const db = new Kysely<Tables>({ dialect });
    try {
      await migrate(db);
    } catch (error) {
      await db.destroy();
      throw error;
    }
    return new Ledger(db, (data ?? database) !== undefined, takeLock);
  };
  // When two processes create one file, SQLite refuses one of them at once, however long it was told to wait.
  return patiently(() => guarded(open, `Cannot open the ledger in ${place}`));
}

async function migrate(db: Kysely<Tables>): Promise<void> {
  const migrator = new Migrator({ db, provider: { getMigrations: async () => MIGRATIONS } });
  // No migration has a `down`, so a ledger that is further on stays there.
  const { error } = await migrator.migrateTo(LAST_TABLE_CHANGE);
  if (error instanceof Error && error.message.includes('previously executed migration')) {
    throw new LedgerError('The ledger was written by a newer Selvedge. Upgrade this one.', { cause: error });
  }
  if (error) throw error;
}
