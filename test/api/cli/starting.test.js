import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { folderOf } from '../../support/folders.js';
import { selvedge, startServer } from '../../support/server.js';
import { dumbbell, SITES, site } from '../support/documents.js';
import { running } from '../support/running.js';

const ads = folderOf(SITES);

async function serve(args, cwd) {
  const server = await startServer(args, { cwd });
  onTestFinished(() => server.stop('SIGKILL'));
  return server;
}

describe('a server with no option for its ledger', () => {
  it('keeps it in ./selvedge-data, says so, and shares it with the token command but not with a second server', async () => {
    const cwd = folderOf();
    const first = await serve(['--ads', ads], cwd);
    const { json: slice } = await first.call('POST', '/v1/slices', { body: dumbbell() });
    expect(first.log()).toContain('selvedge-data');
    const rival = await selvedge(['serve', '--port', '0'], { cwd });
    expect(rival).toMatchObject({ status: 2, stderr: expect.stringContaining('--in-memory') });
    await first.stop('SIGKILL');

    const token = (await selvedge(['token', 'create', 'admin', '--role', 'operator'], { cwd })).stdout.trim();
    const second = await serve([], cwd);
    expect((await second.call('GET', `/v1/slices/${slice.id}`, { token })).json.state).toBe('active');
    expect((await second.call('GET', `/v1/slices/${slice.id}`)).status).toBe(401);
  });

  it('writes nothing with --in-memory', async () => {
    const cwd = folderOf();
    await serve(['--in-memory'], cwd);
    expect(existsSync(join(cwd, 'selvedge-data'))).toBe(false);
  });
});

describe('a start that fails', () => {
  it('changes nothing in a ledger that is in use', async () => {
    const data = folderOf();
    const { url, call, service } = await running({ ads: [ads], data });
    await call('POST', '/v1/slices', dumbbell());
    const { version } = service.broker;
    const others = folderOf({ 'north.ttl': site('north', 'south') });
    const failures = [
      [['--ads', others, '--port', new URL(url).port], 'address already in use'],
      [['--ads', others, '--host', '0.0.0.0'], 'needs authentication'],
      [['--ads', others, '--ads', folderOf({ 'README.md': 'Nothing yet.' })], 'no domain is advertised'],
      [['--ads', folderOf({ 'request.json': dumbbell() })], 'advertise'],
    ];
    for (const [args, problem] of failures) {
      const { status, stderr } = await selvedge(['serve', '--data', data, '--port', '0', ...args]);
      expect({ failed: status > 0, stderr }).toEqual({ failed: true, stderr: expect.stringContaining(problem) });
    }
    expect((await call('GET', '/v1/federation')).json.domains).toHaveLength(2);
    expect(service.broker.version).toBe(version);
  });
});

describe('an advertisement that was withdrawn', () => {
  const namesIn = async ({ call }) =>
    (await call('GET', '/v1/advertisements')).json.advertisements.map(({ name }) => name);

  it('stays so, through whichever server it was replaced and withdrawn, and after a start without its file', async () => {
    const data = folderOf();
    await running({ ads: [ads], data });
    const replica = await running({ ads: null, data });
    await replica.call('PUT', '/v1/advertisements/west', site('west', 'east', { servers: 1 }));
    await replica.call('DELETE', '/v1/advertisements/west');
    await running({ ads: [join(ads, 'east.ttl')], data });
    expect(await namesIn(await running({ ads: [ads], data }))).toEqual(['east.ttl']);
  });
});
