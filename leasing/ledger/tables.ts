import type { Kysely, Migration } from 'kysely';

/** The latest value of one thing: a slice, an advertisement, a token and so on. */
export interface RecordRow {
  readonly kind: string;
  readonly key: string;
  /** The head's version when it was last written, by which replicas find what they have missed. */
  readonly version: number;
  /** 1 if every server keeps it in memory. */
  readonly live: number;
  /** What it is listed under, its state and its place in lists. */
  readonly scope: string | null;
  readonly state: string | null;
  readonly position: number | null;
  /** JSON; null once deleted. */
  readonly body: string | null;
}

export interface EventRow {
  readonly seq: number;
  /** The slice whose history it is part of, if any. */
  readonly history: string | null;
  readonly body: string;
}

export interface Tables {
  /** One row. Updating it is the lock that puts all writes in one order. */
  readonly head: { readonly id: number; readonly version: number };
  readonly records: RecordRow;
  readonly events: EventRow;
  /** Kysely's list of the migrations that have run. Their number is the ledger's format. */
  readonly kysely_migration: { readonly name: string; readonly timestamp: string };
}

/** Opening a ledger runs the migrations up to this one. */
export const LAST_TABLE_CHANGE = '001-records';

/**
 * Release 0.1.0 would pass over what is written now, such as maintenance windows, and so break promises. A migration
 * that it does not know makes it refuse the ledger. This one changes nothing, and is listed with the first write, so
 * that an export or a failed start leaves an older ledger as it was.
 */
export const FORMAT_MARK = '002-live-networks';

/** Applied in order of name, and never edited. Each can run twice, since on SQLite a crash may leave one half done. */
export const MIGRATIONS: Readonly<Record<string, Migration>> = {
  [LAST_TABLE_CHANGE]: {
    async up(db: Kysely<Tables>): Promise<void> {
      const table = (name: string) => db.schema.createTable(name).ifNotExists();
      await table('head')
        .addColumn('id', 'integer', (column) => column.primaryKey())
        .addColumn('version', 'bigint', (column) => column.notNull())
        .execute();
      await table('records')
        .addColumn('kind', 'text', (column) => column.notNull())
        .addColumn('key', 'text', (column) => column.notNull())
        .addColumn('version', 'bigint', (column) => column.notNull())
        .addColumn('live', 'integer', (column) => column.notNull())
        .addColumn('scope', 'text')
        .addColumn('state', 'text')
        .addColumn('position', 'bigint')
        .addColumn('body', 'text')
        .addPrimaryKeyConstraint('records_key', ['kind', 'key'])
        .execute();
      await table('events')
        .addColumn('seq', 'bigint', (column) => column.primaryKey())
        .addColumn('history', 'text')
        .addColumn('body', 'text', (column) => column.notNull())
        .execute();
      const indexes = [
        ['records', 'kind', 'version'],
        ['records', 'kind', 'position'],
        ['records', 'kind', 'live', 'position'],
        ['records', 'kind', 'scope', 'position'],
        ['events', 'history', 'seq'],
      ] as const;
      for (const [name, ...columns] of indexes) {
        await db.schema
          .createIndex(`${name}_by_${columns.join('_')}`)
          .ifNotExists()
          .on(name)
          .columns(columns)
          .execute();
      }
      await db
        .insertInto('head')
        .values({ id: 1, version: 0 })
        .onConflict((conflict) => conflict.doNothing())
        .execute();
    },
  },
  [FORMAT_MARK]: { async up(): Promise<void> {} },
};
