import { expect, it } from 'vitest';
import { folderOf } from '../../support/folders.js';
import { selvedge, startServer } from '../../support/server.js';
import { machine, openWorld } from '../support/world.js';

const SLICES = 70;
/** Each slice holds its script twice, so they come to 140 MB. */
const env = { NODE_OPTIONS: '--max-old-space-size=128' };

it('lists, exports and imports finished slices that together are larger than the heap', async () => {
  const [data, copy] = [folderOf(), folderOf()];
  const { book, broker, ledger } = await openWorld({ location: { data } });
  for (let n = 0; n < SLICES; n++)
    await broker.close((await book(machine(1, {}, { bootScript: `${n}`.padEnd(2 ** 20) }))).id);
  // The older half is as an earlier release stored it.
  const { slices } = await broker.list({ limit: SLICES / 2 });
  await ledger.db
    .deleteFrom('records')
    .where('kind', '=', 'outline')
    .where(
      'key',
      'in',
      slices.map(({ id }) => id),
    )
    .execute();
  await broker.stop();

  const backup = await selvedge(['export', '--data', data], { env });
  expect([backup.status, backup.stderr]).toEqual([0, '']);
  expect((await selvedge(['import', '-', '--data', copy], { env, input: backup.stdout })).stderr).toBe('');
  const server = await startServer(['--data', copy], { env });
  const { json } = await server.call('GET', '/v1/slices').finally(() => server.stop());
  expect(json.slices.map(({ state, nodeCount }) => `${state} ${nodeCount}`)).toEqual(Array(SLICES).fill('closed 1'));
});
