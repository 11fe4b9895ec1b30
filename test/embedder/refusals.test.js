import { describe, expect, it } from 'vitest';
import { embed } from '../../embedder/embed.ts';
import { Substrate } from '../../embedder/substrate.ts';
import { portLabel } from '../../model/urn.ts';
import { federation, idOf, request } from '../support/builders.js';
import { PAIR, planFor, reasonFor, SITE } from './support.js';

const link = (spec) => request(PAIR, [[['a', 'b'], spec]]);
const line = (near, far, net = {}) =>
  federation({ east: SITE, net: { edges: [{ tags: '100-103' }], ...net }, west: SITE }, [
    ['east', 'net', near],
    ['net', 'west', far],
  ]);

describe('names', () => {
  it('are corrected to the nearest, all at once', () => {
    const { reasons } = embed(new Substrate(line()), request({ a: { in: 'eats' }, b: { in: 'wesst' } }));
    expect(reasons).toMatchObject([
      { code: 'unknown-domain', element: idOf('a'), suggestion: { domain: 'urn:east' } },
      { code: 'unknown-domain', element: idOf('b'), suggestion: { domain: 'urn:west' } },
    ]);
  });

  it('point at the stitch port whose port is unknown', () => {
    expect(reasonFor(line(), request({ a: {}, s: { port: 'urn:nett#p0' } }, [[['a', 's']]]))).toMatchObject({
      code: 'unknown-port',
      element: idOf('s'),
      suggestion: { port: 'urn:net#p0' },
    });
  });
});

describe('capacity', () => {
  it('names what was needed and what is free, and a site with room', () => {
    const first = planFor(line(), request({ a: { in: 'east', cores: 6 } }));
    expect(reasonFor(line(), request({ a: { in: 'east', cores: 4 } }), { beside: [first] })).toMatchObject({
      code: 'insufficient-capacity',
      message: 'a needs 4 cores, but east has 2 cores free.',
      domain: 'urn:east',
      retryable: true,
      suggestion: { domain: 'urn:west' },
    });
  });

  it('counts whole groups that may not be split', () => {
    const groups = Object.fromEntries(['g', 'h', 'i'].map((name) => [name, { count: 5, splittable: false }]));
    expect(reasonFor(line(), request(groups))).toMatchObject({ code: 'insufficient-capacity', needed: 3, free: 2 });
  });

  it('suggests the largest group that fits', () => {
    expect(reasonFor(line(), request({ g: { count: 40, splittable: true } }))).toMatchObject({
      needed: 40,
      free: 16,
      retryable: false,
      suggestion: { count: 16 },
    });
  });

  it.each([
    ['resource-not-offered', request({ a: { in: 'east', kind: 'bare-metal' } })],
    ['resource-not-offered', request({ a: {} }, [], { openflow: true })],
    ['shared-vlan-not-offered', request({ a: { in: 'east' } }, [[['a'], { shared: 1750 }]])],
    ['no-common-site', request(PAIR, [], { together: ['a', 'b'] })],
    ['affinity-unmet', request({ g: { count: 3 } }, [], { apart: ['g'] })],
  ])('tells %s from a shortage', (code, asked) => {
    expect(reasonFor(line(), asked)).toMatchObject({ code, retryable: false });
  });
});

describe('bandwidth', () => {
  it('names the bottleneck and the most that fits', () => {
    expect(reasonFor(line({ bandwidth: 1e10 }, { bandwidth: 1e9 }), link({ bandwidth: 2e9 }))).toMatchObject({
      code: 'insufficient-bandwidth',
      port: 'urn:net#p2',
      needed: 2e9,
      free: 1e9,
      retryable: false,
      suggestion: { bandwidth: 1e9 },
    });
  });

  it('does not blame a narrow wire that has a wide one beside it', () => {
    const domains = federation({ east: SITE, net: {}, west: SITE }, [
      ['east', 'net', { bandwidth: 10 }],
      ['east', 'net', { bandwidth: 40, tags: 5 }],
      ['net', 'west', { bandwidth: 10 }],
    ]);
    expect(reasonFor(domains, link({ bandwidth: 30 })).port).toBe('urn:net#p2');
  });

  it('is the cause for free nodes too, although the roomiest site is cut off', () => {
    const sites = Object.fromEntries(Array.from({ length: 12 }, (_, n) => [`s${n}`, { cores: 100 }]));
    const spokes = Object.keys(sites).map((name) => [name, 'hub', { bandwidth: 10 }]);
    const domains = federation({ ...sites, hub: { multipoint: true }, island: { cores: 120 } }, spokes);
    expect(reasonFor(domains, request({ g: { count: 500 } }, [[['g'], { bandwidth: 99 }]]))).toMatchObject({
      code: 'insufficient-bandwidth',
      suggestion: { bandwidth: 10 },
    });
  });

  it("adds up the request's own links", () => {
    const three = request(PAIR, Array(3).fill([['a', 'b'], { bandwidth: 4 }]));
    expect(reasonFor(line({ bandwidth: 10 }), three)).toMatchObject({
      needed: 12,
      free: 10,
      suggestion: { bandwidth: 2 },
    });
  });
});

