import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { running } from '../../api/support/running.js';
import { folderOf } from '../../support/folders.js';
import { describeWithShared, sharedFile } from '../../support/requirements.js';
import { selvedge } from '../../support/server.js';
import { describeOnEachDatabase } from '../support/databases.js';

const released = (file) => sharedFile(`released/1/${file}`);

/** Later releases may add fields to an answer. They may not change or drop one. */
async function expectReleasedAnswers(location) {
  const answers = JSON.parse(readFileSync(released('answers.json'), 'utf8'));
  const call = await (await running({ ...location, ads: null })).caller('reader', 'operator');
  const get = async (path) => (await call('GET', `/v1/${path}`)).json;

  const ids = ({ slices }) => slices.map(({ id }) => id).sort();
  expect(ids(await get('slices'))).toEqual(ids(answers));
  for (const { history, ...slice } of answers.slices) {
    expect(await get(`slices/${slice.id}`)).toMatchObject(slice);
    expect((await get(`slices/${slice.id}/history`)).events).toMatchObject(history);
  }
  expect(await get('advertisements')).toMatchObject(answers.advertisements);
  expect(await get('failures')).toMatchObject(answers.failures);
  expect((await get('quotas')).quotas).toHaveLength(1);

  // A renewal checks the stored plan and claims against the stored advertisements.
  for (const { id } of answers.slices.filter(({ state }) => state !== 'closed')) {
    const { status, json } = await call('POST', `/v1/slices/${id}/renew`, JSON.stringify({ extend: 3600 }));
    expect([status, json.reasons]).toEqual([200, []]);
  }
}

describeWithShared('format 1', () => {
  it('opens as a SQLite file, and gives the answers that it gave when it was written', async () => {
    const data = folderOf({ 'ledger.db': readFileSync(released('ledger.db')) });
    const exported = async () => (await selvedge(['export', '--data', data])).stdout;
    // Until something is written, 0.1.0 can still open it, or import its export.
    expect(await exported()).toBe(readFileSync(released('backup.jsonl'), 'utf8'));
    await expectReleasedAnswers({ data });
    expect(JSON.parse((await exported()).split('\n')[0]).schema).toBe(2);
  });

  describeOnEachDatabase('as a backup', (newLocation) => {
    it('is imported, and gives the same answers', async () => {
      const location = await newLocation();
      const flags = Object.entries(location).flatMap(([name, value]) => [`--${name}`, value]);
      expect(await selvedge(['import', released('backup.jsonl'), ...flags])).toMatchObject({ status: 0 });
      await expectReleasedAnswers(location);
    });
  });
});
