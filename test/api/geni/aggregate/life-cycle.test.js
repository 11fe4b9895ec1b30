import { afterAll, describe, expect, it, onTestFinished } from 'vitest';
import { LOCAL_OPERATOR } from '../../../../service/caller.ts';
import { describeWithShared } from '../../../support/requirements.js';
import { link, node, rspec } from '../../../support/rspec/documents.js';
import { find, parse, pathsIn } from '../../../support/rspec/inspect.js';
import { schemaErrors } from '../../../support/rspec/schemas.js';
import { federationOfTrust, openAggregate, PAIR, RSPEC_3, sfa, statesOf, unpacked } from './support/aggregate.js';
import { credential, inHours } from './support/credentials.js';

const trust = federationOfTrust();
const aggregate = await openAggregate(trust);
const { service, call, holder } = aggregate;
const { alice, bob } = trust;
afterAll(async () => {
  await aggregate.close();
  trust.remove();
});

function newSlice(terms) {
  const slice = aggregate.newSlice(terms);
  onTestFinished(async () => service.broker.close((await slice.lease())?.id ?? ''));
  return slice;
}

async function provisioned(terms, options = {}) {
  const slice = newSlice(terms);
  await slice.v3('Allocate', PAIR, options);
  expect((await slice.v3('Provision', {})).code).toBe(0);
  return slice;
}

const endOf = async (slice) => (await slice.lease()).run.end;

