import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { describe, expect, it, onTestFinished } from 'vitest';
import { folderOf } from '../../support/folders.js';
import { selvedge, startServer } from '../../support/server.js';
import { cluster, dumbbell, growth, SITES, site } from '../support/documents.js';
import { running } from '../support/running.js';

const ads = folderOf(SITES);

async function serve(...args) {
  const server = await startServer(args);
  onTestFinished(() => server.stop('SIGKILL'));
  return server;
}

describe('selvedge serve', () => {
  it('says when its ledger is in memory, refuses a taken port, and finishes a call under way at shutdown', async () => {
    const server = await serve('--ads', ads);
    expect((await server.call('GET', '/healthz')).status).toBe(200);
    const taken = await selvedge(['serve', '--in-memory', '--port', new URL(server.url).port]);
    expect(taken).toMatchObject({ status: 2, stderr: expect.stringContaining('address already in use') });

    const booking = request(`${server.url}/v1/slices`, { method: 'POST', headers: { expect: '100-continue' } });
    booking.flushHeaders();
    await once(booking, 'continue');
    const stopped = server.stop();
    await expect.poll(server.log, { timeout: 60_000 }).toContain('stopping');
    const [response] = await once(booking.end(dumbbell()), 'response');
    expect(await json(response)).toMatchObject({ state: 'active' });
    expect(await stopped).toBe(0);
    expect(server.log()).toContain('The ledger is in memory');
  });

  it('answers others while it works on a large request', async () => {
    const server = await serve('--ads', ads);
    await server.call('POST', '/v1/embed', { body: dumbbell() });
    let isDone = false;
    const large = server.call('POST', '/v1/embed?format=rdfxml', { body: cluster(3000) }).finally(() => {
      isDone = true;
    });
    let answered = 0;
    while (!isDone) answered += (await server.call('POST', '/v1/embed', { body: dumbbell() })).status === 200;
    expect((await large).status).toBe(200);
    expect(answered).toBeGreaterThan(5);
  });

  it('keeps bookings through a kill and through export and import, and keeps secrets out of logs and disk', async () => {
    const [data, restored] = [folderOf(), join(folderOf(), 'new')];
    const made = await selvedge(['token', 'create', 'admin', '--role', 'operator', '--data', data]);
    const token = made.stdout.trim();
    const first = await serve('--ads', ads, '--data', data);
    const { json: slice } = await first.call('POST', '/v1/slices', {
      token,
      body: dumbbell({ bootScript: 'hunter2' }),
    });
    await first.call('GET', `/v1/slices?access_token=${token}`);
    const { text: metrics } = await first.call('GET', '/metrics', { token });
    expect(metrics).toContain('selvedge_slices{state="active"} 1');
    expect(metrics).toContain('seconds_count{method="POST",route="/v1/slices",status="201"} 1');
    await expect.poll(first.log, { timeout: 60_000 }).toContain('"status":401');
    await first.stop('SIGKILL');

    const entries = first.log().trim().split('\n').map(JSON.parse);
    expect(entries).toContainEqual(expect.objectContaining({ path: '/v1/slices', status: 201, caller: 'admin' }));
    expect(first.log()).not.toMatch(new RegExp(`hunter2|${token}`));
    for (const file of readdirSync(data)) expect(readFileSync(join(data, file)).includes(token)).toBe(false);

    const { stdout: input } = await selvedge(['export', '--data', data]);
    expect((await selvedge(['import', '-', '--data', restored], { input })).status).toBe(0);
    expect((await selvedge(['import', '-', '--data', restored], { input })).stderr).toContain('not empty');
    const second = await serve('--data', restored);
    expect((await second.call('GET', `/v1/slices/${slice.id}`, { token })).json).toEqual(slice);

    const [{ id }] = JSON.parse(
      (await selvedge(['token', 'list', '--data', restored, '--format', 'json'])).stdout,
    ).tokens;
    await selvedge(['token', 'revoke', id, '--data', restored]);
    expect((await second.call('GET', '/v1/slices', { token })).status).toBe(401);
  });
});

