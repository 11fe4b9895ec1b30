import { closeSync, mkdirSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { type Dialect, SqliteAdapter, SqliteDialect } from 'kysely';
import Database from 'libsql';

/** SQLite in the folder, or else in memory. A write waits `patience` milliseconds for another process's. */
export function sqlite(folder: string | undefined, patience: number): Dialect {
  const file = folder === undefined ? ':memory:' : join(folder, 'ledger.db');
  if (folder !== undefined) {
    // Boot scripts hold passwords.
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    closeSync(openSync(file, 'a', 0o600));
  }
  const database = new Database(file);
  database.exec(`PRAGMA busy_timeout = ${patience}; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL`);

  /** Kysely's own adapter takes no lock, as if only one process ever opened the file. */
  class LockingAdapter extends SqliteAdapter {
    override async acquireMigrationLock(): Promise<void> {
      database.exec('BEGIN IMMEDIATE');
    }

    override async releaseMigrationLock(): Promise<void> {
      if (database.inTransaction) database.exec('COMMIT');
    }
  }
  return Object.assign(new SqliteDialect({ database }), { createAdapter: () => new LockingAdapter() });
}
