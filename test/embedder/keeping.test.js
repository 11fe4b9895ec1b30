import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { retag } from '../../embedder/changes/retag.ts';
import { embed } from '../../embedder/embed.ts';
import { IDLE } from '../../embedder/load.ts';
import { Substrate } from '../../embedder/substrate.ts';
import { verify } from '../../embedder/verify/verify.ts';
import { federation, idOf, request } from '../support/builders.js';
import { checkPlan } from '../support/plan-checker.js';
import { forAll, randomFederation, randomRequest } from '../support/random-cases.js';
import { PAIR, planFor, reasonFor, routesOf, SITE, sitesOf } from './support.js';

const spokes = ['east', 'west', 'north', 'south'];
const domains = federation(
  { ...Object.fromEntries(spokes.map((name) => [name, { cores: 4 }])), root: { multipoint: true }, spare: {} },
  [...spokes.map((name) => [name, 'root']), ['east', 'spare'], ['spare', 'west']],
);
const codesOf = (plan) => plan.warnings.map(({ code }) => code);

describe('a modify', () => {
  it('moves nothing, and keeps the names of steps and labels', () => {
    const before = planFor(domains, request(PAIR, [[['a', 'b'], { id: 'old' }]]));
    const grown = request({ ...PAIR, c: {} }, [
      [['a', 'b'], { id: 'new', bandwidth: 5 }],
      [['a', 'b'], { id: 'old' }],
    ]);
    const after = planFor(domains, grown, { keep: before });
    expect(after.links[1]).toEqual(before.links[0]);
    expect(after.workflow.steps).toEqual(
      expect.arrayContaining(before.workflow.steps.filter(({ kind }) => kind === 'circuit')),
    );
    expect(after.warnings).toEqual([]);
  });

  it('adds and drops the branches of a star, and leaves the others alone', () => {
    const lan = (names) => request(Object.fromEntries(names.map((name) => [name, { in: name }])), [[names]]);
    const before = planFor(domains, lan(['east', 'west', 'north']));
    const after = planFor(domains, lan(['west', 'north', 'south']), { keep: before });
    expect(routesOf(after).slice(0, 2)).toEqual(routesOf(before).slice(1));
  });

  it('changes only the link whose group has outgrown its site', () => {
    const groups = (g, h) =>
      request({ g: { count: g, splittable: true }, h: { in: 'south', count: h } }, [
        [['g']],
        [['h'], { tags: '2500-2600' }],
      ]);
    const before = planFor(domains, groups(3, 1));
    const after = planFor(domains, groups(6, 2), { keep: before });
    expect(sitesOf(after).slice(0, 3)).toEqual(sitesOf(before).slice(0, 3));
    expect(after.links[1]).toEqual(before.links[1]);
    expect(after.warnings).toMatchObject([{ code: 'link-rerouted', element: idOf('link0') }]);
  });

  it.each([
    [{ tags: 7 }, 'east 7 root 7 west'],
    [{ portTags: [{ port: 'urn:west#p0', tags: [9, 9] }], via: ['root'] }, 'east 9 root 9 west'],
    [{ avoid: ['root'] }, 'east 1 spare 1 west'],
  ])('routes a link again when it now asks for %j', (constraints, route) => {
    const keep = planFor(domains, request(PAIR, [[['a', 'b'], { via: ['root'] }]]));
    const changed = request(PAIR, [[['a', 'b'], { via: constraints.avoid ? [] : ['root'], ...constraints }]]);
    expect(routesOf(planFor(domains, changed, { keep }))).toEqual([route]);
  });

  it('keeps what a withdrawn advertisement held', () => {
    const before = planFor(domains, request(PAIR, [[['a', 'b']]]));
    const rest = new Substrate(domains.filter(({ name }) => name !== 'west'));
    const after = embed(rest, request({ ...PAIR, c: {} }, [[['a', 'b']]]), { keep: before });
    expect([after.nodes.slice(0, 2), after.links]).toEqual([before.nodes, before.links]);
  });

  it('ends as valid as a fresh request, on random changes', () => {
    forAll(600, randomFederation({ domains: 6, wires: 14 }), randomRequest, fc.nat(3), (domains, whole, dropped) => {
      const substrate = new Substrate(domains);
      const shrunk = ({ group, ...node }) => ({ ...node, group: group && { ...group, members: [0] } });
      const part = {
        ...whole,
        nodes: whole.nodes.map(shrunk),
        links: whole.links.filter((_, index) => index !== dropped),
      };
      for (const [first, second] of [
        [part, whole],
        [whole, part],
      ]) {
        const keep = embed(substrate, first, { explain: false });
        const plan = keep.outcome === 'embedded' && embed(substrate, second, { keep, explain: false });
        if (plan.outcome !== 'embedded') continue;
        expect(checkPlan(domains, second, plan)).toEqual([]);
        expect(verify({ substrate, booked: IDLE, keep }, second, plan)).toEqual([]);
        for (const { id, domain } of plan.nodes)
          expect(domain).toBe(keep.nodes.find((node) => node.id === id)?.domain ?? domain);
      }
    });
  });
});

