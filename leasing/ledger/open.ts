import { closeSync, mkdirSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { type Dialect, Kysely, Migrator, PostgresDialect, SqliteDialect } from 'kysely';
import { Ledger } from './ledger.ts';
import { guarded, LedgerError } from './ledger-error.ts';
import { MIGRATIONS, type Tables } from './tables.ts';

/** A folder for SQLite, or a PostgreSQL URL. With neither, the ledger lasts only as long as the process. */
export interface LedgerLocation {
  readonly data?: string;
  readonly database?: string;
}

/** How long a write waits for another process's, and how long a stalled server may keep the others waiting. */
const PATIENCE = 30_000;

/** Opens the ledger, creating it or bringing its tables up to date. */
export function openLedger({ data, database }: LedgerLocation = {}): Promise<Ledger> {
  const place = database === undefined ? (data ?? 'memory') : 'PostgreSQL';
  return guarded(async () => {
    const db = new Kysely<Tables>({ dialect: await (database === undefined ? sqlite(data) : postgres(database)) });
    try {
      await migrate(db);
    } catch (error) {
      await db.destroy();
      throw error;
    }
    return new Ledger(db);
  }, `Cannot open the ledger in ${place}`);
}

async function sqlite(folder?: string): Promise<Dialect> {
  const { default: Database } = await import('libsql');
  const file = folder === undefined ? ':memory:' : join(folder, 'ledger.db');
  if (folder !== undefined) {
    // Boot scripts hold passwords.
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    closeSync(openSync(file, 'a', 0o600));
  }
  const database = new Database(file);
  database.exec(`PRAGMA busy_timeout = ${PATIENCE}; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL`);
  return new SqliteDialect({ database });
}

async function postgres(connectionString: string): Promise<Dialect> {
  if (!/^postgres(ql)?:\/\//.test(connectionString)) throw new Error('the URL must begin with postgres://');
  const { default: pg } = await import('pg');
  const types = new pg.TypeOverrides();
  types.setTypeParser(pg.types.builtins.INT8, Number);
  const pool = new pg.Pool({
    connectionString,
    types,
    keepAlive: true,
    keepAliveInitialDelayMillis: PATIENCE,
    connectionTimeoutMillis: PATIENCE,
    idle_in_transaction_session_timeout: PATIENCE,
  });
  // A lost connection fails the query that is using it, and the pool opens another. Unheard, it would end the process.
  const ignore = () => {};
  pool.on('error', ignore).on('connect', (client) => client.on('error', ignore));
  return new PostgresDialect({ pool });
}

async function migrate(db: Kysely<Tables>): Promise<void> {
  const { error } = await new Migrator({ db, provider: { getMigrations: async () => MIGRATIONS } }).migrateToLatest();
  if (error instanceof Error && error.message.includes('previously executed migration')) {
    throw new LedgerError('The ledger was written by a newer Selvedge. Upgrade this one.', { cause: error });
  }
  if (error) throw error;
}
