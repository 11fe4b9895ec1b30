// Changes to circuits where features meet: trees, backups, failures and withdrawn advertisements.

import { describe, expect, it } from 'vitest';
import { LOCAL_OPERATOR as OPERATOR } from '../../api/index.ts';
import { outerPorts } from '../../embedder/changes/revise.ts';
import { folderOf } from '../support/folders.js';
import {
  edgeId,
  HOUR,
  linkOf,
  networkOf,
  passes,
  portId,
  RING,
  requestOf,
  routerId,
  serviceOn,
} from './support/networks.js';

const multipoint = { multipoint: true };
const ads = networkOf(RING, { a: multipoint, z: multipoint, near: multipoint });
const codesOf = ({ reasons }) => reasons.map(({ code }) => code);
const endsOf = ({ plan }) => Object.fromEntries(outerPorts(plan.links[0]).map(({ port, tag }) => [port, tag]));

async function running(links, folder = ads) {
  const bench = await serviceOn(folder);
  const { service } = bench;
  const slice = await bench.book(requestOf(links));
  const modify = (change) => {
    const content = JSON.stringify({ '@context': 'urn:selvedge:context', type: 'Modify', ...change });
    return service.slices.modify(OPERATOR, slice.id, { name: 'modify', content });
  };
  return {
    ...bench,
    slice,
    modify,
    set: (values) => modify({ changes: { subject: '#circuit', ...values } }),
    fail: (element) => service.provisioning.markFailed(OPERATOR, { element }),
    clear: (element) => service.provisioning.clearFailed(OPERATOR, { element }),
  };
}