describe('version 3', () => {
  it('tells the caller what was asked for and not booked', async () => {
    const tunnel = link('gre', ['a:0', 'b:0'], { inside: '<link_type name="gre-tunnel"/>' });
    const { output } = await newSlice().v3(
      'Allocate',
      rspec(node('a', { inside: '<relation/>' }) + node('b') + tunnel),
      {},
    );
    expect(output).toMatch(/tunnel-not-planned.*passed-to-handler/s);
  });

  it('goes from a ticket to a running slice and back', async () => {
    const slice = newSlice();
    const allocated = await slice.v3('Allocate', PAIR, {});
    expect(statesOf(allocated)).toEqual(['geni_allocated geni_pending_allocation']);
    const ticket = await slice.lease();
    expect(ticket).toMatchObject({ state: 'ticketed', owner: alice.urn });
    expect(Date.parse(allocated.value.geni_slivers[0].geni_expires)).toBe(ticket.redeemBy - (ticket.redeemBy % 1000));
    const urns = allocated.value.geni_slivers.map(({ geni_sliver_urn }) => geni_sliver_urn);
    const manifest = parse(allocated.value.geni_rspec);
    const elements = manifest.children.filter(({ local }) => ['node', 'link'].includes(local));
    expect(elements.map(({ attributes }) => attributes.sliver_id).sort()).toEqual(urns.toSorted());
    expect(pathsIn(allocated.value.geni_rspec).circuit.length).toBeGreaterThan(2);

    const act = (action) => slice.v3('PerformOperationalAction', action, {});
    expect(await act('geni_start')).toMatchObject({ code: 13, output: expect.stringContaining('Provision') });
    expect(statesOf(await slice.v3('Provision', RSPEC_3))).toEqual(['geni_provisioned geni_notready']);
    for (const action of ['geni_stop', 'geni_restart', 'constructor']) expect((await act(action)).code).toBe(13);
    const started = await act('geni_start');
    expect(statesOf(started)).toEqual(['geni_provisioned geni_ready']);
    expect(started.output).toContain('nothing is set up');
    expect((await act('geni_start')).code).toBe(13);
    expect(statesOf(await slice.v3('Provision', {}))).toEqual(['geni_provisioned geni_ready']);
    expect(statesOf(await act('geni_restart'))).toEqual(['geni_provisioned geni_ready']);
    expect(statesOf(await act('geni_stop'))).toEqual(['geni_provisioned geni_notready']);

    const deleted = await slice.v3('Delete', {});
    expect(deleted.value).toMatchObject(urns.map((geni_sliver_urn) => ({ geni_sliver_urn })));
    expect(deleted.value[0].geni_allocation_status).toBe('geni_unallocated');
    expect(await service.broker.get(ticket.id)).toMatchObject({ state: 'closed' });
    expect((await slice.v3('Status', {})).code).toBe(12);
    expect(await slice.v3('Delete', {})).toMatchObject({ code: 0, value: [] });
    const described = await slice.v3('Describe', RSPEC_3);
    expect([described.value.geni_slivers, parse(described.value.geni_rspec).children]).toEqual([[], []]);
  });

  it('reads any slivers, and changes only all of them', async () => {
    const [slice, other] = [await provisioned(), await provisioned()];
    const urnsOf = async ({ v3 }) => (await v3('Status', {})).value.geni_slivers.map((each) => each.geni_sliver_urn);
    const [urns, others] = [await urnsOf(slice), await urnsOf(other)];
    const on = (name, given) => call(alice, name, given, [sfa(slice.credential)], {});
    expect((await on('Status', [urns[1]])).value).toMatchObject({
      geni_urn: slice.urn,
      geni_slivers: [{ geni_sliver_urn: urns[1] }],
    });
    expect((await on('Delete', urns.slice(1))).code).toBe(13);
    expect((await on('Delete', [...urns, others[0]])).code).toBe(1);
    expect((await on('Delete', [slice.urn, other.urn])).code).toBe(1);
    expect((await on('Status', [`${urns[0]}x`])).code).toBe(12);
    const foreign = await on('Delete', others);
    expect([foreign.code, foreign.output.includes(other.urn)]).toEqual([22, false]);
    expect((await on('Delete', urns)).value).toHaveLength(3);
    expect([await slice.lease(), (await other.lease()).state]).toEqual([undefined, 'active']);
  });

  it('gives a slice to one of several calls at once', async () => {
    const slice = newSlice();
    const replies = await Promise.all([1, 2, 3, 4].map(() => slice.v3('Allocate', PAIR, {})));
    expect(replies.map(({ code }) => code).sort()).toEqual([0, 17, 17, 17]);
  });

  it('reads and describes a long request on a worker thread', async () => {
    const slice = newSlice();
    const script = `<services><execute shell="sh" command="${'echo; '.repeat(10_000)}"/></services>`;
    const { value } = await slice.v3('Allocate', PAIR.replace('</node>', `${script}$&`), {});
    expect([value.geni_slivers.length, value.geni_rspec.length > 60_000]).toEqual([3, true]);
  });

  it("serves all of a slice's members", async () => {
    const slice = await provisioned();
    const member = holder(credential({ owner: bob, target: slice.credential.target }));
    const delegate = holder(credential({ owner: bob, parent: slice.credential }));
    expect((await member.v3('PerformOperationalAction', 'geni_start', {})).code).toBe(0);
    expect((await delegate.v3('Delete', {})).value).toHaveLength(3);
  });
});

describe('version 2', () => {
  it('starts a slice in one call', async () => {
    const slice = newSlice();
    const created = await slice.v2('CreateSliver', PAIR, [], {});
    expect(find(parse(created.value), 'geni_sliver_info')[0].attributes.creator_urn).toBe(alice.urn);
    expect((await slice.v2('CreateSliver', PAIR, [], {})).code).toBe(17);
    expect((await slice.v2('SliverStatus', {})).value).toMatchObject({
      geni_urn: slice.urn,
      geni_status: 'ready',
      geni_resources: Array(3).fill({ geni_status: 'ready', geni_error: '' }),
    });
    const options = { ...RSPEC_3, geni_slice_urn: slice.urn, geni_compressed: true };
    const listed = () => call(alice, 'ListResources', [slice.credential.text], options);
    expect(unpacked((await listed()).value)).toBe(created.value);
    expect(await slice.v2('DeleteSliver', {})).toMatchObject({ code: 0, value: true });
    expect([(await listed()).code, (await slice.v2('SliverStatus', {})).code]).toEqual([12, 12]);
  });
});

