import { describe, expect, it } from 'vitest';
import { localName } from '../../../model/names.ts';
import { peerFinder } from '../../../model/peers.ts';
import { codesOf, fixture, planOf, site, stepOf } from './support.js';

const BLOGS = JSON.parse(fixture('blogs.jsonld'));
const ADD = JSON.parse(fixture('add-blogs.jsonld'));

const threeBlogs = async (substrate) => (await planOf(BLOGS, substrate)).modify(ADD);
const placesOf = ({ plan }) =>
  Object.fromEntries(
    plan.facets.map(({ id, bindings, nodes }) => [
      localName(id),
      [bindings[0].node, ...nodes].map(localName).join(' '),
    ]),
  );

describe('facets', () => {
  it('leave a placeholder empty until one is instantiated, and again afterwards', async () => {
    const names = ({ plan }) => plan.nodes.map(({ id }) => localName(id));
    expect(names(await planOf(BLOGS))).toEqual(['balancer', 'databases/0']);
    const emptied = await (await threeBlogs()).modify({ remove: ['#cooking', '#sailing', '#travel'] });
    expect(names(emptied)).toEqual(['balancer', 'databases/0', 'databases/1']);
    expect(placesOf(await emptied.modify({ instances: { id: '#news', facet: '#blog' } })).news).toMatch(
      /servers\/7 servers\/8$/,
    );
  });

  it('are wired only to their own parts, and grow the shared group when it is full', async () => {
    const slice = await threeBlogs();
    const { plan } = slice;
    expect(slice.warnings.map(({ code }) => code)).toEqual(['group-grown']);
    expect(placesOf(slice)).toEqual({
      cooking: 'databases/0 servers/0 servers/1',
      sailing: 'databases/1 servers/2 servers/3',
      travel: 'databases/0 servers/4 servers/5 servers/6',
    });
    const addressOf = (id) => plan.nodes.find((node) => node.id === id).interfaces[0].address;
    const peersOf = peerFinder(plan);
    for (const { id, bindings, nodes } of plan.facets) {
      const [database, path] = bindings;
      expect(peersOf(path.node, { instance: id, port: path.port })).toEqual({ requests: nodes.map(addressOf) });
      expect(peersOf(path.node)).toBeUndefined();
      for (const node of nodes) expect(peersOf(node)).toEqual({ queries: [addressOf(database.node)] });
    }
    expect(stepOf(plan, 'servers/2').after).toEqual(['lan@harbor', 'sailing/database@databases/1']);
    expect(stepOf(plan, 'sailing/path@balancer').after).toEqual(['balancer', 'servers/2', 'servers/3']);
  });

  it('use the room that one leaves, and never its names', async () => {
    const slice = await (await threeBlogs()).modify({
      remove: '#cooking',
      instances: [
        { id: '#art', facet: '#blog' },
        { id: '#news', facet: '#blog' },
      ],
    });
    const { art, news, ...others } = placesOf(slice);
    expect(slice.warnings).toEqual([]);
    expect(others).toEqual({
      sailing: 'databases/1 servers/2 servers/3',
      travel: 'databases/0 servers/4 servers/5 servers/6',
    });
    expect([art, news]).toEqual(['databases/0 servers/7 servers/8', 'databases/1 servers/10 servers/9']);
  });

  it('are resized one at a time, and not through their placeholder', async () => {
    const slice = await threeBlogs();
    const changes = [
      { subject: '#cooking', increaseBy: 1 },
      { subject: '#travel', decreaseBy: 2 },
    ];
    expect(placesOf(await slice.modify({ changes }))).toEqual({
      ...placesOf(slice),
      cooking: 'databases/0 servers/0 servers/1 servers/7',
      travel: 'databases/0 servers/4',
    });
    expect(codesOf(await slice.modify({ remove: '#servers/0' }))).toEqual(['bad-change servers']);
    expect(codesOf(await slice.modify({ changes: { subject: '#cooking', decreaseBy: 2 } }))).toEqual([
      'bad-change cooking',
    ]);
  });

  it('take their placeholder with them, and never a machine that is running', async () => {
    const slice = await threeBlogs();
    expect(codesOf(await slice.modify({ remove: ['#blog', '#cooking', '#travel'] }))).toEqual(['bad-change blog']);
    expect(codesOf(await slice.modify({ facets: { id: '#f', brings: '#balancer' } }))).toEqual(['bad-facet balancer']);
    const { plan } = await slice.modify({ remove: ['#blog', '#cooking', '#sailing', '#travel'] });
    expect(plan.nodes.map(({ id }) => localName(id))).toEqual(['balancer', 'databases/0', 'databases/1']);
  });

  it('fill a point-to-point link that waits for their members', async () => {
    const [balancer, databases, servers] = BLOGS.links.connects;
    const links = [{ connects: [balancer, servers] }, { connects: [servers, databases] }];
    const { plan } = await (await planOf({ ...BLOGS, links })).modify(ADD);
    expect(plan.nodes.at(-1).interfaces).toHaveLength(2);
    expect(plan.warnings).toEqual([]);
  });

  it('move off a member that is removed, if the others have room', async () => {
    const slice = await threeBlogs();
    expect((await slice.modify({ remove: '#databases/1' })).plan.reasons).toMatchObject([
      { code: 'facet-no-room', needed: 3, free: 2, suggestion: { count: 2 } },
    ]);
    const moved = await slice.modify({ remove: ['#databases/1', '#travel'] });
    expect(placesOf(moved).sailing).toBe('databases/0 servers/2 servers/3');
  });

  it('can be declared on a live slice, with components of their own', async () => {
    const slice = await (await threeBlogs()).modify({
      nodes: { id: '#wikis' },
      extend: { id: '#lan', connects: { node: '#wikis', address: '10.0.9.1/16' } },
      facets: { id: '#wiki', binds: '#database', brings: '#wikis' },
      channels: { id: '#pages', from: '#wikis', to: '#database' },
      instances: { id: '#notes', facet: '#wiki' },
    });
    expect(placesOf(slice).notes).toBe('databases/1 wikis/0');
    expect(slice.plan.channels.filter(({ instance }) => instance.endsWith('notes'))).toMatchObject([
      { addresses: { 1: '10.0.1.2' } },
    ]);
  });

  it('are refused, with no count that cannot be followed, when the site is full or a bound is unmet', async () => {
    const { reasons } = (await threeBlogs(site(11))).plan;
    expect(reasons.map(({ suggestion }) => suggestion?.count)).toEqual(reasons.map(() => undefined));
    const refused = await (await threeBlogs()).modify({ deployment: { channel: '#requests', targets: 3 } });
    expect(refused.plan.reasons.map(({ message }) => message.split('. ').at(-1))).toEqual([
      'It could be met if cooking brought 3.',
      'It could be met if sailing brought 3.',
    ]);
  });
});
