import { closeSync, mkdirSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { type Dialect, SqliteAdapter, SqliteDialect } from 'kysely';
import Database from 'libsql';

/** SQLite waits for a lock on the calling thread. So it waits only this long, and the ledger tries again later. */
const BLOCKING_MS = 2;

/** SQLite in the folder, or else in memory. Opening it waits `patience` milliseconds for another process's write. */
export function sqlite(folder: string | undefined, patience: number): { dialect: Dialect; takeLock(): void } {
  const file = folder === undefined ? ':memory:' : join(folder, 'ledger.db');
  if (folder !== undefined) {
    // Boot scripts hold passwords.
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    closeSync(openSync(file, 'a', 0o600));
  }
  const database = new Database(file);
  try {
    database.exec(`PRAGMA busy_timeout = ${patience}; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL`);
  } catch (error) {
    database.close();
    throw error;
  }

  /** Kysely's own adapter takes no lock, as if only one process ever opened the file. */
  class LockingAdapter extends SqliteAdapter {
    override async acquireMigrationLock(): Promise<void> {
      database.exec('BEGIN IMMEDIATE');
    }

    override async releaseMigrationLock(): Promise<void> {
      if (database.inTransaction) database.exec('COMMIT');
      database.exec(`PRAGMA busy_timeout = ${BLOCKING_MS}`);
    }
  }
  return {
    dialect: Object.assign(new SqliteDialect({ database }), { createAdapter: () => new LockingAdapter() }),
    // A prepared statement that finds the database busy stays open, and then no later transaction can commit.
    takeLock: () => database.exec('UPDATE head SET id = 1'),
  };
}

/** Holds a lock in the folder, which ends with the process. Gives what releases it, or nothing if another has it. */
export function holdFolder(folder: string): (() => void) | undefined {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const lock = new Database(join(folder, 'server.lock'));
  try {
    lock.exec('PRAGMA busy_timeout = 0; PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE');
    return () => lock.close();
  } catch (error) {
    if ((error as { code?: string }).code === 'SQLITE_BUSY') return undefined;
    throw error;
  }
}
