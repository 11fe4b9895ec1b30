import { isDeepStrictEqual } from 'node:util';
import { describe, expect, it } from 'vitest';
import { isDenial, LOCAL_OPERATOR as OPERATOR } from '../../api/index.ts';
import { seededChance } from '../../bench/measure.js';
import { eachTag, formatTags } from '../../model/tags.ts';
import {
  DAY,
  linkOf,
  networkOf,
  portId,
  RING,
  randomNetwork,
  requestOf,
  routerId,
  serviceOn,
} from './support/networks.js';

const SEEDS = [1, 2, 3, 4, 5, 6, 7, 8];
const NOW = Math.ceil(Date.now() / DAY) * DAY;
const during = (firstDay, lastDay) => ({ start: NOW + firstDay * DAY, end: NOW + lastDay * DAY });
const effectsOf = ({ slices }) => Object.fromEntries(slices.map(({ id, effect }) => [id, effect]));

async function loadedNetwork(seed, count) {
  const network = randomNetwork(seededChance(seed));
  const { ends, pick } = network;
  const bench = await serviceOn(network.ads);
  const slices = [];
  for (let index = 0; index < count; index++) {
    const link = linkOf(...ends(), {
      bandwidth: pick([3e8, 7e8, 1e9]),
      backup: pick([undefined, undefined, 'WireDisjoint']),
    });
    slices.push(await bench.tryToBook(requestOf(link, pick([{ end: NOW + 9 * DAY }, during(1, 3), during(2, 5)]))));
  }
  return { ...network, ...bench, slices: slices.filter((slice) => !isDenial(slice)) };
}

describe('impact', () => {
  it('agrees with really failing the element, and so does the list of single failures', async () => {
    const seen = new Set();
    for (const seed of SEEDS) {
      const { service, current, slices, names, wires, pick } = await loadedNetwork(seed, 16);
      for (const element of [portId(...pick(wires)), routerId(pick(names))]) {
        const before = await Promise.all(slices.map(current));
        const { version } = service.broker;
        const foreseen = effectsOf(await service.impact(OPERATOR, { elements: [element] }));
        const single = (await service.singleFailures(OPERATOR)).find((failure) => failure.element === element);
        expect(service.broker.version).toBe(version);

        const { unrepaired } = await service.provisioning.markFailed(OPERATOR, { element });
        const real = {};
        for (const { id, plan } of before) {
          const [was, is] = [plan.links[0], (await current({ id })).plan.links[0]];
          if (!JSON.stringify(was.paths).includes(`"${element}"`)) continue;
          const isLost = unrepaired.some(({ slice }) => slice === id);
          real[id] = isLost ? 'lost' : isDeepStrictEqual(is.paths, [was.backup]) ? 'backup' : 'rerouted';
          seen.add(real[id]);
        }
        expect(foreseen).toEqual(real);
        expect(single?.lost ?? []).toEqual(Object.keys(real).filter((id) => real[id] === 'lost'));
      }
    }
    expect(seen.size).toBe(3);
  });

  it('makes slices compete for the way round, and looks only at those in the window', async () => {
    const { service, book } = await serviceOn(
      networkOf(RING.map(([a, b]) => [a, b, { bandwidth: a === 'far1' ? 1e9 : 9e9 }])),
    );
    const [first, second, later] = [
      await book(requestOf(linkOf('a', 'z'), during(1, 3))),
      await book(requestOf(linkOf('a', 'z'), during(1, 3))),
      await book(requestOf(linkOf('a', 'z'), during(5, 6))),
    ];
    const impact = async (window) => effectsOf(await service.impact(OPERATOR, { elements: ['near'], ...window }));
    expect(await impact(during(2, 4))).toEqual({ [first.id]: 'rerouted', [second.id]: 'lost' });
    expect(await impact(during(3, 9))).toEqual({ [later.id]: 'rerouted' });
  });

  it('takes a risk for all the wires that share it, and is for operators', async () => {
    const wires = RING.map(([a, b]) => [a, b, a === 'a' ? { risks: 'bridge' } : {}]);
    const { service, book } = await serviceOn(networkOf(wires));
    const { id } = await book(requestOf(linkOf('a', 'z', { backup: 'WireDisjoint' })));
    const impact = (element, caller = OPERATOR) => service.impact(caller, { elements: [element] });
    expect(effectsOf(await impact('bridge'))).toEqual({ [id]: 'lost' });
    expect(effectsOf(await impact('near'))).toEqual({ [id]: 'backup' });
    expect(await impact('far1')).toMatchObject({ slices: [], backupsHit: [id] });
    await expect(impact('near', { name: 'local', role: 'user' })).rejects.toMatchObject({ code: 'forbidden' });
  });
});

