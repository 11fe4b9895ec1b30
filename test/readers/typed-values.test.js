import { describe, expect, it } from 'vitest';
import { readRequest } from '../../reasoner/read-request.ts';
import { describeText, domainsOf } from '../support/descriptions.js';

const short = (content) => describeText(JSON.stringify({ '@context': 'urn:selvedge:context', ...content }));
const reading = async (node, more) =>
  readRequest(await short({ nodes: { id: '#a', image: 'SiteDefaultImage', ...node }, ...more }));

describe('values as people type them', () => {
  it.each([
    [
      { memory: '2 GB', disk: '2 GB' },
      { memory: 2000, disk: 2 },
    ],
    [
      { memory: '2 GiB', disk: '2GiB' },
      { memory: 2147.483648, disk: 2.147483648 },
    ],
    [
      { memory: ' 512mb ', disk: '1.5 T' },
      { memory: 512, disk: 1500 },
    ],
    ...['xosmall', ' XOSmall ', 'XOSMALL', 'XO Small'].map((size) => [{ size }, { cores: 1, memory: 1000, disk: 10 }]),
  ])('%j is the size %j', async (node, size) => {
    expect((await reading(node)).request.nodes[0].size).toEqual(size);
  });

  it('refuses a unit that is none', async () => {
    expect((await reading({ memory: '2 Gbit' })).reasons).toMatchObject([{ code: 'unreadable-value' }]);
  });

  it('takes units in an advertisement too', async () => {
    const pools = { resourceType: 'VM', cores: 8, memory: '64 GB', disk: '2 TB', unit: 'xomedium' };
    const [domain] = domainsOf([await short({ id: 'urn:example:site', type: 'Domain', pools })]);
    expect(domain.pools).toMatchObject([{ capacity: { memory: 64_000, disk: 2000 }, unit: { cores: 1 } }]);
  });

  it.each([
    ['vm', 'vm'],
    ['bare-metal', 'bare-metal'],
    [' Bare Metal', 'bare-metal'],
  ])('takes the resource type %j in a request and in an advertisement', async (resourceType, kind) => {
    const [domain] = domainsOf([await short({ id: 'urn:example:site', type: 'Domain', pools: { resourceType } })]);
    expect([domain.pools[0].kind, (await reading({ resourceType })).request.nodes[0].kind]).toEqual([kind, kind]);
  });

  it('takes a date for its midnight in UTC, with a warning', async () => {
    const { request, warnings } = await reading({}, { start: '2100-01-31' });
    expect([request.term.start, warnings]).toMatchObject([Date.UTC(2100, 0, 31), [{ code: 'no-time-zone' }]]);
  });
});
