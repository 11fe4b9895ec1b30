import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { afterAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { LedgerError } from '../../../../leasing/ledger/ledger-error.ts';
import { projectFile } from '../../../support/requirements.js';
import { call, selvedge, startServer } from '../../../support/server.js';
import { methodCall, post, resultOf } from '../../../support/xmlrpc.js';
import { AUTHORITY, federationOfTrust, openAggregate, PAIR, postAs, sfa } from './support/aggregate.js';
import { urn } from './support/certificates.js';
import { credential } from './support/credentials.js';

const trust = federationOfTrust();
const { root, alice, issue } = trust;
const aggregate = await openAggregate(trust);
const { service, server } = aggregate;
afterAll(async () => {
  await aggregate.close();
  trust.remove();
});

const GET_VERSION = methodCall('GetVersion');
const onTls = (path) => new URL(path, server.aggregateUrl).href;

describe('the TLS port', () => {
  it('lets in nobody without a certificate under a trusted root', async () => {
    for (const user of [undefined, issue(alice.urn, issue(root.urn))]) {
      await expect(postAs(trust, user, server.aggregateUrl, GET_VERSION)).rejects.toThrow();
    }
  });

  it("believes a certificate's name only from an authority over it, on every connection", async () => {
    const lab = issue(urn(`${AUTHORITY}:lab`, 'authority', 'ma'), root);
    const member = issue(urn(`${AUTHORITY}:lab`, 'user', 'erin'), lab);
    for (const headers of [{}, {}, { connection: 'close' }, {}]) {
      const { text } = await postAs(trust, member, server.aggregateUrl, GET_VERSION, { headers });
      expect(resultOf(text).code.geni_code).toBe(0);
    }
    const { urn: slice, credential: stolen } = aggregate.newSlice();
    expect((await aggregate.call(issue(alice.urn, lab), 'Allocate', slice, [sfa(stolen)], PAIR, {})).code).toBe(23);
    expect((await aggregate.call(trust.server, 'GetVersion')).code).toBe(20);
  });

  it('serves none of the HTTP API, and no web page', async () => {
    for (const path of ['/v1/slices', '/sparql?query=ASK{}', '/metrics', '/v1/events', '/']) {
      expect((await postAs(trust, alice, onTls(path), undefined, { method: 'GET' })).status).toBe(404);
    }
    for (const headers of [{ origin: 'https://page.example' }, { host: 'page.example' }]) {
      expect((await postAs(trust, alice, server.aggregateUrl, GET_VERSION, { headers })).status).toBe(403);
    }
  });

  it('is where the stitching service sends clients, from either port', async () => {
    const list = methodCall('ListAggregates');
    for (const reply of [
      await post(`${server.url}/geni/xmlrpc`, list),
      await aggregate.send(alice, list, onTls('/geni/xmlrpc')),
    ]) {
      expect(reply.value.geni_aggregate_list.harbor.url).toBe(server.aggregateUrl);
    }
    const plain = await call(server.url, 'POST', '/orca/xmlrpc', { body: GET_VERSION });
    expect([plain.status, plain.json.detail]).toEqual([403, expect.stringContaining(server.aggregateUrl)]);
  });

  it('gives no way to a slice that came through another door', async () => {
    const slice = aggregate.newSlice();
    const source = { name: 'request', content: PAIR };
    const { id } = await service.slices.book({ name: 'carol', role: 'user' }, source, {
      name: slice.urn,
      notAfter: 2e13,
    });
    const unnamed = await service.slices.book({ name: alice.urn, role: 'user' }, source);
    expect((await slice.v3('Status', {})).code).toBe(12);
    for (const each of [id, unnamed.id]) {
      const urns = [urn('harbor.example:network', 'sliver', `${each}:left`)];
      expect((await aggregate.call(alice, 'Status', urns, [sfa(slice.credential)], {})).code).toBe(12);
    }
    await slice.v3('Delete', {});
    expect((await service.broker.get(id)).state).toBe('active');
  });

  it.each([
    [new LedgerError('secret'), 9],
    [new TypeError('secret'), 5],
  ])("keeps the server's own faults to itself: %s", async (fault, code) => {
    const slice = aggregate.newSlice();
    vi.spyOn(service.broker, 'findByName').mockRejectedValueOnce(fault);
    expect(await slice.v3('Status', {})).toMatchObject({ code, output: expect.not.stringContaining('secret') });
  });
});

describe('selvedge serve', () => {
  const ads = ['--ads', projectFile('fixtures/federation')];
  const tls = ['--tls-cert', trust.server.file, '--tls-key', trust.server.keyFile, '--geni-port', '0'];

  it('keeps the door shut with no trusted roots', async () => {
    const plain = await service.listen();
    onTestFinished(plain.close);
    const { status, json } = await call(plain.url, 'POST', '/orca/xmlrpc', { body: GET_VERSION });
    expect([plain.aggregateUrl, status, json.detail]).toEqual([undefined, 403, expect.stringContaining('is shut')]);
    expect(await selvedge(['serve', ...tls])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('--trusted-roots'),
    });
  });

  it.each([
    [{ trustedRoots: [alice.file] }, /must include a CA certificate/],
    [{ trustedRoots: [alice.keyFile] }, /\.key: it must hold certificates/],
    [{ trustedRoots: ['missing'] }, /missing: no such file/],
    [{ key: alice.keyFile }, /a PEM certificate and its key.*mismatch/],
  ])('says what is wrong with its files: %#', async (wrong, message) => {
    const geni = { certificate: trust.server.file, key: trust.server.keyFile, trustedRoots: [root.file], ...wrong };
    await expect(service.listen({ geni })).rejects.toThrow(message);
  });

  it('takes a folder of roots, keeps slivers over a restart, and leaves tokens in force', async () => {
    const [roots, data] = ['roots', 'data'].map((name) => join(trust.folder, name));
    mkdirSync(roots);
    writeFileSync(join(roots, 'authority.gid'), `Our root\r\n${root.pem.replaceAll('\n', '\r\n')}`);
    writeFileSync(join(roots, 'notes.txt'), 'Ask before adding one.');
    await selvedge(['token', 'create', 'admin', '--role', 'operator', '--data', data]);
    const { target, text } = credential({ owner: alice, target: trust.slice('kept') });
    for (const [name, ...rest] of [['CreateSliver', PAIR, []], ['SliverStatus']]) {
      const running = await startServer([...ads, ...tls, '--trusted-roots', roots, '--data', data]);
      onTestFinished(() => running.stop());
      await expect.poll(running.log, { timeout: 60_000 }).toContain('aggregateUrl');
      const url = /https:[^"]+/.exec(running.log())[0];
      expect((await aggregate.send(alice, methodCall(name, target.urn, [text], ...rest, {}), url)).code).toBe(0);
      expect((await running.call('GET', '/v1/slices')).status).toBe(401);
      // A connection that never begins its handshake must not hold up the end.
      await once(
        connect(new URL(url).port, '127.0.0.1').on('error', () => {}),
        'connect',
      );
      expect(await running.stop()).toBe(0);
      expect(running.log()).toContain(`"caller":"${alice.urn}","code":"${name} success"`);
    }
  });
});
