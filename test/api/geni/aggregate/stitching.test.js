import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, it, onTestFinished } from 'vitest';
import { link, manager, node, path, port, rspec } from '../../../support/rspec/documents.js';
import { find, parse, pathsIn } from '../../../support/rspec/inspect.js';
import { row } from '../../../support/stitching.js';
import { federationOfTrust, openAggregate, RSPEC_3, sfa } from './support/aggregate.js';
import { inHours } from './support/credentials.js';

const trust = federationOfTrust();
afterAll(trust.remove);

const [A, T, B] = row(
  ['a.example', undefined, '100-102', { slots: 2 }],
  ['t.example', '2-4000', '2-4000', { translates: true, slots: 0 }],
  ['b.example', '200-202'],
);
let folders = 0;

async function aggregateOf(...advertisements) {
  const folder = join(trust.folder, `ads-${++folders}`);
  mkdirSync(folder);
  for (const [index, text] of advertisements.entries()) writeFileSync(join(folder, `${index}.xml`), text);
  const aggregate = await openAggregate(trust, { ads: [folder] });
  onTestFinished(aggregate.close);
  return aggregate;
}

/** A circuit from a to b, with the tag suggested on each of its four hops. */
function circuit(tags, addressee) {
  const ports = [
    port('a.example', 'right'),
    port('t.example', 'left'),
    port('t.example', 'right'),
    port('b.example', 'left'),
  ];
  const hops = ports.map((urn, index) => [index + 1, urn, tags[index], index < 2 ? '100-102' : '200-202']);
  const nodes = node('a', { at: 'a.example' }) + node('b', { at: 'b.example', inside: '<x:y xmlns:x="urn:x" z="1"/>' });
  const head = `<!-- Resource request for stitching for:\n\tSlice: s\n\t at AM:\n\tURN: ${manager(addressee)}\n\tURL: x\n -->`;
  return (addressee ? head : '') + rspec(nodes + link('ab', ['a:0', 'b:0']) + path('ab', hops));
}

const tagsIn = ({ value, output }) => (value ? pathsIn(value.geni_rspec).ab.map(([, , tag]) => Number(tag)) : output);

describe('one aggregate among others', () => {
  it("books its own part, and hands back the others' untouched", async () => {
    const slice = (await aggregateOf(A)).newSlice();
    const request = circuit([101, 101, 200, 200]);
    const reply = await slice.v3('Allocate', request, {});
    expect(tagsIn(reply)).toEqual([101, 101, 200, 200]);
    expect(reply.value.geni_slivers).toHaveLength(2);
    const [asked, given] = [request, reply.value.geni_rspec].map((text) => find(parse(text), 'node')[1]);
    expect(given.attributes).toEqual(asked.attributes);
    expect(find(given, 'y')[0].attributes).toEqual({ z: '1' });
    expect((await slice.lease()).plan.nodes).toHaveLength(1);
  });

  it('names a taken tag and its hop, and books nothing', async () => {
    const { newSlice, service } = await aggregateOf(A);
    await newSlice().v3('Allocate', circuit([101, 101, 200, 200]), {});
    const [slice, { version }] = [newSlice(), service.broker];
    const refused = await slice.v2('CreateSliver', circuit([101, 101, 200, 200], 'a.example'), [], {});
    expect(refused.code).toBe(24);
    expect(refused.output).toContain(`VLAN tag 101 is not available on hop ${port('a.example', 'right')}.`);
    expect(refused.output).toContain('100,102');
    expect(await slice.v2('DeleteSliver', {})).toMatchObject({ code: 0, value: true });
    expect(service.broker.version).toBe(version);
    expect(tagsIn(await slice.v3('Allocate', circuit(['any', 101, 200, 200]), {}))[0]).toBe(100);
  });

  it('carries a circuit that only passes through', async () => {
    const reply = await (await aggregateOf(T)).newSlice().v3('Allocate', circuit([100, 100, 202, 202]), {});
    expect([tagsIn(reply), reply.value.geni_slivers.length]).toEqual([[100, 100, 202, 202], 1]);
  });

  it('advertises what is left, if asked to', async () => {
    const { newSlice, call, server } = await aggregateOf(A);
    const slices = [newSlice(), newSlice()];
    const advertised = async (geni_available) => {
      const reply = await call(trust.alice, 'ListResources', [sfa(slices[0].credential)], {
        ...RSPEC_3,
        geni_available,
      });
      const root = parse(reply.value);
      expect(find(root, 'aggregate')[0].attributes.url).toBe(server.aggregateUrl);
      const slots = find(root, 'node_type').map(({ attributes }) => attributes.type_slots);
      return [find(root, 'vlanRangeAvailability')[0].children[0], ...slots];
    };
    await slices[0].v3('Allocate', circuit([101, 101, 200, 200]), {});
    expect(await advertised(true)).toEqual(['100,102', '1']);
    await slices[1].v3('Allocate', circuit([100, 100, 200, 200]), {});
    expect([await advertised(true), await advertised(false)]).toEqual([['102'], ['100-102', '2']]);
  });

  it('renews as far as the next booking of its tag, if asked to', async () => {
    const { newSlice } = await aggregateOf(A);
    const [slice, request, start] = [newSlice(), circuit([101, 101, 200, 200]), inHours(30)];
    await slice.v2('CreateSliver', request, [], {});
    expect((await newSlice().v2('CreateSliver', request, [], { geni_start_time: start })).code).toBe(0);
    expect((await slice.v3('Renew', inHours(40), {})).code).toBe(7);
    expect((await slice.v3('Renew', inHours(40), { geni_extend_alap: true })).value[0].geni_expires).toBe(start);
  });
});

describe('several aggregates of one path', () => {
  it('are one lease, which each may be asked for once', async () => {
    const { newSlice, service } = await aggregateOf(A, T, B);
    const [slice, tags] = [newSlice(), [102, 102, 201, 201]];
    expect(tagsIn(await slice.v3('Allocate', circuit(tags, 'b.example'), {}))).toEqual(tags);
    const another = circuit(tags, 'a.example').replace('default-vm', 'XOSmall');
    for (const request of [another, circuit(tags), circuit(tags, 'b.example')]) {
      expect((await slice.v3('Allocate', request, {})).code).toBe(17);
    }
    for (const addressee of ['a.example', 't.example']) {
      expect(tagsIn(await slice.v3('Allocate', circuit(tags, addressee), {}))).toEqual(tags);
    }
    expect([...service.broker.liveSlices()]).toHaveLength(1);
  });

  it('each refuse only their own tags, and keep those granted before', async () => {
    const { newSlice } = await aggregateOf(A, T, B);
    await newSlice().v3('Allocate', circuit([100, 100, 200, 200]), {});
    const slice = newSlice();
    const leg = async (...given) => tagsIn(await slice.v3('Allocate', circuit(...given), {}));
    expect(await leg([100, 100, 200, 200], 'b.example')).toContain(`on hop ${port('b.example', 'left')}`);
    expect(await leg([100, 100, 200, 202], 'b.example')).toEqual([101, 101, 202, 202]);
    expect(await leg([100, 100, 200, 202], 'a.example')).toContain(`on hop ${port('a.example', 'right')}`);
    expect(await leg([102, 100, 200, 202], 'a.example')).toEqual([102, 102, 202, 202]);
    expect(await leg([102, 102, 202, 202], 't.example')).toEqual([102, 102, 202, 202]);
  });
});
