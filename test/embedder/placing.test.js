import { describe, expect, it } from 'vitest';
import { embed } from '../../embedder/embed.ts';
import { Substrate } from '../../embedder/substrate.ts';
import { federation, idOf, request } from '../support/builders.js';
import { planFor, reasonFor, routesOf, SITE, sitesOf } from './support.js';

const two = federation({ east: { cores: 4, volumes: 2, shared: 1750 }, west: { cores: 6, machines: 1 } }, [
  ['east', 'west'],
]);
const count = (plan, site) => sitesOf(plan).filter((name) => name === site).length;

describe('nodes', () => {
  it('stay beside their neighbours while there is room', () => {
    const chain = request({ a: { in: 'east', cores: 2 }, b: { cores: 2 }, c: { cores: 2 } }, [
      [['a', 'b']],
      [['b', 'c']],
    ]);
    expect(sitesOf(planFor(two, chain))).toEqual(['east', 'east', 'west']);
  });

  it('go to the site that has the most room left', () => {
    const first = planFor(two, request({ a: { cores: 3 } }));
    expect([first, planFor(two, request({ a: {} }), { beside: [first] })].flatMap(sitesOf)).toEqual(['west', 'east']);
  });

  it('are packed exactly when greed would fail', () => {
    const nodes = Object.fromEntries([3, 3, 2, 2].map((cores, n) => [`n${n}`, { cores }]));
    expect(sitesOf(planFor(two, request(nodes)))).toEqual(['west', 'west', 'east', 'east']);
  });

  it('follow their storage, their shared VLAN and what they avoid', () => {
    expect(sitesOf(planFor(two, request({ a: {}, disk: { kind: 'volume' } }, [[['a', 'disk']]])))).toEqual([
      'east',
      'east',
    ]);
    expect(planFor(two, request({ a: {} }, [[['a'], { shared: 1750 }]])).links[0]).toMatchObject({
      tag: 1750,
      prebuilt: true,
    });
    expect(sitesOf(planFor(two, request({ a: { avoid: ['west'] } })))).toEqual(['east']);
  });

  it('keep together and apart', () => {
    const nodes = { a: {}, b: { in: 'east' }, c: {} };
    expect(sitesOf(planFor(two, request(nodes, [], { together: ['a', 'b'], apart: ['b', 'c'] })))).toEqual([
      'east',
      'east',
      'west',
    ]);
  });

  it('wait for every member of what they depend on', () => {
    const { steps } = planFor(two, request({ app: { after: ['db'] }, db: { count: 2 } })).workflow;
    expect(steps.map(({ id, after }) => [id, after])).toEqual([
      ['app', ['db/0', 'db/1']],
      ['db/0', []],
      ['db/1', []],
    ]);
  });
});

describe('groups', () => {
  it('are split only if no site holds them, keep their count, and are stitched together', () => {
    expect(count(planFor(two, request({ g: { count: 6 } })), 'west')).toBe(6);
    const plan = planFor(two, request({ g: { count: 9 } }, [[['g']]]));
    expect([count(plan, 'west'), count(plan, 'east'), routesOf(plan)]).toEqual([6, 3, ['west 1 east']]);
    expect(plan.warnings).toMatchObject([{ code: 'group-split' }]);
  });

  it('get no warning for spanning the sites that a set sends them to', () => {
    expect(planFor(two, request({ g: { count: 2 } }, [], { apart: ['g'] })).warnings).toEqual([]);
  });

  it('spread over thousands of sites in steps that grow only with their number', () => {
    const hosts = federation(Object.fromEntries(Array.from({ length: 4000 }, (_, n) => [`h${n}`, { cores: 1 }])));
    expect(new Set(sitesOf(planFor(hosts, request({ g: { count: 3950 } }), { budget: 1_000_000 }))).size).toBe(3950);
  });

  it('fill several pools of one site when they may not be split', () => {
    const [east] = federation({ east: { cores: 3 } });
    const twoPools = { ...east, pools: [east.pools[0], { ...east.pools[0], id: 'urn:east#more' }] };
    expect(count(planFor([twoPools], request({ g: { count: 5, splittable: false } })), 'east')).toBe(5);
  });

  it('are never split against their word', () => {
    expect(reasonFor(two, request({ g: { count: 9, splittable: false } }))).toMatchObject({
      code: 'insufficient-capacity',
      needed: 9,
      free: 6,
      suggestion: { splittable: true },
    });
  });

  it('number addresses by member, across octets and gaps', () => {
    const plan = planFor(two, request({ g: { members: [0, 2, 3] } }, [[['g'], { addresses: ['10.0.0.254'] }]]));
    expect(plan.nodes.map(({ interfaces }) => interfaces[0].address)).toEqual(['10.0.0.254', '10.0.1.0', '10.0.1.1']);
    for (const { interfaces } of plan.nodes) expect(interfaces[0].mac).toMatch(/^02(:[\da-f]{2}){5}$/);
  });
});

describe('a request built to be hard', () => {
  it('ends undecided within its budget', () => {
    // No two of these fit in one site, and there is one site too few.
    const sites = federation(Object.fromEntries(Array.from({ length: 14 }, (_, n) => [`s${n}`, { cores: 100 }])));
    const nodes = Object.fromEntries(Array.from({ length: 15 }, (_, n) => [`n${n}`, { cores: 51 + n }]));
    expect(embed(new Substrate(sites), request(nodes), { budget: 300_000 })).toMatchObject({
      outcome: 'undecided',
      reasons: [{ code: 'budget-exhausted', element: idOf('slice') }, { code: 'insufficient-capacity' }],
    });
  });

  it('is not hard merely because one of many links cannot be met', () => {
    const names = Array.from({ length: 12 }, (_, n) => `s${n}`);
    const clique = names.flatMap((a, n) => names.slice(n + 1).map((b) => [a, b, { bandwidth: 10 }]));
    const domains = federation({ ...Object.fromEntries(names.map((name) => [name, SITE])), island: SITE }, clique);
    const nodes = { ...Object.fromEntries(names.map((name) => [name, { in: name }])), z: { in: 'island' } };
    const links = [...names.slice(1).map((name) => [['s0', name], { bandwidth: 5 }]), [['s1', 'z']]];
    expect(reasonFor(domains, request(nodes, links), { budget: 100_000 })).toMatchObject({ code: 'no-route' });
  });
});
