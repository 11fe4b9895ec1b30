import { describe, expect, it, vi } from 'vitest';
import { embed } from '../../../embedder/embed.ts';
import { describeWithPostgres } from '../../support/postgres.js';
import { usePostgres } from '../support/databases.js';
import { circuit, HOUR, link, machine, openWorld, requestFor, T0, twoSites, vm } from '../support/world.js';

const domains = twoSites({ cores: 2000, tags: [100, 199] });
const group = { members: Array.from({ length: 150 }, (_, n) => n) };
const large = requestFor([vm('a', 1, 'east', { group }), vm('b', 1, 'west')], [link('ab', 'a', 'b')]);
const tagOf = ({ plan }) => plan.links[0].paths[0][0].out.tag;

/** Searches for the large request outside the lock, and awaits `meanwhile` before it answers. */
const slowSearcher = (meanwhile = () => new Promise(setImmediate)) => ({
  quickBudget: ({ nodes }) => (nodes[0].group ? 0 : 100_000),
  search: vi.fn(async (...question) => {
    await meanwhile();
    return embed(...question);
  }),
});

async function bookTenAtOnce(worlds) {
  const slices = await Promise.all(Array.from({ length: 10 }, (_, n) => worlds[n % worlds.length].book(large)));
  expect(new Set(slices.map(tagOf)).size).toBe(10);
}

describe('large bookings', () => {
  it('that come at once are all made, with two searches each at most', async () => {
    const searcher = slowSearcher();
    await bookTenAtOnce([await openWorld({ domains, searcher })]);
    expect(searcher.search.mock.calls.length).toBeLessThan(20);
  });

  it('are not starved by small ones that keep taking the tag that they chose', async () => {
    const world = await openWorld({ domains, searcher: slowSearcher(() => world.book(circuit())) });
    expect(tagOf(await world.book(large))).toBe(102);
  });
});

describeWithPostgres('two replicas', () => {
  const newLocation = usePostgres();
  const replicas = async (options) => {
    const location = await newLocation();
    return Promise.all([0, 1].map(() => openWorld({ location, domains, ...options?.() })));
  };

  it('make ten large bookings that come at once', async () => {
    await bookTenAtOnce(await replicas(() => ({ searcher: slowSearcher() })));
  });

  it('add up extensions that overlap', async () => {
    const worlds = await replicas();
    const { id } = await worlds[0].book(machine(1));
    await Promise.all(Array.from({ length: 20 }, (_, n) => worlds[n % 2].broker.renew(id, { extend: n + 1 })));
    expect((await worlds[1].broker.get(id)).run.end).toBe(T0 + HOUR + 210);
  });
});

describe('a long queue', () => {
  const waiting = (n) =>
    requestFor([vm('a', 5, 'east'), vm('b', 1, 'west')], [link('ab', 'a', 'b', n)], { bestEffort: true });

  it('is not searched for a renewal, and only its newcomer for a booking', async () => {
    const quickBudget = vi.fn(() => 100_000);
    const { book, broker } = await openWorld({ searcher: { quickBudget } });
    const { id } = await book(machine(4));
    for (let n = 0; n < 20; n++) await book(waiting(n));
    quickBudget.mockClear();
    await broker.renew(id, { extend: HOUR });
    expect(quickBudget).not.toHaveBeenCalled();
    await book(waiting(20));
    expect(quickBudget).toHaveBeenCalledTimes(2);
  });

  it('is served the same when each search uses up a write', async () => {
    async function statesAfterClosing() {
      const { book, broker, stateOf } = await openWorld();
      const blockers = [await book(machine(4)), await book(machine(4))];
      const slices = [];
      for (const [cores, hours] of [
        [8, 1],
        [3, 2],
        [3, 0.5],
        [2, 0.25],
        [1, 0.5],
        [1, 3],
      ])
        slices.push(await book(machine(cores, { bestEffort: true, duration: hours * HOUR })));
      await broker.close(blockers[0].id);
      return Promise.all(slices.map(stateOf));
    }
    const unhurried = await statesAfterClosing();
    let now = 0;
    const clock = vi.spyOn(performance, 'now').mockImplementation(() => 1000 * now++);
    expect(await statesAfterClosing().finally(() => clock.mockRestore())).toEqual(unhurried);
    expect(unhurried).toEqual(['queued', 'queued', 'queued', 'active', 'active', 'queued']);
  });
});