describe('time', () => {
  it('never runs past the credential', async () => {
    const slice = await provisioned({ expires: inHours(2) }, { geni_end_time: inHours(9) });
    expect(await endOf(slice)).toBe(Date.parse(slice.credential.expires));
    const later = inHours(30);
    expect((await slice.v3('Renew', later, {})).code).toBe(19);
    expect((await service.slices.renew(LOCAL_OPERATOR, (await slice.lease()).id, Date.parse(later))).outcome).toBe(
      'invalid',
    );
    const renewed = holder(credential({ owner: alice, target: slice.credential.target }));
    expect((await renewed.v3('Renew', later, {})).value[0].geni_expires).toBe(later);
    const { expires } = renewed.credential;
    expect((await renewed.v2('RenewSliver', inHours(999), { geni_extend_alap: true })).output).toBe(expires);
    expect((await renewed.v2('RenewSliver', inHours(-1), {})).code).toBe(19);
    expect(await endOf(slice)).toBe(Date.parse(expires));
  });

  it('is cut to the credential that provisions', async () => {
    const slice = newSlice();
    await slice.v3('Allocate', PAIR, {});
    const delegate = holder(credential({ owner: bob, parent: slice.credential, expires: inHours(1) }));
    const { value } = await delegate.v3('Provision', { geni_end_time: inHours(50) });
    expect(value.geni_slivers[0].geni_expires).toBe(delegate.credential.expires);
  });

  it("comes from the options, or else the RSpec's expires unless that is past", async () => {
    const hoursOf = async (expires, options = {}) => {
      const slice = newSlice();
      await slice.v3('Allocate', PAIR.replace('type=', `expires="${expires}" type=`), options);
      return Math.round((await slice.lease()).duration / 3_600_000);
    };
    expect(await hoursOf(inHours(5))).toBe(5);
    expect(await hoursOf(inHours(5), { geni_end_time: new Date(inHours(7)) })).toBe(7);
    expect(await hoursOf('2014-01-01T00:00:00Z')).toBe(24);
    expect((await newSlice().v3('Allocate', PAIR, { geni_end_time: inHours(-1) })).code).toBe(19);
  });

  it('may begin later', async () => {
    const slice = await provisioned({}, { geni_start_time: inHours(3) });
    const status = await slice.v3('Status', {});
    expect([statesOf(status), status.output]).toEqual([
      ['geni_provisioned geni_pending_allocation'],
      'The lease is reserved.',
    ]);
  });

  it('is added to a ticket by Renew', async () => {
    const slice = newSlice();
    await slice.v3('Allocate', PAIR, {});
    for (const time of [inHours(1), inHours(48)]) {
      expect((await slice.v3('Renew', time, {})).value[0]).toMatchObject({
        geni_expires: time,
        geni_allocation_status: 'geni_allocated',
      });
    }
  });

  it('runs out on a ticket, which frees the slice for another', async () => {
    const slice = newSlice();
    await slice.v3('Allocate', PAIR, {});
    await service.broker.extendTicket((await slice.lease()).id, 0);
    expect(await slice.v3('Provision', {})).toMatchObject({ code: 15, output: expect.stringContaining('in time') });
    expect((await slice.v3('Delete', {})).code).toBe(0);
    expect((await slice.v3('Status', {})).code).toBe(12);
    expect((await slice.v3('Allocate', PAIR, {})).code).toBe(0);
  });
});

