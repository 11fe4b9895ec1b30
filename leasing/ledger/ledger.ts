import type { Kysely } from 'kysely';
import type { Records } from '../records.ts';
import { ROWS_AT_ONCE } from './batches.ts';
import { guarded, LedgerError } from './ledger-error.ts';
import { type Entry, Reader, toColumn } from './reader.ts';
import { type EventRow, FORMAT_MARK, LAST_TABLE_CHANGE, type RecordRow, type Tables } from './tables.ts';

const KEYED_BY_SLICE: (keyof Records)[] = ['outline', 'claim', 'intent', 'changes', 'nsi-connection'];
const LISTED_BY_SLICE: (keyof Records)[] = ['step', 'receipt', 'failed-node', 'nsi-call', 'nsi-report', 'nsi-callback'];

const CHANGING = ['version', 'live', 'scope', 'state', 'position', 'body'] as const;
/** For how long a failed write makes probes fail too. */
const FAILURE_MEMORY = 10_000;

/** The ledger while this process holds its lock. */
export class Writer extends Reader {
  /** The version that the head moves to; undefined while there is nothing to commit. */
  written?: number;

  constructor(
    db: Kysely<Tables>,
    readonly lockedAt: number,
  ) {
    super(db);
  }

  /** Events must be numbered on from `lockedAt`. Returns the new version. */
  async write(entries: readonly Entry[], events: readonly EventRow[]): Promise<number> {
    const version = this.lockedAt + Math.max(1, events.length);
    const records = entries.map(({ kind, key, value, live, scope, state, position }) => ({
      kind,
      key: toColumn(key),
      version,
      live: Number(live),
      scope: scope === undefined ? null : toColumn(scope),
      state: state ?? null,
      position: position ?? null,
      body: value === undefined ? null : JSON.stringify(value),
    }));
    await this.insert(records, events);
    this.written = version;
    return version;
  }

  /** Deletes all that is kept about these slices or NSI connections, apart from the slices' own rows. */
  async purge(slices: readonly string[]): Promise<void> {
    if (slices.length === 0) return;
    const { db } = this;
    const ids = slices.map(toColumn);
    await guarded(async () => {
      await db.deleteFrom('records').where('kind', 'in', KEYED_BY_SLICE).where('key', 'in', ids).execute();
      await db.deleteFrom('records').where('kind', 'in', LISTED_BY_SLICE).where('scope', 'in', ids).execute();
      const events = await db.deleteFrom('events').where('history', 'in', ids).returning('seq').execute();
      // Reports of progress are in no history, and matter only to readers who follow along. Those as old go too.
      const last = events.reduce((most, { seq }) => Math.max(most, seq), 0);
      await db.deleteFrom('events').where('history', 'is', null).where('seq', '<', last).execute();
    });
  }

  insert(records: readonly RecordRow[], events: readonly EventRow[]): Promise<void> {
    return guarded(async () => {
      for (let from = 0; from < records.length; from += ROWS_AT_ONCE) {
        await this.db
          .insertInto('records')
          .values(records.slice(from, from + ROWS_AT_ONCE))
          .onConflict((conflict) =>
            conflict
              .columns(['kind', 'key'])
              .doUpdateSet(({ ref }) =>
                Object.fromEntries(CHANGING.map((column) => [column, ref(`excluded.${column}`)])),
              ),
          )
          .execute();
      }
      for (let from = 0; from < events.length; from += ROWS_AT_ONCE) {
        await this.db
          .insertInto('events')
          .values(events.slice(from, from + ROWS_AT_ONCE))
          .execute();
      }
    });
  }
}

/** Versioned records and an ordered log of events, in SQLite or PostgreSQL. */
export class Ledger extends Reader {
  /** The last write that got the lock and still failed, unless one has succeeded since. */
  #failure?: { readonly error: LedgerError; readonly at: number };
  #isMarked = false;
  #lastWritten = 0;

  /**
   * @param isShared Whether another process could write to it, as to any ledger that is not in memory.
   * @param takeLock For a database whose lock must be tried for in its own way, inside the transaction.
   */
  constructor(
    db: Kysely<Tables>,
    private readonly isShared: boolean,
    private readonly takeLock?: () => void,
  ) {
    super(db);
  }

  /** Every call begins by asking this. */
  override async version(): Promise<number> {
    return this.isShared ? super.version() : this.#lastWritten;
  }

  /** Runs `work` while no other server writes. Resolves once what it wrote is on disk. */
  async locked<T>(work: (writer: Writer) => Promise<T>): Promise<T> {
    // Reads after the lock must see what its last holder wrote, whatever the database's default.
    const db = await guarded(() => this.db.startTransaction().setIsolationLevel('read committed').execute());
    let isLocked = false;
    try {
      await guarded(async () => this.takeLock?.());
      isLocked = true;
      const lock = db.updateTable('head').set('id', 1).returning('version');
      const writer = new Writer(db, (await guarded(() => lock.executeTakeFirstOrThrow())).version);
      const result = await work(writer);
      const version = writer.written;
      if (version === undefined) return result;
      await guarded(async () => {
        await db.updateTable('head').set('version', version).execute();
        if (!this.#isMarked) await markFormat(db);
        await db.commit().execute();
      });
      this.#isMarked = true;
      this.#lastWritten = version;
      this.#failure = undefined;
      return result;
    } catch (error) {
      if (isLocked && error instanceof LedgerError) this.#failure = { error, at: Date.now() };
      throw error;
    } finally {
      // A rollback fails only when the connection is lost, which rolls back too.
      if (!db.isCommitted)
        await db
          .rollback()
          .execute()
          .catch(() => {});
    }
  }

  /** Commits a write that changes nothing, and throws if the database does not take it. */
  async probe(): Promise<void> {
    // A disk that is nearly full may still take a write as small as this one.
    if (this.#failure && Date.now() < this.#failure.at + FAILURE_MEMORY) throw this.#failure.error;
    await this.locked(async (writer) => {
      // SQLite would skip a write of the same bytes, so the head is moved, and then moved back.
      await guarded(() => writer.db.updateTable('head').set('version', -1).execute());
      writer.written = writer.lockedAt;
    });
  }

  close(): Promise<void> {
    return this.db.destroy();
  }
}

/** Migrations must be in order of time, whatever this server's clock says, so the mark takes the time of the last. */
function markFormat(db: Kysely<Tables>): Promise<unknown> {
  const timestamp = db.selectFrom('kysely_migration').select('timestamp').where('name', '=', LAST_TABLE_CHANGE);
  return db
    .insertInto('kysely_migration')
    .values({ name: FORMAT_MARK, timestamp })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}
