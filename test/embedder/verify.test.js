import { expect, it } from 'vitest';
import { claimsOf } from '../../embedder/claims.ts';
import { IDLE, Load } from '../../embedder/load.ts';
import { Substrate } from '../../embedder/substrate.ts';
import { verify } from '../../embedder/verify/verify.ts';
import { federation, request } from '../support/builders.js';
import { PAIR, planFor, SITE } from './support.js';

const world = (middle = {}, wire = {}) =>
  federation({ east: SITE, middle, west: SITE }, [
    ['east', 'middle', wire],
    ['middle', 'west'],
  ]);
const asking = (wishes, nodes, sets) =>
  request({ ...PAIR, ...nodes }, [[['a', 'b'], { bandwidth: 5, ...wishes }]], sets);
const plan = planFor(world(), asking());
const faults = (domains, asked, conditions) =>
  verify({ substrate: new Substrate(domains), booked: IDLE, ...conditions }, asked, plan).map(({ code }) => code);

it.each([
  ['another bandwidth', asking({ bandwidth: 6 })],
  ['a backup', asking({ backup: 'wires' })],
  ['a domain to avoid', asking({ avoid: ['middle'] })],
  ['a via', asking({ via: ['urn:nowhere'] })],
  ['other tags', asking({ tags: 9 })],
  ['fewer hops', asking({ maxHops: 2 })],
  ['the least latency', asking({ minimize: 'latency' })],
  ['another site', asking({}, { b: { in: 'east' } })],
  ['a larger node', asking({}, { b: { in: 'west', cores: 2 } })],
  ['one more node', asking({}, { c: {} })],
  ['its nodes together', asking({}, {}, { together: ['a', 'b'] })],
])('a plan fails a request that asks for %s', (_, asked) => {
  expect(faults(world(), asked)).toEqual(['constraint-unmet']);
});

it.each([
  ['a one-sided wire', world({}, { oneSided: true }), 'no-longer-advertised'],
  ['other tags', world({}, { tags: '7-9' }), 'no-longer-advertised'],
  ['less bandwidth', world({}, { bandwidth: 4 }), 'overcommitted'],
])('a plan fails on advertisements with %s, unless it is the one being kept', (_, domains, code) => {
  expect(faults(domains, asking())).toContain(code);
  expect(faults(domains, asking(), { keep: plan })).toEqual([]);
});

it('a plan fails if a node leaves by the port of another pool, and a modify then moves the link', () => {
  const domains = federation({ east: { cores: 8, machines: 1 }, west: SITE }, [
    ['east', 'west'],
    ['east', 'west'],
  ]);
  const [{ ports, pools }] = domains;
  for (const [index, port] of ports.entries()) port.pools.push(pools[index].id);
  const metal = asking({}, { a: { in: 'east', kind: 'bare-metal' } });
  const keep = planFor(domains, asking());
  const moved = planFor(domains, metal, { keep });
  expect(moved.links[0].paths[0][0].out.port).toBe('urn:east#p1');
  const conditions = { substrate: new Substrate(domains), booked: IDLE };
  expect(verify(conditions, metal, { ...moved, links: keep.links })).toMatchObject([{ code: 'constraint-unmet' }]);
});

it('a plan fails beside itself, and over a failed domain', () => {
  const booked = new Load(claimsOf(new Substrate(world()), plan));
  expect(faults(world(), asking(), { booked })).toContain('overcommitted');
  expect(faults(world(), asking(), { failed: new Set(['urn:middle']) })).toEqual(['domain-failed']);
});
