import { describe, expect, it } from 'vitest';
import { retag } from '../../embedder/changes/retag.ts';
import { federation, request, sketchOf } from '../support/builders.js';
import { checkPlan } from '../support/plan-checker.js';
import { PAIR, planFor, reasonFor, routesOf, SITE } from './support.js';

const link = (spec) => request(PAIR, [[['a', 'b'], spec]]);

describe('tags', () => {
  it('come from the intersection over the whole stretch', () => {
    const domains = federation({ east: SITE, one: {}, two: {}, west: SITE }, [
      ['east', 'one', { tags: '500-800' }],
      ['one', 'two', { tags: '513,750-900' }],
      ['two', 'west', { tags: '750-4000' }],
    ]);
    expect(routesOf(planFor(domains, link()))).toEqual(['east 750 one 750 two 750 west']);
  });

  it("ignore a translator's inner pool, which only caps its circuits", () => {
    const domains = federation({ east: SITE, hub: { translates: true }, west: SITE }, [
      ['east', 'hub', { aTags: '10-19', bTags: '3900-3901' }],
      ['hub', 'west', { aTags: '3900-3999', bTags: '20-29' }],
    ]);
    expect(routesOf(planFor(domains, link()))).toEqual(['east 10 hub 20 west']);
    const three = request(PAIR, Array(3).fill([['a', 'b']]));
    expect(reasonFor(domains, three)).toMatchObject({ code: 'tags-exhausted', port: 'urn:hub#p0', needed: 3, free: 2 });
  });

  it('are traded between links, rather than one taking a detour', () => {
    const domains = federation({ east: SITE, far: {}, west: SITE }, [
      ['east', 'west', { tags: '10-11' }],
      ['east', 'far'],
      ['far', 'west'],
    ]);
    const both = request(PAIR, [[['a', 'b']], [['a', 'b'], { tags: 10 }]]);
    expect(routesOf(planFor(domains, both))).toEqual(['east 11 west', 'east 10 west']);
  });

  it('never put a private link on a shared VLAN that the pool overlaps', () => {
    const domains = federation({ east: { ...SITE, local: '100-102', shared: '100-101' } });
    expect(planFor(domains, request({ a: {}, b: {} }, [[['a', 'b']]])).links[0].tag).toBe(102);
  });

  it('can be changed to any other that the producer is allowed', () => {
    const domains = federation({ east: SITE, net: {}, west: SITE }, [
      ['east', 'net', { tags: '10-12' }],
      ['net', 'west'],
    ]);
    const two = request(PAIR, [[['a', 'b']], [['a', 'b']]]);
    const plan = planFor(domains, two);
    const changed = retag(plan, 'tag0', 12);
    expect(routesOf(changed)).toEqual(['east 12 net 12 west', 'east 11 net 11 west']);
    expect(checkPlan(domains, two, changed)).toEqual([]);
    expect([retag(plan, 'tag0', 11), retag(plan, 'tag0', 13), retag(plan, 'tag9', 12)]).toEqual([
      undefined,
      undefined,
      undefined,
    ]);
  });
});