describe('availability', () => {
  it.each(SEEDS)('is just what can be booked, on network %i', async (seed) => {
    const { service, ends } = await loadedNetwork(seed, 8);
    const pair = ends();
    const fits = async (facts, term) =>
      (await service.embed(requestOf(linkOf(...pair, facts), term))).outcome === 'embedded';
    const { links } = await service.availability(OPERATOR, requestOf(linkOf(...pair), during(0, 6)));
    for (const { available, bandwidth, start, end } of [{ ...links[0], ...during(0, 6) }, ...links[0].periods]) {
      expect(await fits({ bandwidth }, { start, end })).toBe(available);
      expect(await fits({ bandwidth: bandwidth + 1 }, { start, end })).toBe(false);
    }
    for (const { port, tags } of links[0].ends) {
      const bookable = [];
      for (const tag of [...eachTag([100, 113]), 199]) {
        const pinned = pair.map((name) => (port.includes(`/${name}#`) ? `${tag}` : undefined));
        if (await fits({ bandwidth: links[0].bandwidth, tags: pinned }, during(0, 6))) bookable.push(tag);
      }
      expect([...eachTag(tags)].filter((tag) => tag <= 113 || tag === 199)).toEqual(bookable);
    }
  });

  it('changes with bookings and maintenance through the term', async () => {
    const { service, book } = await serviceOn(networkOf(RING));
    await book(requestOf(linkOf('z', 'spur', { bandwidth: 4e9, tags: ['100', '150'] }), during(1, 2)));
    await service.maintenance.add(OPERATOR, { element: 'spur', ...during(3, 4) });
    const { links, reasons } = await service.availability(OPERATOR, requestOf(linkOf('a', 'spur'), during(0, 5)));
    const atSpur = (ends) => formatTags(ends.find(({ port }) => port.includes('spur')).tags);
    expect(
      links[0].periods.map(({ start, bandwidth, ends }) => [(start - NOW) / DAY, bandwidth, atSpur(ends)]),
    ).toEqual([
      [0, 10e9, '100-199'],
      [1, 6e9, '100-149,151-199'],
      [2, 10e9, '100-199'],
      [3, 0, ''],
      [4, 10e9, '100-199'],
    ]);
    expect([links[0].available, reasons[0].code]).toEqual([false, 'under-maintenance']);
  });

  it('is cut where its own ports change, however many other bookings there are', async () => {
    const { service, book } = await serviceOn(networkOf(RING));
    for (let n = 1; n < 40; n++) await book(requestOf(linkOf('far1', 'far2'), during(n / 8, n / 8 + 0.1)));
    await book(requestOf(linkOf('z', 'spur', { bandwidth: 4e9 }), during(1.03125, 2.03125)));
    const { links } = await service.availability(OPERATOR, requestOf(linkOf('z', 'spur'), during(0, 5)));
    expect(links[0].periods.map(({ start }) => (start - NOW) / DAY)).toEqual([0, 1.03125, 2.03125]);
  });

  it('gives each of two ends on one port all the tags that it could have', async () => {
    const { service } = await serviceOn(networkOf(RING));
    const tagsOf = async (tags) => {
      const { links } = await service.availability(OPERATOR, requestOf(linkOf('a', 'a', { tags })));
      return links[0].ends.map((end) => formatTags(end.tags));
    };
    expect(await tagsOf([])).toEqual(['100-199', '100-199']);
    expect(await tagsOf(['101'])).toEqual(['101', '100,102-199']);
  });

  it('offers nothing to a caller who may have no more slices', async () => {
    const { service, book } = await serviceOn(networkOf(RING));
    await service.broker.quotas.set('*', { slices: 1 });
    await book(requestOf(linkOf('a', 'z')));
    expect((await service.availability(OPERATOR, requestOf(linkOf('a', 'z')))).reasons[0].code).toBe('quota-exceeded');
  });

  it("shares room between a request's links, and keeps within the caller's quota", async () => {
    const { service, book } = await serviceOn(networkOf(RING));
    const both = (first, second) =>
      requestOf([
        linkOf('a', 'spur', { id: '#one', bandwidth: first }),
        linkOf('near', 'spur', { id: '#two', bandwidth: second }),
      ]);
    const most = async (caller) =>
      (await service.availability(caller, both(3e9, 1e9))).links.map(({ bandwidth }) => bandwidth);
    await service.broker.quotas.set('small', { bandwidth: 5e9 });
    expect(await most({ name: 'small', role: 'user' })).toEqual([3.5e9, 1.5e9]);
    expect(await most(OPERATOR)).toEqual([6e9, 4e9]);
    await book(both(6e9, 4e9));
  });

  it('answers for the links that can be had, although another cannot', async () => {
    const { service } = await serviceOn(networkOf(RING));
    const request = requestOf([linkOf('a', 'spur', { id: '#one', avoid: 'z' }), linkOf('a', 'near', { id: '#two' })]);
    const { links } = await service.availability(OPERATOR, request);
    expect(links.map(({ available, bandwidth }) => [available, bandwidth])).toEqual([
      [false, 0],
      [true, 10e9],
    ]);
    expect((await service.availability(OPERATOR, requestOf(linkOf('a', 'nowhere')))).reasons[0].code).toBe(
      'unknown-port',
    );
  });
});
