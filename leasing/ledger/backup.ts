import type { Kysely } from 'kysely';
import { z } from 'zod';
import { jsonIn } from '../../ontology/plain-json.ts';
import { UnreadableError } from '../../ontology/unreadable.ts';
import { BYTES_AT_ONCE, batchesOf, bodySize, ROWS_AT_ONCE, recordsOf } from './batches.ts';
import type { Ledger } from './ledger.ts';
import { guarded, LedgerError } from './ledger-error.ts';
import { type EventRow, MIGRATIONS, type RecordRow, type Tables } from './tables.ts';

const FORMAT = 'selvedge-ledger';
const SCHEMA = Object.keys(MIGRATIONS).length;

const isJson = (text: string): boolean => jsonIn(text) !== undefined;
const json = z.string().refine(isJson);
const count = z.int().nonnegative();

const Header = z.object({ format: z.literal(FORMAT), schema: count, version: count });
const Line = z.union([
  z.object({
    record: z.strictObject({
      kind: z.string(),
      key: z.string().refine((key) => isJson(`"${key}"`)),
      version: count,
      live: count.max(1),
      scope: z.string().nullable(),
      state: z.string().nullable(),
      position: count.nullable(),
      body: json.nullable(),
    }),
  }),
  z.object({ event: z.strictObject({ seq: count, history: z.string().nullable(), body: json }) }),
  z.object({ rows: count }),
]);

const line = (value: object): string => `${JSON.stringify(value)}\n`;

/** The whole ledger as of one moment, as JSON lines. Other processes go on writing meanwhile. */
export async function* exportLedger(ledger: Ledger): AsyncGenerator<string> {
  const db = await guarded(() => ledger.db.startTransaction().setIsolationLevel('repeatable read').execute());
  try {
    const { version } = await guarded(() => db.selectFrom('head').select('version').executeTakeFirstOrThrow());
    const migrations = await guarded(() => db.selectFrom('kysely_migration').select('name').execute());
    yield line({ format: FORMAT, schema: migrations.length, version });
    let rows = 0;
    for await (const row of allRows(db)) {
      rows++;
      yield line(row);
    }
    yield line({ rows });
  } finally {
    await guarded(() => db.rollback().execute());
  }
}

/** The keys and sizes of a page are read first, and then as many bodies at a time as memory can spare. */
async function* allRows(db: Kysely<Tables>): AsyncGenerator<{ record: RecordRow } | { event: EventRow }> {
  const recordPages = pages((last?: { kind: string; key: string; size: number }) =>
    db
      .selectFrom('records')
      .select(['kind', 'key', bodySize.as('size')])
      .where((eb) => eb(eb.refTuple('kind', 'key'), '>', eb.tuple(last?.kind ?? '', last?.key ?? '')))
      .orderBy('kind')
      .orderBy('key')
      .limit(ROWS_AT_ONCE)
      .execute(),
  );
  for await (const heads of recordPages)
    for await (const rows of recordsOf(db, heads)) yield* rows.map((record) => ({ record }));
  const events = db.selectFrom('events').orderBy('seq');
  const eventPages = pages((last?: { seq: number; size: number }) =>
    events
      .select(['seq', bodySize.as('size')])
      .where('seq', '>', last?.seq ?? 0)
      .limit(ROWS_AT_ONCE)
      .execute(),
  );
  for await (const heads of eventPages) {
    for (const batch of batchesOf(heads)) {
      const rows = await guarded(() =>
        events.selectAll().where('seq', '>=', batch[0].seq).limit(batch.length).execute(),
      );
      yield* rows.map((event) => ({ event }));
    }
  }
}

async function* pages<Row>(pageAfter: (last?: Row) => Promise<Row[]>): AsyncGenerator<Row[]> {
  for (let page = await guarded(pageAfter); page.length > 0; page = await guarded(() => pageAfter(page.at(-1))))
    yield page;
}

/** Fills an empty ledger from an export: all of it, or nothing. Returns the number of rows. */
export function importLedger(
  ledger: Ledger,
  lines: AsyncIterable<string> | Iterable<string>,
  file: string,
): Promise<number> {
  // Reading starts before anything is awaited, since a `readline` interface drops lines that nobody waits for.
  const iterator = Symbol.asyncIterator in lines ? lines[Symbol.asyncIterator]() : lines[Symbol.iterator]();
  return ledger.locked(async (writer) => {
    if (writer.lockedAt > 0) throw new LedgerError('The ledger is not empty. Import into a new folder or database.');
    let [number, rows, held] = [0, 0, 0];
    let header: z.infer<typeof Header> | undefined;
    let promised: number | undefined;
    const [records, events]: [RecordRow[], EventRow[]] = [[], []];
    const flush = (): Promise<void> => {
      held = 0;
      return writer.insert(records.splice(0), events.splice(0));
    };
    for (let next = await iterator.next(); !next.done; next = await iterator.next()) {
      number++;
      const text = next.value.trim();
      if (text === '') continue;
      if (!header) {
        header = readHeader(text, file, number);
        continue;
      }
      const { data } = Line.safeParse(jsonIn(text));
      if (!data || promised !== undefined)
        throw new UnreadableError(file, 'this line is damaged or out of place', number);
      if ('rows' in data) promised = data.rows;
      else {
        if ('record' in data) records.push(data.record);
        else events.push(data.event);
        held += text.length;
        if (++rows % ROWS_AT_ONCE === 0 || held > BYTES_AT_ONCE) await flush();
      }
    }
    if (!header || rows !== promised) throw new UnreadableError(file, 'the export is incomplete', Math.max(1, number));
    await flush();
    writer.written = header.version;
    return rows;
  });
}

function readHeader(text: string, file: string, number: number): z.infer<typeof Header> {
  const { data } = Header.safeParse(jsonIn(text));
  if (!data) throw new UnreadableError(file, 'it is not an export of a Selvedge ledger', number);
  if (data.schema > SCHEMA) throw new UnreadableError(file, 'it was exported by a newer Selvedge', number);
  return data;
}
