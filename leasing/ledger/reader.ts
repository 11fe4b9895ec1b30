import type { Kysely, SelectQueryBuilder } from 'kysely';
import type { Records } from '../records.ts';
import type { SliceEvent, SliceOutline } from '../slice.ts';
import { bodySize, ROWS_AT_ONCE, recordsOf } from './batches.ts';
import { guarded } from './ledger-error.ts';
import type { RecordRow, Tables } from './tables.ts';

/** A record as its users see it. An undefined value is a deletion. */
export interface Entry<Kind extends keyof Records = keyof Records> {
  readonly kind: Kind;
  readonly key: string;
  readonly value: Records[Kind] | undefined;
  /** Whether every server keeps it in memory. */
  readonly live: boolean;
  readonly scope?: string;
  readonly state?: string;
  readonly position?: number;
}

export interface Filter {
  readonly scope?: string;
  readonly state?: string;
  readonly live?: true;
  /** Positions. */
  readonly after?: number;
  readonly before?: number;
  readonly limit?: number;
}

/** Text as a column holds it: PostgreSQL takes no NUL, and neither database half a surrogate pair. */
export const toColumn = (text: string): string => JSON.stringify(text).slice(1, -1);

const fromColumn = (column: string): string => JSON.parse(`"${column}"`);

const parse = <T>({ body }: { readonly body: string | null }): T => (body === null ? undefined : JSON.parse(body)) as T;

/** Questions to the ledger, inside a transaction or outside. */
export class Reader {
  constructor(readonly db: Kysely<Tables>) {}

  async version(): Promise<number> {
    return (await guarded(() => this.db.selectFrom('head').select('version').executeTakeFirstOrThrow())).version;
  }

  async get<Kind extends keyof Records>(kind: Kind, key: string): Promise<Records[Kind] | undefined> {
    const query = this.db
      .selectFrom('records')
      .select('body')
      .where('kind', '=', kind)
      .where('key', '=', toColumn(key));
    const row = await guarded(() => query.executeTakeFirst());
    return row && parse<Records[Kind]>(row);
  }

  /** In order of position. */
  async list<Kind extends keyof Records>(kind: Kind, filter: Filter): Promise<Records[Kind][]> {
    const query = this.#matching(kind, filter).select('body');
    return (await guarded(() => query.execute())).map(parse<Records[Kind]>);
  }

  /** As `list`, but reads only the keys. */
  async keys(kind: keyof Records, filter: Filter): Promise<string[]> {
    const query = this.#matching(kind, filter).select('key');
    return (await guarded(() => query.execute())).map(({ key }) => fromColumn(key));
  }

  /** The outlines that these slices have, in no order. */
  async outlines(ids: readonly string[]): Promise<SliceOutline[]> {
    const query = this.#matching('outline', {}).select('body').where('key', 'in', ids.map(toColumn));
    return ids.length === 0 ? [] : (await guarded(() => query.clearOrderBy().execute())).map(parse<SliceOutline>);
  }

  async slicesWithoutOutline(): Promise<string[]> {
    const outlined = this.db.selectFrom('records').select('key').where('kind', '=', 'outline');
    const finished = this.#matching('slice', {}).clearOrderBy().select('key').where('live', '=', 0);
    return (await guarded(() => finished.except(outlined).execute())).map(({ key }) => fromColumn(key));
  }

  #matching(
    kind: keyof Records,
    { scope, state, live, after, before, limit }: Filter,
  ): SelectQueryBuilder<Tables, 'records', object> {
    let query = this.db.selectFrom('records').where('kind', '=', kind).where(bodySize, '>', 0);
    if (scope !== undefined) query = query.where('scope', '=', toColumn(scope));
    if (state !== undefined) query = query.where('state', '=', toColumn(state));
    if (live) query = query.where('live', '=', 1);
    if (after !== undefined) query = query.where('position', '>', after);
    if (before !== undefined) query = query.where('position', '<', before);
    if (limit !== undefined) query = query.limit(limit);
    return query.orderBy('position');
  }

  /**
   * What a server at that version has missed, a little at a time. A record that is no longer live comes without its
   * value. A record that is written meanwhile may come as it is now, and will come again.
   */
  async *changesSince(version: number, kinds: readonly (keyof Records)[]): AsyncGenerator<Entry[]> {
    const records = this.db
      .selectFrom('records')
      .select(['kind', 'key', 'live', bodySize.as('size')])
      .where('kind', 'in', kinds);
    const query = version === 0 ? records.where('live', '=', 1) : records.where('version', '>', version);
    const heads = await guarded(() => query.execute());
    const entryOf = ({
      kind,
      key,
      live,
      body = null,
    }: Pick<RecordRow, 'kind' | 'key' | 'live'> & Partial<RecordRow>): Entry => ({
      kind: kind as keyof Records,
      key: fromColumn(key),
      live: live === 1,
      value: live === 1 ? parse({ body }) : undefined,
    });
    const gone = heads.filter(({ live }) => live === 0);
    for (let from = 0; from < gone.length; from += ROWS_AT_ONCE)
      yield gone.slice(from, from + ROWS_AT_ONCE).map(entryOf);
    for await (const rows of recordsOf(
      this.db,
      heads.filter(({ live }) => live === 1),
    ))
      yield rows.map(entryOf);
  }

  async eventsAfter(seq: number, limit: number): Promise<SliceEvent[]> {
    const query = this.db.selectFrom('events').select('body').where('seq', '>', seq).orderBy('seq').limit(limit);
    return (await guarded(() => query.execute())).map(parse<SliceEvent>);
  }

  async history(slice: string): Promise<SliceEvent[]> {
    const query = this.db.selectFrom('events').select('body').where('history', '=', toColumn(slice)).orderBy('seq');
    return (await guarded(() => query.execute())).map(parse<SliceEvent>);
  }
}
