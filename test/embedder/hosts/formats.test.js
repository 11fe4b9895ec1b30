import { describe, expect, it } from 'vitest';
import { Substrate } from '../../../embedder/substrate.ts';
import { add, merge, split, subtract } from '../../../formats/algebra/algebra.ts';
import { manifestOf } from '../../../formats/manifest/manifest.ts';
import { readManifest } from '../../../formats/manifest/read-manifest.ts';
import { advertisementsRspec } from '../../../formats/rspec/advertisement/write.ts';
import { manifestRspec } from '../../../formats/rspec/manifest/write.ts';
import { readRequest } from '../../../reasoner/read-request.ts';
import { running } from '../../api/support/running.js';
import { describeFile, describeText, domainsOf } from '../../support/descriptions.js';
import { folderOf } from '../../support/folders.js';
import { projectFile } from '../../support/requirements.js';
import { planFor, reasonFor } from '../support.js';
import { asking, hostsOf, labText, shortForm } from './support.js';

const MESA = await describeFile(projectFile('fixtures/federation/mesa.ttl'));
const mesa = domainsOf([MESA]);
const offer = (graph) => [{ name: 'offer', graph }];
const WANTED = {
  nodes: [
    { id: '#a', cores: 2, hardwareType: 'r750', components: [{ kind: 'NIC' }, { kind: 'GPU', count: 2 }] },
    { id: '#g', count: 2, cores: 1, components: { kind: 'GPU', model: 'T4' } },
    { id: '#p', host: 'gpu3' },
  ],
  sets: { id: '#spread', type: 'Apart', by: 'host', elements: '#g' },
};
const { graph, request } = readRequest(await describeText(shortForm(WANTED)));
const plan = planFor(mesa, request);

describe('hosts and components', () => {
  it('come back from a manifest', async () => {
    const manifest = await manifestOf(graph, request, plan);
    expect(readManifest({ name: 'manifest', graph: manifest }).nodes).toEqual(plan.nodes);
  });

  it('are named in a manifest RSpec as they are in the advertisement RSpec', async () => {
    const { rspec } = await manifestRspec(graph, request, plan, { substrate: new Substrate(mesa) });
    const [, urn] = /component_id="([^"]+\+gpu1)"/.exec(rspec);
    expect(rspec).toContain('kind="SmartNIC" model="ConnectX-6"');
    const advertised = advertisementsRspec([MESA]);
    expect(advertised).toContain(`component_id="${urn}"`);
    const withoutNames = ({ id, aliases, ...host }) => host;
    const [{ pools }] = domainsOf([await describeText(advertised)]);
    expect(pools.map(({ hosts }) => hosts.map(withoutNames))).toEqual([mesa[0].pools[0].hosts.map(withoutNames)]);
  });

  it('are subtracted from an advertisement, and added back only once', async () => {
    const left = subtract([MESA], plan).graph;
    const a100 = await asking({ nodes: { id: '#n', components: { kind: 'GPU', model: 'A100' } } });
    expect(reasonFor(domainsOf(offer(left)), a100)).toMatchObject({ needed: 1, free: 0 });
    const restored = add(offer(left), plan).graph;
    expect(domainsOf(offer(restored))[0].pools).toEqual(mesa[0].pools);
    expect(add(offer(restored), plan).outcome).toBe('infeasible');
  });

  it.each(['VM', 'BareMetal'])('of a %s pool are split by whole hosts, and merge again', async (resourceType) => {
    const hosts = [...'abcd'].map((id) => ({ id: `#${id}`, cores: 8, components: { kind: 'GPU' } }));
    const ads = [await describeText(labText({ resourceType, hosts }))];
    const { share, rest } = split(ads, 0.5);
    const pair = await asking({ nodes: { id: '#n', resourceType, count: 2, cores: 8, components: { kind: 'GPU' } } });
    const used = [share, rest].flatMap((half) => hostsOf(planFor(domainsOf(offer(half)), pair)));
    expect(used.sort()).toEqual([...'abcd']);
    expect(domainsOf(offer(merge([offer(share), offer(rest)]).graph))[0].pools).toEqual(domainsOf(ads)[0].pools);
  });
});

describe('a server', () => {
  const hosts = [...'abc'].map((id) => ({ id: `#${id}`, cores: 8, components: { kind: 'SmartNIC', model: 'CX6' } }));
  const serving = () => running({ ads: [folderOf({ 'lab.json': labText({ hosts }) })] });
  const wanting = (node, more) => shortForm({ nodes: { id: '#n', cores: 2, ...node }, ...more });
  const NIC = { components: { kind: 'NIC' } };

  it('books a host through time, and repairs around one that fails', async () => {
    const { call } = await serving();
    const book = async (document) => (await call('POST', '/v1/slices', document)).json;
    const first = await book(wanting({ cores: 8 }));
    const second = await book(wanting(NIC));
    const later = await book(wanting({ cores: 8, host: 'a' }, { start: new Date(Date.now() + 2 * 86_400_000) }));
    expect([first, second, later].flatMap(hostsOf)).toEqual([...'aba']);

    expect((await call('POST', '/v1/failures', JSON.stringify({ element: 'b' }))).json.repaired).toEqual([second.id]);
    expect(hostsOf((await call('GET', `/v1/slices/${second.id}`)).json)).toEqual(['c']);
    expect((await book(wanting({ host: 'b' }))).reasons[0].code).toBe('host-failed');
    const [{ pools }] = (await call('GET', '/v1/federation')).json.domains;
    expect(pools[0]).toMatchObject({ booked: { cores: 10 }, hosts: [{}, {}, { components: [{ booked: 1 }] }] });
  });

  it("does not let a modify make a link faster than its pool's fastest port", async () => {
    const { call } = await running({ ads: [projectFile('fixtures/federation/mesa.ttl')] });
    const links = { id: '#lan', connects: ['#a', '#b'], bandwidth: '1 Gbit/s' };
    const { id } = (await call('POST', '/v1/slices', shortForm({ nodes: [{ id: '#a' }, { id: '#b' }], links }))).json;
    const change = (bandwidth) =>
      call(
        'PATCH',
        `/v1/slices/${id}`,
        shortForm({ image: undefined, type: 'Modify', changes: { subject: '#lan', bandwidth } }),
      );
    expect((await change('2 Gbit/s')).status).toBe(200);
    expect((await change('900 Tbit/s')).json.reasons[0].code).toBe('insufficient-bandwidth');
  });

  it('holds an owner to a quota of components, under every name that they have', async () => {
    const { call } = await serving();
    await call('PUT', '/v1/quotas/*', JSON.stringify({ components: { nic: 1 } }));
    const smart = wanting({ components: { kind: 'SmartNIC' } });
    expect((await call('POST', '/v1/slices', smart)).status).toBe(201);
    expect((await call('POST', '/v1/slices', smart)).json.reasons[0]).toMatchObject({
      code: 'quota-exceeded',
      needed: 1,
      free: 0,
    });
  });

  it.each([
    ['cores', { cores: 9 }],
    ['host', { host: 'urn:lab:stie#a' }],
  ])('follows a suggestion of %s', async (field, node) => {
    const { call } = await serving();
    const document = wanting(node);
    const [{ suggestion }] = (await call('POST', '/v1/embed', document)).json.reasons;
    const followed = (await call('POST', '/v1/follow', JSON.stringify({ document, suggestion }))).text;
    expect(JSON.parse(followed).nodes[field]).toBe(suggestion[field]);
  });
});