describe('a repair', () => {
  it('routes only the broken link again', () => {
    const two = request({ ...PAIR, c: { in: 'north' } }, [[['a', 'b'], { avoid: [] }], [['a', 'c']]]);
    const before = planFor(domains, two, { failed: new Set(['urn:root#p1']) });
    const after = planFor(domains, two, { keep: before, failed: new Set(['urn:spare']) });
    expect([routesOf(before)[0], routesOf(after)[0]]).toEqual(['east 1 spare 1 west', 'east 1 root 1 west']);
    expect(after.links[1]).toEqual(before.links[1]);
  });

  it('switches to the backup, which gets steps of its own', () => {
    const protectedLink = request(PAIR, [[['a', 'b'], { backup: 'domains' }]]);
    const before = planFor(domains, protectedLink);
    const [{ paths, backup }] = before.links;
    const after = planFor(domains, protectedLink, { keep: before, failed: new Set([paths[0][1].domain]) });
    expect([after.links[0].paths, codesOf(after)]).toEqual([[backup], ['backup-in-use']]);
    expect(after.workflow.steps[0].domain).toBe(backup[1].domain);
    expect(codesOf(planFor(domains, protectedLink, { keep: before, failed: new Set([backup[1].domain]) }))).toEqual([
      'backup-lost',
    ]);
  });

  it('keeps a tag that nobody asked for within the pools of the translators that it passes', () => {
    const router = { translates: true };
    const ways = federation({ edge: { edges: [{}] }, p: router, q: router, r: router, site: SITE }, [
      ['edge', 'p', { bTags: '5', metric: 1 }],
      ['edge', 'q', { bTags: '6', metric: 2 }],
      ['edge', 'r', { bTags: '4-5', metric: 3 }],
      ...['p', 'q', 'r'].map((name) => [name, 'site', { metric: 1 }]),
    ]);
    const circuit = request({ s: { port: 'urn:edge#p0' }, a: {} }, [[['s', 'a']]]);
    const after = planFor(ways, circuit, { keep: planFor(ways, circuit), failed: new Set(['urn:p']) });
    expect(routesOf(after)).toEqual(['edge 5 r 1 site']);
  });

  it('moves the nodes of a failed site', () => {
    const sites = federation({ east: SITE, west: SITE });
    const before = planFor(sites, request({ a: {}, b: {} }, [[['a', 'b']]]));
    const after = planFor(sites, request({ a: {}, b: {} }, [[['a', 'b']]]), {
      keep: before,
      failed: new Set(['urn:east']),
    });
    expect([before, after].map(sitesOf)).toEqual([
      ['east', 'east'],
      ['west', 'west'],
    ]);
  });
});

