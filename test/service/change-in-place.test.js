import { describe, expect, it, onTestFinished } from 'vitest';
import { LOCAL_OPERATOR as ME } from '../../service/caller.ts';
import { Service } from '../../service/service.ts';
import { projectFile } from '../support/requirements.js';

const port = (urn, reservableBw = 1000) => ({ urn, reservableBw, reservableVlans: [{ floor: 2, ceiling: 99 }] });
/** Two routers with a customer port each, joined by two wires. */
const ROUTERS = {
  devices: ['a', 'b'].map((urn) => ({ urn, ports: [port(`${urn}:edge`, 5000), port(`${urn}:1`), port(`${urn}:2`)] })),
  adjcies: [1, 2].map((n) => ({ a: { port: `a:${n}` }, z: { port: `b:${n}` } })),
};
const HOUR = 3_600_000;
const at = (hours) => new Date(Date.UTC(2090, 0, 1, hours)).toISOString();
const source = (value) => ({ name: 'x', content: JSON.stringify({ '@context': 'urn:selvedge:context', ...value }) });
const codesOf = ({ reasons }) => reasons.map(({ code }) => code);

/** The wire that the circuit takes, and its tags at the customer ports. */
function routeOf({ plan, reasons }) {
  expect(reasons).toEqual([]);
  const [path] = plan.links[0].paths;
  const ends = [path[0].in, path.at(-1).out].sort((a, b) => a.port.localeCompare(b.port));
  return { wire: Number(path[0].out.port.at(-1)), tags: ends.map(({ tag }) => tag) };
}

async function open() {
  const service = await Service.open({ workers: false });
  onTestFinished(() => service.close());
  await service.advertisements.publish(ME, 'routers', { name: 'routers', content: JSON.stringify(ROUTERS) });
  const connects = [{ port: 'a:edge' }, { port: 'b:edge' }];
  return {
    service,
    book: (link, term) => service.slices.book(ME, source({ ...term, links: { id: '#c', connects, ...link } })),
    modify: ({ id }, change) => service.slices.modify(ME, id, source({ type: 'Modify', ...change })),
    read: ({ id }) => service.slices.get(ME, id),
  };
}

/** A circuit on tag 3 of wire 1, with tag 2 free. */
async function second(link, term) {
  const world = await open();
  const [first, slice] = [await world.book({}, term), await world.book(link, term)];
  await world.service.slices.close(ME, first.id);
  expect(routeOf(slice)).toEqual({ wire: 1, tags: [3, 3] });
  return { ...world, slice, set: (values) => world.modify(slice, { changes: { subject: '#c', ...values } }) };
}

describe('the tags at stitch ports', () => {
  it('survive a repair', async () => {
    const { service, slice, read } = await second();
    await service.provisioning.markFailed(ME, { element: 'a:1' });
    expect(routeOf(await read(slice))).toEqual({ wire: 2, tags: [3, 3] });
  });

  it('survive a link that is removed and added again', async () => {
    const { slice, modify } = await second();
    const links = { id: '#c', avoid: 'a:1', connects: [{ port: 'a:edge' }, { port: 'b:edge' }] };
    expect(routeOf(await modify(slice, { remove: '#c', links }))).toEqual({ wire: 2, tags: [3, 3] });
  });

  it('survive a switch to the backup', async () => {
    const { service, book, read } = await open();
    await book({ tags: 2 });
    const slice = await book({ backup: 'WireDisjoint' });
    const { wire, tags } = routeOf(slice);
    await service.provisioning.markFailed(ME, { element: `a:${wire}` });
    expect(routeOf(await read(slice))).toEqual({ wire: 3 - wire, tags });
  });

  it('change where that is asked for, and only there', async () => {
    const { set } = await second();
    expect(routeOf(await set({ portTags: { port: 'b:edge', tags: 50 } })).tags).toEqual([3, 50]);
    const { document, ...again } = await set({ portTags: { port: 'a:edge', tags: 60 } });
    expect(routeOf(again).tags).toEqual([60, 50]);
    expect(document).not.toContain('"50"');
  });
});