describe('a link between stitch ports', () => {
  it('gains ends one after another, loses them by the names of their ports, and keeps the tags of the rest', async () => {
    const { slice, modify } = await running(linkOf('a', 'z', { tags: [120, 130] }));
    const gain = (name) => modify({ extend: { id: '#circuit', connects: { port: edgeId(name) } } });
    await gain('near');
    const tree = await gain('spur');
    expect(Object.keys(endsOf(tree)).sort()).toEqual(['a', 'near', 'spur', 'z'].map(edgeId));
    expect(endsOf(tree)).toMatchObject(endsOf(slice));
    const pruned = await modify({ remove: [edgeId('near'), { port: edgeId('spur') }] });
    expect(pruned.plan.links[0].paths).toEqual(slice.plan.links[0].paths);
  });

  it('lists the ends that one port could mean', async () => {
    const { modify } = await running(linkOf('a', 'a', { tags: [120, 130] }));
    const [{ message }] = (await modify({ remove: edgeId('a') })).reasons;
    expect(message).toMatch(/2 ends at .*#circuit-port> and .*#circuit-port-2>/);
    expect((await modify({ remove: 'elsewhere' })).reasons[0].message).toContain(`stitched at "${edgeId('a')}"`);
  });

  it.each([{ avoid: 'naer' }, { portTags: { port: 'naer', tags: 100 } }])(
    'refuses a mistyped name in %j',
    async (change) => {
      const { set } = await running(linkOf('a', 'z'));
      expect(codesOf(await set(change))).toEqual([expect.stringMatching(/^unknown-/)]);
    },
  );

  it('is repaired and changed after a place that it avoids has been withdrawn', async () => {
    const { service, slice, set, fail } = await running(linkOf('a', 'z', { avoid: routerId('spur') }));
    await service.advertisements.withdraw(OPERATOR, 'spur');
    expect((await fail('near')).repaired).toEqual([slice.id]);
    expect((await set({ bandwidth: 2e9 })).plan.links[0].bandwidth).toBe(2e9);
  });

  it('can be moved off a router that has been withdrawn', async () => {
    const { service, slice, current, fail } = await running(linkOf('a', 'z'));
    await service.advertisements.withdraw(OPERATOR, 'near');
    await fail(routerId('near'));
    const moved = await current(slice);
    expect([passes(moved, 'far1'), moved.reasons]).toEqual([true, []]);
  });

  it("is offered its port's own pool when its tag is taken", async () => {
    const port = (id) => ({ id, tags: '100-199' });
    const domain = { '@context': 'urn:selvedge:context', id: routerId('a'), type: 'Domain', translates: true };
    const folder = folderOf({ 'a.json': JSON.stringify({ ...domain, ports: ['a', 'z'].map(edgeId).map(port) }) });
    const link = linkOf('a', 'z', { tags: [120] });
    const { tryToBook } = await running(link, folder);
    expect((await tryToBook(requestOf(link))).reasons[0]).toMatchObject({ needed: '120', free: '100-119,121-199' });
  });
});

describe('a backup', () => {
  it('is added beside the path that a link has, although a cheaper pair would move it', async () => {
    const { slice, set } = await running(linkOf('a', 'z', { avoid: routerId('near') }));
    const { plan } = await set({ unset: 'avoid', backup: 'WireDisjoint' });
    expect(plan.links[0]).toMatchObject({ paths: slice.plan.links[0].paths, backup: expect.any(Array) });
    expect([plan.workflow, plan.warnings]).toEqual([slice.plan.workflow, []]);
  });

  it('comes back when the failure is cleared, and the traffic stays where it is', async () => {
    const { slice, current, fail, clear } = await running(linkOf('a', 'z', { backup: 'WireDisjoint' }));
    await fail('near');
    const switched = (await current(slice)).plan;
    await clear('near');
    const { plan } = await current(slice);
    expect(plan.links[0]).toMatchObject({ paths: switched.links[0].paths, backup: expect.any(Array) });
    expect([plan.workflow, plan.warnings]).toEqual([switched.workflow, []]);
  });

  it('of another kind is refused while there is none to be had', async () => {
    const { set, fail } = await running(linkOf('a', 'z', { backup: 'WireDisjoint' }));
    await fail('near');
    expect(codesOf(await set({ backup: 'DomainDisjoint' }))).not.toEqual([]);
    expect(codesOf(await set({ bandwidth: 2e9 }))).toEqual([]);
  });
});

describe('a slice with a part that is down', () => {
  const links = [linkOf('a', 'z'), linkOf('z', 'spur', { id: '#down' })];

  it('is still repaired where it can be, as the impact says', async () => {
    const { service, slice, current, fail } = await running(links);
    expect((await fail(portId('z', 'spur'))).repaired).toEqual([]);
    expect((await service.impact(OPERATOR, { elements: ['near'] })).slices).toMatchObject([{ effect: 'rerouted' }]);
    expect((await fail('near')).repaired).toEqual([slice.id]);
    expect(passes(await current(slice), 'far1')).toBe(true);
  });

  it('has its other parts repaired once there is room for them, with no controller', async () => {
    const { service, slice, book, current, fail } = await running(links);
    const hog = await book(requestOf(linkOf('far1', 'far2', { bandwidth: 10e9 })));
    await fail(portId('z', 'spur'));
    expect((await fail('near')).repaired).toEqual([]);
    await service.slices.close(OPERATOR, hog.id);
    await service.broker.provisioning.mend();
    expect(passes(await current(slice), 'far1')).toBe(true);
  });

  it('can be changed, but gains nothing on what has failed', async () => {
    const { modify, fail } = await running(links);
    await fail(portId('z', 'spur'));
    expect(codesOf(await modify({ changes: { subject: '#down', bandwidth: 1e8 } }))).toEqual([]);
    expect(codesOf(await modify({ links: linkOf('a', 'spur', { id: '#more' }) }))).toEqual(['port-failed']);
  });
});

it.each([
  ['has failed', ({ provisioning }) => provisioning.markFailed(OPERATOR, { element: 'near' })],
  [
    'has maintenance ahead',
    ({ maintenance }) =>
      maintenance.add(OPERATOR, { element: 'near', start: Date.now() + HOUR, end: Date.now() + 2 * HOUR }),
  ],
])('routes a new link around a router that %s, although another link of the slice ends there', async (_, mishap) => {
  const { service, modify } = await running(linkOf('a', 'near'));
  await mishap(service);
  expect(passes(await modify({ links: linkOf('a', 'z', { id: '#another' }) }), 'far1')).toBe(true);
});