describe('what is left of a link', () => {
  const hub = federation(
    { a: SITE, b: SITE, c: SITE, d: SITE, hub: { multipoint: true, translates: true }, guard: {} },
    [...['c', 'd', 'hub', 'hub'].map((name) => ['guard', name]), ...['a', 'b', 'c', 'd'].map((name) => [name, 'hub'])],
  );
  const lan = (...names) =>
    request(Object.fromEntries(names.map((name) => [name, { in: name }])), [[names, { via: ['guard'] }]]);

  it('is not kept if the part that passed its via has gone or failed', () => {
    const keep = planFor(hub, lan('a', 'b', 'c'));
    const failed = new Set(['urn:guard#p2']);
    expect(routesOf(planFor(hub, lan('a', 'b', 'd'), { keep }))).toContain('hub 1 guard 1 d');
    expect(routesOf(planFor(hub, lan('a', 'b', 'c'), { keep, failed }))).toContain('hub 1 guard 1 c');
  });

  it('is not kept if its ends have changed places and send at different rates', () => {
    const sending = (a, b) => request({ a: { in: a }, b: { in: b } }, [[['a', 'b'], { sends: [3, 1] }]]);
    const keep = planFor(domains, sending('east', 'west'));
    expect(routesOf(planFor(domains, sending('west', 'east'), { keep }))[0]).toMatch(/^west .* east$/);
  });

  it('does not serve nodes that have moved to another switch of the site', () => {
    const [site] = federation({ site: { cores: 2, machines: 2, switches: { x: {}, y: {} } } }, [['site.x', 'site.y']]);
    const split = [{ ...site, switches: site.switches.map((at, n) => ({ ...at, pools: [site.pools[n].id] })) }];
    const pair = (kind) => request({ a: { kind }, b: { kind } }, [[['a', 'b']]]);
    const after = planFor(split, pair('bare-metal'), { keep: planFor(split, pair('vm')) });
    expect(after.links[0].paths).toMatchObject([[{ inside: [{ device: 'urn:site.y' }] }]]);
  });
});

describe('nodes that stay where they are', () => {
  const sites = federation({ east: { hosts: [{ cores: 8 }, { cores: 8 }], volumes: 1 }, west: SITE }, [
    ['east', 'west'],
  ]);
  const nodes = { ...PAIR, c: { in: 'east' }, disk: { kind: 'volume' } };
  const keep = planFor(sites, request(nodes, [[['a', 'disk']]], { oneHost: ['a', 'c'] }));

  it.each([
    ['join a set in one site', [], { together: ['a', 'b'] }, 'affinity-unmet'],
    ['join a set with a site each', [], { apart: ['a', 'c'] }, 'affinity-unmet'],
    ['join a set with a host each', [], { hostEach: ['a', 'c'] }, 'affinity-unmet'],
    ['mount a volume of another site', [[['b', 'disk']]], {}, 'affinity-unmet'],
    ['join a shared VLAN that their site lacks', [[['b'], { shared: 5 }]], {}, 'shared-vlan-not-offered'],
  ])('cannot %s', (_, links, sets, code) => {
    expect(reasonFor(sites, request(nodes, [[['a', 'disk']], ...links], sets), { keep }).code).toBe(code);
  });
});

describe('a tag that a producer returns at a stitch port', () => {
  it('is the tag of the backup there too', () => {
    const end = { translates: true, edges: [{ tags: '1-99' }] };
    const twins = federation({ x: end, y: end }, [
      ['x', 'y'],
      ['x', 'y'],
    ]);
    const plan = planFor(
      twins,
      request({ s: { port: 'urn:x#p0' }, t: { port: 'urn:y#p0' } }, [[['s', 't'], { backup: 'wires' }]]),
    );
    const { label } = plan.workflow.steps
      .flatMap(({ produces }) => produces)
      .find(({ ports }) => ports[0] === 'urn:x#p0');
    const [{ paths, backup }] = retag(plan, label, 50).links;
    expect([paths[0][0].in.tag, backup[0].in.tag]).toEqual([50, 50]);
  });
});
