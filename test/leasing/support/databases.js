import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe } from 'vitest';
import { describeWithPostgres, startPostgres } from '../../support/postgres.js';

/** Within a suite: a function that gives the location of a new, empty SQLite ledger. */
export function useSqlite() {
  const root = mkdtempSync(join(tmpdir(), 'selvedge-ledger-'));
  afterAll(() => rmSync(root, { recursive: true, force: true }));
  let count = 0;
  return async () => ({ data: join(root, `${++count}`) });
}

/** The same for PostgreSQL. The function's `cluster` is the server. */
export function usePostgres() {
  const newLocation = async () => ({ database: await newLocation.cluster.createDatabase() });
  beforeAll(async () => {
    newLocation.cluster = await startPostgres();
  });
  afterAll(() => newLocation.cluster?.stop());
  return newLocation;
}

/** Runs one suite on both databases. */
export function describeOnEachDatabase(name, suite) {
  describe(`${name} on SQLite`, () => suite(useSqlite()));
  describeWithPostgres(`${name} on PostgreSQL`, () => suite(usePostgres()));
}
