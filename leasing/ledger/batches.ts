import { type Kysely, type RawBuilder, sql } from 'kysely';
import { guarded } from './ledger-error.ts';
import type { RecordRow, Tables } from './tables.ts';

/** Well under both databases' limits on the parameters of one statement. */
export const ROWS_AT_ONCE = 500;
/** One slice can hold megabytes of boot scripts, so rows are counted in bytes too. */
export const BYTES_AT_ONCE = 1 << 20;

/** Both databases know this without reading the body. */
export const bodySize: RawBuilder<number> = sql<number>`coalesce(octet_length(body), 0)`;

/** The rows in order, cut into runs that are small enough to hold in memory together. */
export function* batchesOf<Row extends { readonly size: number; readonly kind?: string }>(
  rows: readonly Row[],
): Generator<[Row, ...Row[]]> {
  let [batch, bytes]: [Row[], number] = [[], 0];
  for (const [index, row] of rows.entries()) {
    batch.push(row);
    bytes += row.size;
    const next = rows[index + 1];
    if (next && next.kind === row.kind && batch.length < ROWS_AT_ONCE && bytes + next.size <= BYTES_AT_ONCE) continue;
    yield batch as [Row, ...Row[]];
    [batch, bytes] = [[], 0];
  }
}

/** The whole records with these keys, a few at a time. */
export async function* recordsOf(
  db: Kysely<Tables>,
  heads: readonly { kind: string; key: string; size: number }[],
): AsyncGenerator<RecordRow[]> {
  for (const batch of batchesOf(heads)) {
    const keys = batch.map(({ key }) => key);
    const query = db.selectFrom('records').selectAll().where('kind', '=', batch[0].kind).where('key', 'in', keys);
    yield await guarded(() => query.orderBy('key').execute());
  }
}
