import { z } from 'zod';
import { jsonIn } from '../../ontology/plain-json.ts';
import { UnreadableError } from '../../ontology/unreadable.ts';
import { type Ledger, ROWS_AT_ONCE } from './ledger.ts';
import { guarded, LedgerError } from './ledger-error.ts';
import { type EventRow, MIGRATIONS, type RecordRow } from './tables.ts';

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
    yield line({ format: FORMAT, schema: SCHEMA, version });
    let rows = 0;
    const records = pages((last?: RecordRow) =>
      db
        .selectFrom('records')
        .selectAll()
        .where((eb) => eb(eb.refTuple('kind', 'key'), '>', eb.tuple(last?.kind ?? '', last?.key ?? '')))
        .orderBy('kind')
        .orderBy('key')
        .limit(ROWS_AT_ONCE)
        .execute(),
    );
    const events = pages((last?: EventRow) =>
      db
        .selectFrom('events')
        .selectAll()
        .where('seq', '>', last?.seq ?? 0)
        .orderBy('seq')
        .limit(ROWS_AT_ONCE)
        .execute(),
    );
    for (const [name, table] of [
      ['record', records],
      ['event', events],
    ] as const) {
      for await (const row of table) {
        rows++;
        yield line({ [name]: row });
      }
    }
    yield line({ rows });
  } finally {
    await guarded(() => db.rollback().execute());
  }
}

async function* pages<Row>(pageAfter: (last?: Row) => Promise<Row[]>): AsyncGenerator<Row> {
  for (let page = await guarded(pageAfter); page.length > 0; page = await guarded(() => pageAfter(page.at(-1)))) {
    yield* page;
  }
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
    let [number, rows] = [0, 0];
    let header: z.infer<typeof Header> | undefined;
    let promised: number | undefined;
    const [records, events]: [RecordRow[], EventRow[]] = [[], []];
    const flush = () => writer.insert(records.splice(0), events.splice(0));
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
        if (++rows % ROWS_AT_ONCE === 0) await flush();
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
