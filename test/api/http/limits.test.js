import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import Database from 'libsql';
import { describe, expect, it, onTestFinished } from 'vitest';
import { Workers } from '../../../service/work/workers.ts';
import { folderOf } from '../../support/folders.js';
import { cluster, dumbbell, request } from '../support/documents.js';
import { running } from '../support/running.js';

describe('a call that changes something', () => {
  it('is refused on every route if it has an unknown parameter, or a body where none is taken', async () => {
    const { call, service } = await running();
    const { json: slice } = await call('POST', '/v1/slices', dumbbell());
    const { version } = service.broker;
    const isSafe = /^\/v1\/(validate|embed|convert|manifest|follow|algebra)/;
    const paths = Object.entries((await call('GET', '/openapi.json')).json.paths);
    for (const [template, methods] of paths.filter(([path]) => path.startsWith('/v1/') && !isSafe.test(path))) {
      for (const method of Object.keys(methods).filter((method) => method !== 'get')) {
        const { json } = await call(method.toUpperCase(), `${template.replace(/\{\w+\}/g, slice.id)}?preview=true`);
        expect([template, json.status, json.detail]).toEqual([template, 400, expect.stringContaining('preview')]);
      }
    }
    expect((await call('POST', '/v1/failures?dryRun=true', '{"element": "west"}')).status).toBe(400);
    expect((await call('DELETE', `/v1/slices/${slice.id}`, '{"dryRun": true}')).status).toBe(400);
    expect(service.broker.version).toBe(version);
    expect((await call('POST', '/v1/embed?trace=1', dumbbell())).status).toBe(200);
    expect((await call('DELETE', `/v1/slices/${slice.id}`, '{}')).status).toBe(200);
  });
});

describe('a call with no token', () => {
  const conversion = (text) =>
    `<methodCall><methodName>ndlConverter.adToRSpec3</methodName><params><param><value>${text}</value></param></params></methodCall>`;
  const gzipped = { 'content-encoding': 'gzip' };

  it('has a small body, however well it is compressed', async () => {
    const { call } = await running();
    const { json } = await call('POST', '/ndl-conversion/', gzipSync(conversion('\r'.repeat(33e6))), gzipped);
    expect(json).toMatchObject({ status: 413, detail: 'The body is larger than 8 MiB.' });
    const { text } = await call('POST', '/ndl-conversion/', gzipSync(conversion('\r'.repeat(7.5e6))), gzipped);
    expect(text).toContain('more than 1000000 escapes');
  });

  it('shares a fixed room with the others, and gives it back when its caller leaves', async () => {
    const { url, call } = await running();
    const leave = new AbortController();
    const stall = () => {
      const body = new ReadableStream({ start: (stream) => stream.enqueue(Buffer.from('<')) });
      fetch(`${url}/ndl-conversion/`, { method: 'POST', body, duplex: 'half', signal: leave.signal }).catch(() => {});
    };
    const status = async () => (await call('POST', '/ndl-conversion/', conversion(''))).status;
    // A call that asks for the status may take the last of the room from one that stalls, so more keep coming.
    const statusAfterOneMore = () => {
      stall();
      return status();
    };
    await expect.poll(statusAfterOneMore).toBe(503);
    expect((await call('POST', '/v1/embed', dumbbell())).status).toBe(200);
    leave.abort();
    await expect.poll(status).toBe(200);
  });
});

