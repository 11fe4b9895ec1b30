import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { openLedger } from '../../../leasing/ledger/open.ts';
import { folderOf } from '../../support/folders.js';
import { describeWithPostgres, startPostgres } from '../../support/postgres.js';
import { selvedge } from '../../support/server.js';
import { dumbbell, site } from '../support/documents.js';
import { eventsUntil, openEvents, running } from '../support/running.js';

describeWithPostgres('servers on PostgreSQL', () => {
  let postgres;
  beforeAll(async () => {
    postgres = await startPostgres();
  });
  afterAll(() => postgres.stop());

  it('take over from SQLite, and share tokens, advertisements, slices and events', async () => {
    const [data, database] = [folderOf(), await postgres.createDatabase()];
    const single = await running({ data });
    const { token } = await single.caller('admin', 'operator');
    const headers = { authorization: `Bearer ${token}` };
    const { json: slice } = await single.call('POST', '/v1/slices', dumbbell(), headers);
    const { stdout: input } = await selvedge(['export', '--data', data]);
    expect((await selvedge(['import', '-'], { input, env: { SELVEDGE_DATABASE: database } })).status).toBe(0);

    const [one, other] = [await running({ database, ads: null }), await running({ database, ads: null })];
    expect((await one.call('GET', '/v1/slices')).status).toBe(401);
    expect((await one.call('GET', `/v1/slices/${slice.id}`, undefined, headers)).json).toEqual(slice);
    const events = await openEvents(`${one.url}/v1/events`, headers);
    await other.call('PUT', '/v1/advertisements/west', site('west', 'east', { servers: 0 }), headers);
    expect(await eventsUntil(events, () => true)).toMatchObject([{ slice: slice.id, event: 'affect' }]);
    expect((await one.call('POST', '/v1/slices', dumbbell(), headers)).status).toBe(409);
  });

  it('stay out of service once the ledger has gone back, though others write past where it was', async () => {
    const database = await postgres.createDatabase();
    const { call, service } = await running({ database });
    const { db } = await openLedger({ database });
    onTestFinished(() => db.destroy());
    const { version } = service.broker;
    await db
      .updateTable('head')
      .set('version', version - 1)
      .execute();
    expect((await call('GET', '/v1/slices')).status).toBe(503);
    await db
      .updateTable('head')
      .set('version', version + 1)
      .execute();
    expect((await call('POST', '/v1/slices', dumbbell())).status).toBe(503);
    expect((await call('GET', '/healthz')).status).toBe(503);
  });

  it('answer 503 while the database is down, and go on once it is back', async () => {
    const { call } = await running({ database: await postgres.createDatabase() });
    await postgres.crash();
    const { status, headers } = await call('POST', '/v1/slices', dumbbell());
    expect([status, headers.get('retry-after')]).toEqual([503, '1']);
    expect((await call('GET', '/healthz')).status).toBe(200);
    await postgres.start();
    expect((await call('POST', '/v1/slices', dumbbell())).status).toBe(201);
  });
});
