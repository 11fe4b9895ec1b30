// Slices whose providers restate latencies, risks or hardware types while they run.

import { describe, expect, it } from 'vitest';
import { LOCAL_OPERATOR as OPERATOR } from '../../api/index.ts';
import { linkOf, requestOf, serviceOn } from './support/networks.js';

const sourceOf = (document) => ({
  name: 'document',
  content: JSON.stringify({ '@context': 'urn:selvedge:context', ...document }),
});
const id = (name, part) => `https://net.example/${name}#${part}`;
const WIRES = ['a-z', 'a-m', 'm-z', 'a-n', 'n-z'];

/** Three ways from a to z. `facts` are by wire, and `types` are those of a's two hosts. */
function network({ facts = {}, types = ['fast', 'fast'] } = {}) {
  const portsOf = (name) =>
    WIRES.filter((wire) => wire.includes(name)).map((wire) => {
      const peer = wire.replace(name, '').replace('-', '');
      return { id: id(name, `to-${peer}`), linkTo: id(peer, `to-${name}`), latency: 1, ...facts[wire] };
    });
  const hosts = types.map((hardwareType, index) => ({ id: id('a', `host${index}`), cores: 8, hardwareType }));
  const domains = ['a', 'm', 'n', 'z'].map((name) => ({
    id: id(name, name),
    type: 'Domain',
    translates: true,
    ports: [...portsOf(name), { id: id(name, 'to-customer') }],
    ...(name === 'a' && { pools: { id: id('a', 'vms'), resourceType: 'VM', hosts } }),
  }));
  return sourceOf({ '@graph': domains });
}

async function restated(links, more, change) {
  const { service, book, current } = await serviceOn();
  await service.advertisements.publish(OPERATOR, 'net', network());
  const slice = await book(requestOf(links, more));
  await service.advertisements.publish(OPERATOR, 'net', network(change));
  return {
    slice,
    current: () => current(slice),
    modify: (values) => service.slices.modify(OPERATOR, slice.id, sourceOf({ type: 'Modify', ...values })),
    fail: (element) => service.provisioning.markFailed(OPERATOR, { element }),
  };
}

const everywhere = (fact) => ({ facts: Object.fromEntries(WIRES.map((wire) => [wire, fact])) });
const SLOW = { facts: { 'a-z': { latency: 50 } } };
const waysOf = ({ plan }, link = '#circuit') => {
  const { paths, backup } = plan.links.find(({ id }) => id.endsWith(link));
  return { paths, backup };
};
const domainsOf = (slice, link) => waysOf(slice, link).paths[0].map(({ domain }) => domain.at(-1));
const ANOTHER = { links: linkOf('m', 'n', { id: '#another' }) };

describe('a part that an advertisement has outdated', () => {
  it.each([
    ['its latency, where another way would do', { maxLatency: 5 }, SLOW],
    ['its latency, where none would', { maxLatency: 5 }, everywhere({ latency: 50 })],
    ['a latency that is no longer known', { minimize: 'latency' }, everywhere({ latency: undefined })],
    ['a risk that its backup shares', { backup: 'RiskDisjoint' }, everywhere({ risks: 'duct' })],
  ])('stays through another change, with a warning: %s', async (_, constraints, change) => {
    const { slice, modify } = await restated(linkOf('a', 'z', constraints), {}, change);
    const changed = await modify(ANOTHER);
    expect(waysOf(changed)).toEqual(waysOf(slice));
    expect(changed.plan.warnings).toMatchObject([{ code: 'constraint-unmet', element: slice.plan.links[0].id }]);
    expect(changed.request.links.find(({ id }) => id.endsWith('#circuit'))).toEqual(slice.request.links[0]);
  });

  it('stays if it is one of a set that now shares a risk', async () => {
    const links = [linkOf('a', 'z'), linkOf('a', 'z', { id: '#twin' })];
    const sets = { type: 'Apart', disjoint: 'RiskDisjoint', elements: ['#circuit', '#twin'] };
    const { slice, modify } = await restated(links, { sets }, everywhere({ risks: 'duct' }));
    expect(waysOf(await modify(ANOTHER), '#twin')).toEqual(waysOf(slice, '#twin'));
  });

  it('keeps its host when that is given another type', async () => {
    const nodes = { id: '#node', hardwareType: 'fast', cores: 1, image: 'SiteDefaultImage' };
    const { slice, modify } = await restated(undefined, { nodes }, { types: ['renamed', 'fast'] });
    expect(slice.plan.nodes[0].host).toBe(id('a', 'host0'));
    expect((await modify(ANOTHER)).plan.nodes).toEqual(slice.plan.nodes);
  });

  it('does not block the repair of another link', async () => {
    const links = [linkOf('a', 'z', { maxLatency: 5 }), linkOf('a', 'm', { id: '#other' })];
    const { slice, fail, current } = await restated(links, {}, everywhere({ latency: 50 }));
    await fail(id('a', 'to-m'));
    expect(waysOf(await current())).toEqual(waysOf(slice));
    expect(domainsOf(await current(), '#other')).toEqual(['a', 'z', 'm']);
  });

  it('is held to its wishes once it has to move, or states new ones', async () => {
    const slow = { facts: { ...SLOW.facts, 'a-m': { latency: 50, metric: 1 } } };
    const first = await restated(linkOf('a', 'z', { maxLatency: 5 }), {}, slow);
    await first.fail(id('a', 'to-z'));
    expect(domainsOf(await first.current())).toEqual(['a', 'n', 'z']);
    const second = await restated(linkOf('a', 'z', { maxLatency: 5 }), {}, slow);
    expect(domainsOf(await second.modify({ changes: { subject: '#circuit', maxLatency: 6 } }))).toEqual([
      'a',
      'n',
      'z',
    ]);
  });
});

describe('a name that a later advertisement repeats', () => {
  const twin = (nickname) =>
    sourceOf({
      id: id('twin', 'twin'),
      type: 'Domain',
      ports: { id: id('twin', 'port'), name: nickname },
      pools: { id: id('twin', 'vms'), resourceType: 'VM', hosts: { id: id('twin', 'host0'), cores: 8 } },
    });

  it.each(['lab', 'm', 'n'])('still means what the slice has: host0 and %s', async (nickname) => {
    const { service, book, current } = await serviceOn();
    const net = JSON.parse(network().content);
    net['@graph'][3].ports.at(-1).name = 'lab';
    await service.advertisements.publish(OPERATOR, 'net', sourceOf(net));
    const nodes = { id: '#node', host: 'host0', cores: 1, image: 'SiteDefaultImage' };
    const links = [
      { id: '#circuit', connects: ['#node', { port: 'lab' }], avoid: 'n' },
      linkOf('a', 'z', { id: '#guided', via: 'm' }),
    ];
    const slice = await book(requestOf(links, { nodes }));
    await service.advertisements.publish(OPERATOR, 'twin', twin(nickname));

    await service.provisioning.markFailed(OPERATOR, { element: id('a', 'to-z') });
    const repaired = await current(slice);
    expect(domainsOf(repaired)).toEqual(['a', 'm', 'z']);
    expect(waysOf(repaired, '#guided')).toEqual(waysOf(slice, '#guided'));
    expect(repaired.plan.nodes[0].host).toBe(id('a', 'host0'));

    const added = sourceOf({ type: 'Modify', nodes: { ...nodes, id: '#new' } });
    expect((await service.slices.modify(OPERATOR, slice.id, added)).reasons).toMatchObject([
      { code: 'ambiguous-name' },
    ]);
  });
});
