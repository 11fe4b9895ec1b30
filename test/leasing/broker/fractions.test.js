import { describe, expect, it } from 'vitest';
import { codesOf, HOUR, openWorld, requestFor, T0, twoSites, vm } from '../support/world.js';

const threeGigabytes = twoSites().map((site) => ({ ...site, pools: [{ ...site.pools[0], capacity: { disk: 3 } }] }));
const disks = (count) =>
  requestFor(Array.from({ length: count }, (_, n) => vm(`n${n}`, 0, 'east', { size: { disk: 0.1 } })));

describe('thirty disks of 0.1 GB in a pool of 3 GB', () => {
  it.each([
    ['in one slice', 1, 30],
    ['in thirty slices', 30, 1],
  ])('fill it exactly and can be renewed, %s', async (_, slices, each) => {
    const { broker, ask, book, advertise } = await openWorld({ domains: threeGigabytes });
    const booked = [];
    for (let n = 0; n < slices; n++) booked.push(await book(disks(each)));
    expect(codesOf(await ask(disks(1)))).toContain('insufficient-capacity');
    for (const { id } of booked) {
      expect(await broker.renew(id, { end: T0 + 2 * HOUR })).toMatchObject({ state: 'active', reasons: [] });
    }
    expect(await advertise(threeGigabytes)).toEqual([]);
  });
});