describe('Shutdown', () => {
  it("stops a slice and keeps it from its user, until the operator's word", async () => {
    const slice = newSlice();
    await slice.v2('CreateSliver', PAIR, [], {});
    const weak = holder(credential({ owner: alice, target: slice.credential.target, privileges: { control: true } }));
    expect((await weak.v3('Shutdown', {})).code).toBe(3);
    expect(await slice.v3('Shutdown', {})).toMatchObject({ code: 0, value: true });
    const status = await slice.v3('Status', {});
    expect([statesOf(status), status.output]).toEqual([
      ['geni_provisioned geni_notready'],
      'The slice has been shut down.',
    ]);
    const calls = [['Delete'], ['Renew', inHours(2)], ['PerformOperationalAction', 'geni_start'], ['Allocate', PAIR]];
    for (const [name, ...rest] of calls) expect((await slice.v3(name, ...rest, {})).code).toBe(11);
    await service.provisioning.operate(LOCAL_OPERATOR, (await slice.lease()).id, 'start');
    expect((await slice.v3('PerformOperationalAction', 'geni_stop', {})).code).toBe(0);
    expect((await slice.v3('Delete', {})).code).toBe(0);
  });
});

describe('bad calls', () => {
  const slice = aggregate.newSlice();
  const one = (options) => rspec(node('n', { interfaces: 0, ...options }));
  const group = (size) => `<group xmlns="urn:selvedge:rspec:1" size="${size}"/>`;
  const ends = node('a', { at: 'harbor' }) + node('b', { at: 'summit' });
  const user = (name) => [{ urn: `urn:publicid:IDN+x+user+${name}`, keys: [] }];

  it.each([
    [18, /slice, credentials, rspec, options/, 'Allocate'],
    [1, /rspec: /, 'Allocate', 5],
    [1, /rspec:1: /, 'Allocate', '<rspec'],
    [1, /not a request/, 'Allocate', rspec('', 'manifest')],
    [1, /Line 2: .*unknown-size/, 'Allocate', one({ type: 'mainframe' })],
    [1, /empty-request/, 'Allocate', one({ at: 'elsewhere.example' })],
    [1, /geni_end_time: Give a time/, 'Allocate', PAIR, { geni_end_time: '2031-02-31T00:00:00Z' }],
    [1, /login name/, 'Provision', { geni_users: user('a;b') }],
    [1, /geni_rspec_version is required/, 'Describe', {}],
    [4, /version 3/, 'Describe', { geni_rspec_version: { type: 'ProtoGENI', version: 2 } }],
    [12, /no slivers/, 'Provision', {}],
    [13, /Speaks-for/, 'Allocate', PAIR, { geni_speaking_for: bob.urn }],
    [25, /insufficient-bandwidth/, 'Allocate', rspec(ends + link('l', ['a:0', 'b:0'], { capacity: '900Gbps' }))],
    [
      26,
      /no-host-large-enough/,
      'Allocate',
      one({ inside: '<component xmlns="urn:selvedge:rspec:1" kind="GPU" count="9"/>' }),
    ],
    [26, /insufficient-capacity/, 'Allocate', one({ at: 'harbor', inside: group(5000) })],
  ])('get code %i and %s, and change nothing', async (code, output, ...parameters) => {
    const { version } = service.broker;
    expect(await slice.v3(...parameters)).toMatchObject({ code, output: expect.stringMatching(output) });
    expect(service.broker.version).toBe(version);
  });

  it("include one that is over the user's quota", async () => {
    await service.broker.quotas.set(bob.urn, { units: 1, cores: 1 });
    expect(await newSlice({ owner: bob }).v3('Allocate', PAIR, {})).toMatchObject({
      code: 7,
      output: expect.stringContaining('quota-exceeded'),
    });
  });
});

describeWithShared("GENI's schemas", () => {
  it('accept the advertisement and the manifest', async () => {
    const slice = await provisioned();
    const { value: advertisement } = await call(alice, 'ListResources', [sfa(slice.credential)], RSPEC_3);
    const { geni_rspec: manifest } = (await slice.v3('Describe', RSPEC_3)).value;
    expect([schemaErrors(advertisement, 'advertisement'), schemaErrors(advertisement, 'stitching')]).toEqual([[], []]);
    expect([schemaErrors(manifest, 'manifest'), schemaErrors(manifest, 'stitching')]).toEqual([[], []]);
  });
});