describe('a change of bandwidth', () => {
  it('keeps the route and its steps if they have room, and books the difference', async () => {
    const { slice, set, book } = await second({ bandwidth: '100M' });
    const grown = await set({ bandwidth: '900M' });
    expect(grown.plan).toEqual({ ...slice.plan, links: [{ ...slice.plan.links[0], bandwidth: 9e8 }] });
    expect((await book({ bandwidth: '200M', avoid: 'a:2' })).outcome).toBe('infeasible');
    await set({ bandwidth: '1M' });
    expect(routeOf(await book({ bandwidth: '900M', avoid: 'a:2' })).wire).toBe(1);
  });

  it('takes another route if it must, and changes nothing if there is none', async () => {
    const { slice, set, book, read } = await second({ bandwidth: '100M' });
    await book({ bandwidth: '500M', avoid: 'a:2' });
    expect((await set({ bandwidth: '2G' })).outcome).toBe('infeasible');
    expect(await read(slice)).toEqual(slice);
    expect(routeOf(await set({ bandwidth: '600M' }))).toEqual({ wire: 2, tags: [3, 3] });
  });

  it('may be to what one end sends', async () => {
    const { set } = await second({ bandwidth: 5 });
    const { plan } = await set({ port: 'b:edge', sends: '1k' });
    expect([plan.links[0].sends, routeOf({ plan, reasons: [] }).wire]).toEqual([[5, 1000], 1]);
    expect(codesOf(await set({ sends: 7 }))).toEqual(['bad-change']);
    expect((await set({ port: 'b:edge', unset: 'sends' })).plan.links[0].sends).toBeUndefined();
  });

  it('can be previewed', async () => {
    const { service, slice, read } = await second();
    const change = source({ type: 'Modify', changes: { subject: '#c', bandwidth: 7 } });
    expect((await service.slices.preview(ME, slice.id, change)).plan.links[0].bandwidth).toBe(7);
    expect(await read(slice)).toEqual(slice);
  });
});

describe('a constraint', () => {
  it('is set, replaced and unset, and moves the route only when it must', async () => {
    const { set } = await second();
    expect(routeOf(await set({ maxHops: 2 })).wire).toBe(1);
    expect(routeOf(await set({ avoid: 'a:1' }))).toEqual({ wire: 2, tags: [3, 3] });
    expect(routeOf(await set({ avoid: 'a:2' })).wire).toBe(1);
    const protectedOne = await set({ unset: ['avoid', 'maxHops'], backup: 'WireDisjoint' });
    expect(protectedOne.request.links[0].constraints).toEqual({ backup: 'wires' });
    expect(protectedOne.plan.links[0].backup).toHaveLength(2);
    expect((await set({ unset: 'backup' })).plan.links[0].backup).toBeUndefined();
  });

  it('that names a new stop binds a link that has lost its backup', async () => {
    const { service, book, modify } = await open();
    const slice = await book({ backup: 'WireDisjoint' });
    await service.provisioning.markFailed(ME, { element: 'a:2' });
    const via = (port) => modify(slice, { changes: { subject: '#c', via: port } });
    expect(codesOf(await via('b:2'))).not.toEqual([]);
    expect(routeOf(await via('b:1')).wire).toBe(1);
  });

  it('that is a list is replaced whole', async () => {
    const { set } = await second();
    expect(routeOf(await set({ route: ['a:2', 'b:2'] })).wire).toBe(2);
    const changed = await set({ route: ['a:1'], minimize: 'cost' });
    expect(routeOf(changed).wire).toBe(1);
    expect(changed.document).not.toContain('b:2');
  });

  it('is cleared by an empty list, and a null is refused as ambiguous', async () => {
    const { set } = await second({ avoid: 'a:2' });
    await expect(set({ bandwidth: 5, avoid: null })).rejects.toThrow('"avoid" is null in a change');
    expect((await set({ bandwidth: 5, avoid: [] })).request.links[0].constraints).toEqual({});
  });

  it('is validated as in a request', async () => {
    const { set } = await second();
    expect(codesOf(await set({ maxHops: 0 }))).toEqual(['out-of-range']);
    expect(codesOf(await set({ unset: 'nonsense' }))).toEqual(['cannot-change']);
  });
});