describe('commands against a running server', () => {
  it('book, list, show, modify, redeem, renew and close', async () => {
    const { url, caller } = await running();
    const env = { SELVEDGE_SERVER: url, SELVEDGE_TOKEN: (await caller('someone', 'user')).token };
    const run = async (args, input) => (await selvedge(args, { env, input })).stdout;
    const booked = await run(['book', '-', '--ticket'], cluster(2));
    const [, id] = /^Slice (\S+) is ticketed.*Redeem it by.*workers ×2 +vm +at east/s.exec(booked);
    expect(await run(['redeem', id])).toContain('is active');
    expect(await run(['modify', id, '-'], growth(3))).toMatch(/workers ×5 .*10\.0\.0\.1 … 10\.0\.0\.5/);
    expect(await run(['renew', id, '--until', '2099-01-01T01:00:00+01:00'])).toContain('to 2099-01-01T00:00:00Z');
    expect(await run(['renew', id, '--for', '1d 12h'])).toContain('to 2099-01-02T12:00:00Z');
    expect(await run(['list'])).toMatch(new RegExp(`${id} +active +someone +slice +5 +1`));
    expect(await run(['close', id])).toContain('is closed');
    expect(await run(['list'])).toBe('No slices.\n');
    expect(await run(['show', id])).toMatch(/History.*book.*modify.*close/s);
    expect(await run(['show', id, '--format', 'dot'])).toMatch(/^digraph/);
  });

  it('query, with the same output and exit statuses as on files', async () => {
    const { url, caller } = await running({ ads: [ads] });
    const user = await caller('someone', 'user');
    const ask = (...args) => selvedge(['query', ...args, '--server', url, '--token', user.token]);
    const domains = 'CONSTRUCT WHERE { ?domain a topology:NetworkDomain }';
    expect((await ask(domains, '--format', 'ntriples')).stdout).toContain('<https://east.example/net#east>');
    const { json: slice } = await user('POST', '/v1/slices', dumbbell());
    expect((await ask('SELECT DISTINCT ?g { GRAPH ?g { ?s ?p ?o } }', '--format', 'csv')).stdout).toContain(slice.id);
    expect(await ask('CLEAR ALL')).toEqual(await selvedge(['query', 'CLEAR ALL', '--ads', ads]));
    expect((await ask('ASK {}', '--ads', ads)).status).toBe(2);
  });

  it('publish, withdraw and set quotas, with the usual exit statuses', async () => {
    const { url, call, caller, close } = await running();
    const run = (args, input) => selvedge([...args, '--server', url], { input });
    const { json: slice } = await call('POST', '/v1/slices', cluster(2));
    const shrunk = await run(['publish', '-', '--name', 'east'], site('east', 'west', { servers: 1 }));
    expect(shrunk.stdout).toMatch(new RegExp(`^Replaced east.ttl.*1 live slice.*${slice.id}`, 's'));
    expect((await run(['withdraw', 'east'])).stdout).toMatch(/^Withdrew east.ttl/);
    expect((await run(['quota', 'set', '*', '--cores', '8', '--memory', '64GB'])).stdout).toMatch(/\* +- +- +8 +64000/);

    const outcome = (status, stream, pattern) => ({ status, [stream]: expect.stringMatching(pattern) });
    expect(await run(['book', '-'], dumbbell())).toMatchObject(outcome(1, 'stdout', /unknown-domain/));
    expect(await run(['book', '-'], '\n<cut')).toMatchObject(outcome(2, 'stderr', /standard input:2: /));
    await caller('someone', 'user');
    expect(await run(['list'])).toMatchObject(outcome(2, 'stderr', /SELVEDGE_TOKEN/));
    await close();
  });
});