describe('tags', () => {
  it.each([5, 40])('say that %i are needed where four are free', (needed) => {
    const many = request(PAIR, Array(needed).fill([['a', 'b']]));
    expect(reasonFor(line({}, { tags: '10-13' }), many)).toMatchObject({
      code: 'tags-exhausted',
      port: 'urn:net#p2',
      needed,
      free: 4,
    });
  });

  it('that have run out are told from an unknown domain, and may be retried', () => {
    const domains = line({ tags: 10 });
    expect(reasonFor(domains, link(), { beside: [planFor(domains, link())] })).toMatchObject({
      code: 'tags-exhausted',
      domain: 'urn:east',
      needed: 1,
      free: 0,
      retryable: true,
    });
  });

  it('that are taken at a stitch port are named, with those that are free', () => {
    const stitched = request({ a: { in: 'east' }, s: { port: 'urn:net#p0', tags: 101 } }, [[['a', 's']]]);
    expect(reasonFor(line(), stitched, { beside: [planFor(line(), stitched)] })).toMatchObject({
      code: 'tag-unavailable',
      element: idOf('s'),
      port: 'urn:net#p0',
      needed: '101',
      free: '100,102-103',
      retryable: true,
      suggestion: { tags: '100,102-103' },
    });
  });

  it('that a link requires are honoured, or refused with the others', () => {
    expect(reasonFor(line({ tags: '10-19' }), link({ tags: 30 }))).toMatchObject({
      code: 'tag-unavailable',
      suggestion: { tags: '10-19' },
    });
  });

  it('that never meet are shown side by side', () => {
    expect(reasonFor(line({ tags: '10-19' }, { tags: '20-29' }), link())).toMatchObject({
      code: 'no-common-tag',
      port: 'urn:net#p2',
      needed: '10-19',
      free: '20-29',
      retryable: false,
    });
  });
});

describe('routes', () => {
  it('name two domains that each pick their own tag', () => {
    const domains = federation({ east: SITE, one: { picks: true }, two: { picks: true }, west: SITE }, [
      ['east', 'one'],
      ['one', 'two'],
      ['two', 'west'],
    ]);
    expect(reasonFor(domains, link())).toMatchObject({
      code: 'producer-conflict',
      message: expect.stringContaining('one and two'),
    });
  });

  it('point out a link that only one end states', () => {
    expect(reasonFor(line({}, { oneSided: true }), link())).toMatchObject({
      code: 'no-route',
      message: expect.stringContaining('does not state it back'),
    });
  });

  it.each([
    [{ maxHops: 2 }, { code: 'hop-limit', needed: 3, free: 2, suggestion: { maxHops: 3 } }],
    [{ avoid: ['net'] }, { code: 'constraint-unmet' }],
    [{ backup: 'wires' }, { code: 'no-disjoint-path', port: 'urn:east#p0' }],
  ])('say why %j cannot be met', (constraints, reason) => {
    expect(reasonFor(line(), link(constraints))).toMatchObject(reason);
  });

  it('need a multipoint domain for three ends', () => {
    const lan = request({ ...PAIR, s: { port: 'urn:net#p0' } }, [[['a', 'b', 's']]]);
    expect(reasonFor(line(), lan).code).toBe('no-multipoint-domain');
  });

  it('name a failure that is in the way', () => {
    expect(reasonFor(line(), link(), { failed: new Set(['urn:net#p2']) })).toMatchObject({
      code: 'port-failed',
      port: 'urn:net#p2',
      retryable: true,
    });
    expect(reasonFor(line(), link(), { failed: new Set(['urn:west']) })).toMatchObject({
      code: 'domain-failed',
      retryable: true,
    });
  });
});

it.each([
  ['urn:ogf:network:es.net:2013::star-cr5:10_1_8:+', 'star-cr5:10_1_8'],
  ['urn:ogf:network:icair.org:2013:topology:ps', 'ps'],
  ['urn:publicid:IDN+a.example+interface+sw:1', 'sw:1'],
  ['urn:oscars:topology#north:1/1', 'north:1/1'],
])('calls the port %s %s', (id, label) => {
  expect(portLabel(id)).toBe(label);
});