describe('the start of a reservation', () => {
  const runOf = ({ run, reasons }) =>
    run ? [run.start, run.end].map((time) => (time - Date.parse(at(0))) / HOUR) : reasons;

  it('moves with the length of a term, or up to its stated end', async () => {
    const { book, modify } = await open();
    expect(runOf(await modify(await book({}, { start: at(2), duration: '2h' }), { start: at(10) }))).toEqual([10, 12]);
    const slice = await book({}, { start: at(2), end: at(4) });
    expect(runOf(await modify(slice, { start: at(1) }))).toEqual([1, 4]);
    expect(codesOf(await modify(slice, { start: at(5) }))).toEqual(['term-over']);
    expect(runOf(await modify(slice, { start: at(5), end: at(8) }))).toEqual([5, 8]);
    expect(runOf(await modify(slice, { changes: { duration: '1h' } }))).toEqual([5, 6]);
  });

  it('keeps the route where it fits, and the end tags or else the old term', async () => {
    const { slice, book, modify, read } = await second({ bandwidth: '400M' }, { start: at(2), duration: '1h' });
    await book({ bandwidth: '900M' }, { start: at(5), duration: '1h' });
    await book({ tags: 3 }, { start: at(8), duration: '1h' });
    expect(routeOf(await modify(slice, { start: at(3) }))).toEqual({ wire: 1, tags: [3, 3] });
    expect(routeOf(await modify(slice, { start: at(5) }))).toEqual({ wire: 2, tags: [3, 3] });
    expect((await modify(slice, { start: at(8) })).outcome).toBe('infeasible');
    expect(runOf(await read(slice))).toEqual([5, 6]);
  });

  it('is not that of one link', async () => {
    const { set } = await second({}, { start: at(2), duration: '1h' });
    expect(codesOf(await set({ start: at(3) }))).toEqual(['bad-change']);
  });

  it('begins the slice if it is now, and cannot move after that', async () => {
    const { book, modify } = await open();
    const slice = await book({}, { start: at(2), duration: '1h' });
    expect((await modify(slice, { start: '2020-01-01T00:00:00Z' })).state).toBe('active');
    expect(codesOf(await modify(slice, { start: at(2) }))).toEqual(['cannot-change']);
  });
});

it('takes an undone modification out of the document, and leaves what a later one uses', async () => {
  const service = await Service.open({ ads: [projectFile('fixtures/federation')], workers: false });
  onTestFinished(() => service.close());
  const { id } = await service.slices.book(ME, source({ image: 'SiteDefaultImage', nodes: { id: '#a' } }));
  const { plane } = service.provisioning;
  await plane.claim('one', id);
  const image = 'https://images.example/new.xml';
  const add = (name) => service.slices.modify(ME, id, source({ type: 'Modify', nodes: { id: name, image } }));
  const { plan } = await add('#b');
  await add('#c');
  const { claim, revision } = await plane.claim('one', id);
  await plane.fail(claim, revision, { code: 'provisioning-failed', message: 'No.', element: plan.nodes[1].id });
  const { nodes } = (await add('#d')).request;
  expect(nodes.map((node) => [node.id.at(-1), node.image?.url])).toEqual([
    ['a', undefined],
    ['c', image],
    ['d', image],
  ]);
});

describe('inside a domain', () => {
  it('a circuit is repaired around an optical device that fails', async () => {
    const service = await Service.open({ ads: [projectFile('fixtures/federation')], workers: false });
    onTestFinished(() => service.close());
    const links = { id: '#c', connects: [{ port: 'lakes-institute' }, '#a'] };
    const slice = await service.slices.book(
      ME,
      source({ image: 'SiteDefaultImage', nodes: { id: '#a', domain: 'mesa' }, links }),
    );
    const switchesOf = ({ plan }) => plan.links[0].paths[0][0].inside.map(({ device }) => device.split('#')[1]);
    expect(switchesOf(slice)).toEqual(['north', 'west']);
    await service.provisioning.markFailed(ME, { element: 'west-panel' });
    expect(switchesOf(await service.slices.get(ME, slice.id))).toEqual(['north', 'east', 'west']);
  });

  it('a LAN joins nodes on three switches of a site that does not say it is multipoint', async () => {
    const { service } = await open();
    const ring = [0, 1, 2].map((n) => ({
      id: `#s${n}`,
      pools: { id: `#pool${n}`, resourceType: 'VM', units: 1 },
      ports: [
        { id: `#left${n}`, linkTo: `#right${(n + 2) % 3}` },
        { id: `#right${n}`, linkTo: `#left${(n + 1) % 3}` },
      ],
    }));
    const context = ['urn:selvedge:context', { '@base': 'urn:lab:site' }];
    const site = source({ '@context': context, id: '#lab', type: 'Domain', tags: '100-199', switches: ring });
    await service.advertisements.publish(ME, 'lab', site);
    const lan = { image: 'SiteDefaultImage', nodes: { id: '#g', count: 3 }, links: { connects: ['#g'] } };
    expect(await service.embed(source(lan))).toMatchObject({
      outcome: 'embedded',
      links: [{ paths: expect.any(Array) }],
    });
  });
});
