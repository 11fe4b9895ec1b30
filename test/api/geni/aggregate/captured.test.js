import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { describeWithShared, sharedFile } from '../../../support/requirements.js';
import { advertisement, port } from '../../../support/rspec/documents.js';
import { find, parse, pathsIn } from '../../../support/rspec/inspect.js';
import { federationOfTrust, openAggregate, statesOf, unpacked } from './support/aggregate.js';
import { credential, inHours } from './support/credentials.js';

describeWithShared("omni's and stitcher's captured calls", () => {
  const trust = federationOfTrust();
  const { root, alice, bob, issue } = trust;
  const target = trust.slice('s1');
  const own = credential({ owner: alice, target });
  const renewal = inHours(48);
  let aggregate;

  beforeAll(async () => {
    const ads = join(trust.folder, 'b.xml');
    writeFileSync(ads, advertisement('b.example', { 'sw:1': [port('a.example', 'sw:1'), '100-110'] }));
    aggregate = await openAggregate(trust, { ads: [ads] });
  });
  afterAll(async () => {
    await aggregate.close();
    trust.remove();
  });

  /** Sends a call as it was captured, but for its credential and the time of a renewal. */
  function replay(name, text = own.text, url = undefined) {
    const body = readFileSync(sharedFile(`corpus/rspec/wire/${name}.xml`), 'utf8')
      .replace('CREDENTIAL-REMOVED', () => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;'))
      .replace(/(?<=<string>)\d{4}-[\dT:+-]+(?=<)/, renewal);
    return aggregate.send(alice, body, url);
  }

  it('find each version at the address that the other names', async () => {
    const { geni_api_versions: urls } = (await replay('am3-GetVersion')).value;
    for (const api of [2, 3]) {
      const { value, ...reply } = await replay(`am${api}-GetVersion`, '', urls[api]);
      expect([reply.code, reply.geni_api, value.geni_api, value.geni_api_versions]).toEqual([0, api, api, urls]);
      expect(value.geni_request_rspec_versions[0].extensions).toContain(
        'http://hpn.east.isi.edu/rspec/ext/stitch/0.1/',
      );
    }
  });

  it.each(['am2', 'am3'])('list resources, compressed, with a user credential: %s', async (version) => {
    const { value } = await replay(`${version}-ListResources`, credential({ owner: alice, target: alice }).text);
    expect(find(parse(unpacked(value)), 'vlanRangeAvailability')[0].children).toEqual(['100-110']);
  });

  it('run the life cycle of version 3', async () => {
    expect(statesOf(await replay('am3-Allocate'))).toEqual(['geni_allocated geni_pending_allocation']);
    expect(statesOf(await replay('am3-Provision'))).toEqual(['geni_provisioned geni_notready']);
    expect(statesOf(await replay('am3-PerformOperationalAction'))).toEqual(['geni_provisioned geni_ready']);
    expect(statesOf(await replay('am3-Status'))).toEqual(['geni_provisioned geni_ready']);
    const { geni_rspec, geni_slivers } = (await replay('am3-Describe')).value;
    const sliver_id = geni_slivers[0].geni_sliver_urn;
    expect(find(parse(unpacked(geni_rspec)), 'node')).toMatchObject([{ attributes: { client_id: 'n1', sliver_id } }]);
    expect((await replay('am3-Renew')).value).toMatchObject([{ geni_expires: renewal }]);
    expect((await replay('am3-Delete')).value).toMatchObject([{ geni_allocation_status: 'geni_unallocated' }]);
  });

  it('run the life cycle of version 2', async () => {
    expect(parse((await replay('am2-CreateSliver')).value).attributes.type).toBe('manifest');
    expect(await replay('am2-RenewSliver')).toMatchObject({ code: 0, value: true });
    expect((await replay('am2-SliverStatus')).value).toMatchObject({ geni_status: 'ready', geni_expires: renewal });
    expect(await replay('am2-DeleteSliver')).toMatchObject({ code: 0, value: true });
    expect((await replay('am2-SliverStatus')).code).toBe(12);
  });

  it.each(['stitcher-am2-CreateSliver', 'stitcher-am3-Allocate'])('reserve half a circuit: %s', async (name) => {
    const { value } = await replay(name);
    const manifest = value.geni_rspec ?? value;
    expect(pathsIn(manifest).ab).toEqual([
      ['1', port('a.example', 'sw:1'), '105', '100-110'],
      ['2', port('b.example', 'sw:1'), '105', '105'],
    ]);
    expect(find(parse(manifest), 'node').map(({ attributes }) => 'sliver_id' in attributes)).toEqual([false, true]);
    expect((await replay(name)).code).toBe(17);
    expect((await replay('am3-Delete')).value).toHaveLength(2);
  });

  const stranger = issue(root.urn);
  const other = credential({ owner: alice, target: trust.slice('s2') });
  const reading = credential({ owner: bob, target, privileges: { info: true } });
  const CALLS = [
    ...['Allocate', 'Provision', 'PerformOperationalAction', 'Status', 'Describe', 'Renew', 'Delete'].map(
      (name) => `am3-${name}`,
    ),
    ...['CreateSliver', 'SliverStatus', 'RenewSliver', 'DeleteSliver'].map((name) => `am2-${name}`),
  ];

  it.each([
    ['expired', 21, credential({ owner: alice, target, expires: inHours(-1) }).text],
    ['untrusted', 23, credential({ owner: alice, target: issue(target.urn, stranger) }).text],
    ['altered', 20, own.text.replace(own.expires, inHours(999))],
    ['for another slice', 22, other.text],
    ["another user's", 22, credential({ owner: bob, target }).text],
    ['without the privilege', 3, credential({ owner: alice, parent: reading, privileges: { info: false } }).text],
    ['over-delegated', 20, credential({ owner: alice, parent: reading, privileges: { control: false } }).text],
    [
      'an unsigned copy beside a signed one',
      20,
      other.text.replace('<credential', `${own.element.replace('ref0', 'c')}$&`),
    ],
  ])('with a credential that is %s, get code %i and change nothing', async (_, code, text) => {
    const { broker } = aggregate.service;
    for (const next of ['am3-Allocate', 'am3-Provision', 'am3-Delete']) {
      const { version } = broker;
      for (const name of CALLS) expect([name, await replay(name, text)]).toMatchObject([name, { code, value: '' }]);
      expect(broker.version).toBe(version);
      expect((await replay(next)).code).toBe(0);
    }
  });
});