describe('paths', () => {
  const diamond = federation({ east: SITE, north: {}, south: {}, deep: {}, west: SITE }, [
    ['east', 'north', { bandwidth: 10 }],
    ['north', 'west', { bandwidth: 10 }],
    ['east', 'south', { bandwidth: 10 }],
    ['south', 'deep', { bandwidth: 10 }],
    ['deep', 'west', { bandwidth: 10 }],
  ]);
  const [NORTH, SOUTH] = ['east 1 north 1 west', 'east 1 south 1 deep 1 west'];

  it.each([
    [{}, NORTH],
    [{ via: ['urn:deep'] }, SOUTH],
    [{ via: ['urn:south#p1'] }, SOUTH],
    [{ avoid: ['north'] }, SOUTH],
    [{ avoid: ['urn:west#p0'] }, SOUTH],
    [{ portTags: [{ port: 'urn:north#p0', tags: [7, 9] }] }, 'east 7 north 7 west'],
  ])('follow %j', (constraints, route) => {
    expect(routesOf(planFor(diamond, link(constraints)))).toEqual([route]);
  });

  it('give way to a link that has no other', () => {
    const both = request(PAIR, [
      [['a', 'b'], { bandwidth: 8 }],
      [['a', 'b'], { bandwidth: 6, maxHops: 3 }],
    ]);
    expect(routesOf(planFor(diamond, both))).toEqual([SOUTH, 'east 2 north 2 west']);
  });

  it('take the less loaded of two that are equally short', () => {
    const twins = federation(
      { east: SITE, north: {}, south: {}, west: SITE },
      ['north', 'south'].flatMap((name) => [
        ['east', name, { bandwidth: 10 }],
        [name, 'west', { bandwidth: 10 }],
      ]),
    );
    const first = planFor(twins, link({ bandwidth: 3 }));
    expect(routesOf(planFor(twins, link({ bandwidth: 3 }), { beside: [first] }))).toEqual(['east 2 south 2 west']);
  });

  it('come in disjoint pairs, even where the shortest path is in no pair', () => {
    const wires = ['east p', 'p q', 'q west', 'p r', 'r s', 's west', 'east t', 't u', 'u q'].map((wire) =>
      wire.split(' '),
    );
    const trap = federation({ east: SITE, p: {}, q: {}, r: {}, s: {}, t: {}, u: {}, west: SITE }, wires);
    const [{ paths, backup }] = planFor(trap, link({ backup: 'domains' })).links;
    expect([paths[0], backup].map((path) => sketchOf(path).replace(/ \d+/g, '')).sort()).toEqual([
      'east p r s west',
      'east t u q west',
    ]);
  });

  it('share their stitch ports with a backup', () => {
    const edge = { translates: true, edges: [{ bandwidth: 5, tags: '100-199', binds: true }] };
    const ring = federation(
      { east: edge, north: {}, south: {}, west: edge },
      ['north', 'south'].flatMap((name) => [
        ['east', name],
        [name, 'west'],
      ]),
    );
    const circuit = request({ a: { port: 'urn:east#p0', tags: 150 }, b: { port: 'urn:west#p0' } }, [
      [['a', 'b'], { bandwidth: 5, backup: 'wires' }],
    ]);
    const [{ paths, backup }] = planFor(ring, circuit).links;
    expect([backup[0].in, backup.at(-1).out]).toEqual([{ port: 'urn:east#p0', tag: 150 }, paths[0].at(-1).out]);
  });

  it('are proven not to exist in a mesh with too many paths to list', () => {
    const cell = (n) => `m${n}`;
    const cells = Array.from({ length: 400 }, (_, n) => n);
    const grid = cells.flatMap((n) => [
      ...(n % 20 < 19 ? [[cell(n), cell(n + 1)]] : []),
      ...(n < 380 ? [[cell(n), cell(n + 20)]] : []),
    ]);
    const mesh = federation(
      { east: SITE, west: SITE, stub: { translates: true }, ...Object.fromEntries(cells.map((n) => [cell(n), {}])) },
      [...grid, ['east', 'm0', { tags: 10 }], ['m399', 'west', { tags: 20 }], ['m210', 'stub']],
    );
    expect(reasonFor(mesh, link())).toMatchObject({ code: 'no-common-tag' });
  });

  it('are not sought behind a domain that they would have to pass twice', () => {
    const mesh = (prefix) => Array.from({ length: 12 }, (_, index) => `${prefix}${index}`);
    const clique = (names) => names.flatMap((a, index) => names.slice(0, index).map((b) => [a, b]));
    const sites = { east: SITE, west: SITE, neck: {}, swap: { translates: true } };
    for (const name of [...mesh('near'), ...mesh('far')]) sites[name] = {};
    const wires = [
      ['east', 'near0', { tags: 10 }],
      ['near1', 'west', { tags: 11 }],
      ...clique([...mesh('near'), 'neck']),
      ...clique([...mesh('far'), 'neck', 'swap']).filter(([a, b]) => a !== 'swap' || b !== 'neck'),
    ];
    expect(reasonFor(federation(sites, wires), link()).code).toBe('no-common-tag');

    const detour = Array.from({ length: 20 }, (_, index) => `long${index}`);
    for (const name of detour) sites[name] = {};
    const chain = ['east', ...detour].map((name, index) => [name, detour[index] ?? 'west']);
    expect(planFor(federation(sites, [...wires, ...chain]), link()).links[0].paths[0]).toHaveLength(22);
  });

  it('are refused at the port that is at fault', () => {
    const sites = { east: SITE, hub: { translates: true }, west: SITE };
    const unpooled = federation(sites, [
      ['east', 'hub', { bTags: '' }],
      ['hub', 'west'],
    ]);
    expect(reasonFor(unpooled, link())).toMatchObject({ code: 'no-common-tag', port: 'urn:hub#p0' });

    const [east, hub, west] = federation(sites, [
      ['east', 'hub'],
      ['hub', 'west'],
    ]);
    hub.ports[0].linkTo.push(...hub.ports.pop().linkTo);
    west.ports[0].linkTo = [hub.ports[0].id];
    expect(reasonFor([east, hub, west], link())).toMatchObject({ code: 'no-route', port: 'urn:hub#p0' });
  });

  it('may be thousands of domains long', () => {
    const names = ['east', ...Array.from({ length: 5000 }, (_, n) => `n${n}`), 'west'];
    const line = federation(
      { ...Object.fromEntries(names.map((name) => [name, {}])), east: SITE, west: SITE },
      names.slice(1).map((name, n) => [names[n], name]),
    );
    expect(planFor(line, link()).links[0].paths[0]).toHaveLength(5002);
  });
});