describe('a job in a worker', () => {
  const source = { name: 'cluster', content: cluster(2) };

  it('is dropped when its caller leaves, whether it waits or runs, and others go on', async () => {
    const workers = new Workers([], { threads: 1, heapMib: 256 });
    onTestFinished(() => workers.close());
    const leave = new AbortController();
    const abandoned = Array.from({ length: 9 }, () => workers.run('read', { source }, { signal: leave.signal }));
    const settled = Promise.allSettled(abandoned);
    await setTimeout(1);
    leave.abort();
    expect(new Set((await settled).map(({ reason }) => reason?.name))).toEqual(new Set(['AbortError']));
    expect((await workers.run('read', { source })).outcome).toBe('valid');
  });

  it('is let go before its turn comes', async () => {
    const workers = new Workers([], { threads: 1, heapMib: 256 });
    onTestFinished(() => workers.close());
    const leave = new AbortController();
    const jobs = [workers.run('read', { source }), workers.run('read', { source }, { signal: leave.signal })];
    leave.abort();
    await expect(Promise.race(jobs)).rejects.toMatchObject({ name: 'AbortError' });
    await jobs[0];
  });

  it('is stopped at the time limit of its pool', async () => {
    const workers = new Workers([], { threads: 1, heapMib: 256, seconds: 0.001 });
    onTestFinished(() => workers.close());
    await expect(workers.run('read', { source })).rejects.toMatchObject({ code: 'too-large' });
  });
});

describe('a value of nothing but escapes', () => {
  const many = (text) => text.repeat(1_500_000);
  const xml = (content) =>
    `<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#"><r:Description r:about="#a">${content}</r:Description></r:RDF>`;

  it.each(
    Object.entries({
      JSON: request({ comment: many('\n') }),
      'JSON that XML would escape': request({ comment: many('<') }),
      Turtle: `<#a> <#b> "${many('\\"')}" .`,
      'a long string in Turtle': `<#a> <#b> '''${many('\n')}''' .`,
      'XML line ends': xml(`<r:value>${many('\r')}</r:value>`),
      'XML entities': xml(`<r:value>${many('&#65;')}</r:value>`),
      CDATA: xml(`<r:value><![CDATA[${many(']<')}]]></r:value>`),
    }),
  )('is refused in %s', async (_, content) => {
    const { service } = await running({ ads: null, workers: false });
    await expect(service.convert({ name: 'large', content }, 'turtle')).rejects.toThrow(/more than 1000000 escapes/);
  });

  it('is not confused with a long script', async () => {
    const { service } = await running({ workers: false });
    const content = dumbbell({ bootScript: 'echo "a line" >> /tmp/log\n'.repeat(160_000) });
    expect((await service.validate({ name: 'long', content })).outcome).toBe('valid');
  });
});

describe('a ledger that takes no writes', () => {
  it('holds up only writes while another process has the lock, and the server says that it is not ready', async () => {
    const data = folderOf();
    const { call } = await running({ data });
    expect((await call('GET', '/readyz')).json).toEqual({ status: 'ready' });
    const other = new Database(join(data, 'ledger.db'));
    other.exec('BEGIN IMMEDIATE');
    const booking = call('POST', '/v1/slices', dumbbell());
    await expect.poll(async () => (await call('GET', '/readyz')).status).toBe(503);
    expect((await call('GET', '/healthz')).status).toBe(200);
    expect((await call('GET', '/v1/slices')).json.slices).toEqual([]);
    other.exec('COMMIT');
    expect((await booking).status).toBe(201);
    await expect.poll(async () => (await call('GET', '/readyz')).status).toBe(200);
  });

  it('is not ready while writes fail', async () => {
    const data = folderOf();
    const { call } = await running({ data });
    const other = new Database(join(data, 'ledger.db'));
    other.exec("CREATE TRIGGER full BEFORE UPDATE OF version ON head BEGIN SELECT RAISE(FAIL, 'disk is full'); END");
    expect((await call('GET', '/readyz')).status).toBe(503);
  });

  it('is not ready after a booking found no room, although a small write would', async () => {
    const data = folderOf();
    const { call } = await running({ data });
    const other = new Database(join(data, 'ledger.db'));
    other.exec("CREATE TRIGGER full BEFORE INSERT ON events BEGIN SELECT RAISE(FAIL, 'disk is full'); END");
    expect((await call('POST', '/v1/slices', dumbbell())).status).toBe(503);
    expect((await call('GET', '/readyz')).status).toBe(503);
    other.exec('DROP TRIGGER full');
    expect((await call('POST', '/v1/slices', dumbbell())).status).toBe(201);
    await expect.poll(async () => (await call('GET', '/readyz')).status).toBe(200);
  });
});
