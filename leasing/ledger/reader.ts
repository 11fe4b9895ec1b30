import type { Kysely } from 'kysely';
import type { Records } from '../records.ts';
import type { SliceEvent } from '../slice.ts';
import { guarded } from './ledger-error.ts';
import type { Tables } from './tables.ts';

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
  /** A position. */
  readonly after?: number;
  readonly limit?: number;
}

/** Text as a column holds it: PostgreSQL takes no NUL, and neither database half a surrogate pair. */
export const toColumn = (text: string): string => JSON.stringify(text).slice(1, -1);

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
    const { scope, state, live, after, limit } = filter;
    let query = this.db.selectFrom('records').select('body').where('kind', '=', kind).where('body', 'is not', null);
    if (scope !== undefined) query = query.where('scope', '=', toColumn(scope));
    if (state !== undefined) query = query.where('state', '=', toColumn(state));
    if (live) query = query.where('live', '=', 1);
    if (after !== undefined) query = query.where('position', '>', after);
    if (limit !== undefined) query = query.limit(limit);
    return (await guarded(() => query.orderBy('position').execute())).map(parse<Records[Kind]>);
  }

  /** What a server at that version has missed, as of one moment. From version 0, only what is live. */
  async changesSince(version: number, kinds: readonly (keyof Records)[]): Promise<Entry[]> {
    const records = this.db.selectFrom('records').select(['kind', 'key', 'live', 'body']).where('kind', 'in', kinds);
    const query = version === 0 ? records.where('live', '=', 1) : records.where('version', '>', version);
    const rows = await guarded(() => query.execute());
    return rows.map((row) => ({
      kind: row.kind as keyof Records,
      key: JSON.parse(`"${row.key}"`),
      live: row.live === 1,
      value: parse(row),
    }));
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