describe('stars', () => {
  const hub = federation(
    { east: { ...SITE, machines: 2 }, west: SITE, north: SITE, root: { multipoint: true, edges: [{}] } },
    [
      ['east', 'root', { tags: '10-19' }],
      ['west', 'root', { tags: '20-29' }],
      ['north', 'root', { tags: '10-19' }],
    ],
  );

  it('give each branch its own tag', () => {
    const lan = request({ ...PAIR, c: { in: 'north' } }, [[['a', 'b', 'c']]]);
    expect(routesOf(planFor(hub, lan))).toEqual(['root 10 east', 'root 20 west', 'root 11 north']);
  });

  it('place unbound members beside bound ones, and lose neither a VM nor a machine at one site', () => {
    const nodes = { ...PAIR, c: { in: 'north' }, metal: { in: 'east', kind: 'bare-metal' }, free: {} };
    const plan = planFor(hub, request(nodes, [[Object.keys(nodes)]]));
    expect([plan.nodes.length, plan.links[0].paths.length]).toEqual([5, 3]);
  });

  it('reach a stitch port on the root itself', () => {
    const lan = request({ ...PAIR, s: { port: 'urn:root#p0', tags: 77 } }, [[['a', 'b', 's']]]);
    expect(routesOf(planFor(hub, lan))).toEqual(['root 10 east', 'root 20 west', 'root 77']);
  });
});

describe('stitch ports', () => {
  it('are one end for each port and tag, on any number of links of any kind of node', () => {
    const domains = federation({ east: { machines: 1 }, edge: { edges: [{ tags: '100-110' }] } }, [['east', 'edge']]);
    const nodes = {
      a: { kind: 'bare-metal' },
      s: { port: 'urn:edge#p0', tags: 101 },
      t: { port: 'urn:edge#p0', tags: 102 },
      u: { port: 'urn:edge#p0' },
    };
    const plan = planFor(domains, request(nodes, [[['a', 's']], [['a', 't']], [['a', 'u']]]));
    expect(routesOf(plan)).toEqual(['east 101 edge 101', 'east 102 edge 102', 'east 100 edge 100']);
  });

  describe('with no tag to give are refused at once, across a mesh of translators with countless routes', () => {
    const names = Array.from({ length: 14 }, (_, n) => `d${n}`);
    const router = { translates: true, edges: [{ tags: '100-101' }] };
    const domains = federation(
      Object.fromEntries(names.map((name) => [name, router])),
      names.flatMap((name, n) => names.slice(0, n).map((other) => [name, other])),
    );
    const [near, far] = [{ port: 'urn:d0#p0' }, { port: 'urn:d1#p0', tags: 100 }];
    const budget = 100_000;

    it.each([[['s', 't']], [['t', 's']]])('at either end of %j', (ends) => {
      const circuit = request({ s: near, t: far }, [[ends]]);
      const beside = [planFor(domains, circuit)];
      expect(reasonFor(domains, circuit, { beside, budget })).toMatchObject({
        code: 'tag-unavailable',
        port: far.port,
      });
    });

    it('when two circuits of one request need the same', () => {
      const ports = { s: near, t: far, u: { port: 'urn:d2#p0' }, v: far };
      const both = request(ports, [[['s', 't']], [['u', 'v']]]);
      expect(reasonFor(domains, both, { budget })).toMatchObject({ port: far.port });
    });
  });
});

describe('a via in a mesh with countless routes', () => {
  const names = Array.from({ length: 14 }, (_, n) => `d${n}`);
  const domains = federation(
    { east: SITE, west: SITE, ...Object.fromEntries([...names, 'x', 'y', 'z'].map((name) => [name, {}])) },
    [
      ['d5', 'x'],
      ['x', 'y'],
      ['y', 'z'],
      ['z', 'd5'],
      ['east', 'd0'],
      ['west', 'd1'],
      ['west', 'd2'],
      ...names.flatMap((name, n) => names.slice(0, n).map((other) => [name, other])),
    ],
  );

  it.each([
    ['on a ring that hangs from one domain', ['urn:y']],
    ['that needs two ways into an end', ['urn:west#p0', 'urn:west#p1']],
  ])('is refused at once %s', (_, via) => {
    expect(reasonFor(domains, link({ via }), { budget: 100_000 }).code).toBe('constraint-unmet');
  });
});

describe('producers', () => {
  const through = (specs, ends = SITE) => {
    const names = ['east', ...Object.keys(specs), 'west'];
    const plan = planFor(
      federation(
        { east: ends, ...specs, west: SITE },
        names.slice(1).map((name, n) => [names[n], name]),
      ),
      link(),
    );
    return plan.workflow.steps.map(({ id, after, produces }) => `${id}${produces.length > 0 ? '*' : ''}<${after}`);
  };

  it('are the domain that picks its own tag, wherever it is', () => {
    expect(through({ one: {}, two: { picks: true } })).toEqual([
      'link0@one<link0@two',
      'link0@two*<',
      'a<link0@one,link0@two',
      'b<link0@two',
    ]);
    expect(through({ one: {} }, { ...SITE, picks: true })).toEqual([
      'link0@one<link0@east',
      'link0@east*<',
      'a<link0@east,link0@one',
      'b<link0@east,link0@one',
    ]);
  });

  it('are absent where no domain can produce', () => {
    expect(through({ one: { produces: false } })).toEqual(['link0@one<', 'a<link0@one', 'b<link0@one']);
  });
});
