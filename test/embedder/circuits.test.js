import { readFileSync } from 'node:fs';
import { beforeAll, describe, expect, it } from 'vitest';
import { retag } from '../../embedder/changes/retag.ts';
import { claimsOf } from '../../embedder/claims.ts';
import { embed } from '../../embedder/embed.ts';
import { busiestWay, IDLE } from '../../embedder/load.ts';
import { Substrate } from '../../embedder/substrate.ts';
import { verify } from '../../embedder/verify/verify.ts';
import { Calendar } from '../../leasing/calendar/calendar.ts';
import { advertisementGraph } from '../../reasoner/advertisement-graph.ts';
import { readRequest } from '../../reasoner/read-request.ts';
import { federation, request } from '../support/builders.js';
import { describeFile, describeText, domainsOf } from '../support/descriptions.js';
import { checkPlan } from '../support/plan-checker.js';
import { describeWithShared, sharedFile } from '../support/requirements.js';
import { PAIR, planFor, reasonFor, routesOf, SITE } from './support.js';

const ROUTER = { translates: true };
const pair = (link) => request(PAIR, [[['a', 'b'], link]]);
const namesOf = (plan) => plan.links[0].paths[0].map(({ domain }) => domain.replace(/.*[#:]/, '')).join(' ');
const read = async (links) =>
  readRequest(await describeText(JSON.stringify({ '@context': 'urn:selvedge:context', links })));

describe('metrics and latency', () => {
  const triangle = (direct) =>
    federation({ east: SITE, middle: ROUTER, west: SITE }, [
      ['east', 'west', direct],
      ['east', 'middle', { metric: 10, latency: 0.1 }],
      ['middle', 'west', { metric: 10, latency: 0.2 }],
    ]);

  it('prefers any sum of metrics to a wire with none, and states only the figures that are known', () => {
    expect(planFor(triangle({}), pair()).links[0]).toMatchObject({ metric: 20, latency: 0.3 });
    const { metric, latency } = planFor(triangle({}), pair({ maxHops: 2 })).links[0];
    expect([metric, latency]).toEqual([undefined, undefined]);
  });

  it('takes the cheapest path within a limit that is met exactly, and the fastest when asked', () => {
    expect(namesOf(planFor(triangle({ metric: 1, latency: 0.31 }), pair({ maxLatency: 0.3 })))).toBe(
      'east middle west',
    );
    expect(namesOf(planFor(triangle({ metric: 99, latency: 0.29 }), pair({ minimize: 'latency' })))).toBe('east west');
  });

  it('says how fast the fastest path is, or which wire has no latency', () => {
    const tooSlow = reasonFor(triangle({}), pair({ maxLatency: 0.2 }));
    expect(tooSlow).toMatchObject({ code: 'latency-limit', needed: 0.3, free: 0.2, suggestion: { maxLatency: 0.3 } });
    expect(tooSlow.message).toContain('unknown latency');
    const unknown = reasonFor(triangle({}), pair({ minimize: 'latency', avoid: ['urn:middle'] }));
    expect(unknown).toMatchObject({ code: 'latency-unknown', port: 'urn:east#p0' });
  });

  it('are advertised again as they were read', () => {
    const domains = triangle({ metric: 7, latency: 1.5, risks: ['bridge', 'duct'], untagged: true });
    const [east] = domainsOf([{ name: 'triangle', graph: advertisementGraph(domains) }]);
    expect(east.ports[0]).toMatchObject({ metric: 7, latency: 1.5, risks: ['bridge', 'duct'], untagged: true });
  });
});

describe('bandwidth in each direction', () => {
  const line = federation({ east: SITE, west: SITE }, [['east', 'west', { bandwidth: 10 }]]);
  const [up, down] = [pair({ bandwidth: 1, sends: [9] }), pair({ bandwidth: 1, sends: [undefined, 9] })];

  it('lets an upload and a download share a wire that two uploads overfill', () => {
    const beside = [planFor(line, up)];
    expect(planFor(line, down, { beside }).links[0].sends).toEqual([1, 9]);
    expect(reasonFor(line, up, { beside })).toMatchObject({
      code: 'insufficient-bandwidth',
      needed: 9,
      free: 1,
      suggestion: { sends: 1 },
    });
  });

  it('does not add up peaks that come at different times', () => {
    const substrate = new Substrate(line);
    const calendar = new Calendar();
    const holds = [
      [{ start: 0, end: 10 }, claimsOf(substrate, planFor(line, pair({ bandwidth: 6 })))],
      [{ start: 10, end: 20 }, claimsOf(substrate, planFor(line, pair({ sends: [7] })))],
      [{ start: 15, end: 20 }, claimsOf(substrate, planFor(line, pair({ bandwidth: 1 })))],
    ];
    const held = () => busiestWay(calendar.during({ start: 0, end: 20 }), 'urn:east#p0');
    for (const hold of holds) calendar.hold(...hold);
    expect(held()).toBe(8);
    calendar.release(...holds[1]);
    expect(held()).toBe(6);
  });

  it('routes a link again when its ends change places, since its directions do too', () => {
    const swapped = request(PAIR, [[['b', 'a'], { bandwidth: 1, sends: [9] }]]);
    expect(namesOf(planFor(line, swapped, { keep: planFor(line, up) }))).toBe('west east');
  });
});

describe('two ends that each ask for a tag', () => {
  const plain = federation({ s: { edges: [{ tags: '100-199' }, { tags: '100-199' }] } });
  const ends = (near, far) =>
    request({ a: { port: 'urn:s#p0', tags: near }, b: { port: 'urn:s#p1', tags: far } }, [[['a', 'b']]]);

  it('are told that nothing translates, or else which of the two tags is not on offer', () => {
    expect(reasonFor(plain, ends(100, 101))).toMatchObject({
      code: 'no-common-tag',
      port: 'urn:s#p1',
      suggestion: { tags: '100' },
    });
    expect(reasonFor(plain, ends(100, 300))).toMatchObject({
      code: 'tag-unavailable',
      port: 'urn:s#p1',
      needed: '300',
    });
  });
});

describe('a domain of several switches', () => {
  const ring = (inner) =>
    federation({ east: SITE, ring: { switches: { x: {}, y: ROUTER, z: {} } }, west: SITE }, [
      ['east', 'ring.x', { tags: '10-11' }],
      ['ring.x', 'ring.z', inner],
      ['ring.x', 'ring.y'],
      ['ring.y', 'ring.z'],
      ['ring.z', 'west', { tags: '10-11' }],
    ]);
  const switchesOf = (plan) => plan.links[0].paths[0][1].inside.map(({ device }) => device.at(-1)).join('');

  it('books its inner wires, and goes round one that is full or has failed', () => {
    const [domains, asked] = [ring({ bandwidth: 5 }), pair({ bandwidth: 3 })];
    const first = planFor(domains, asked);
    expect(switchesOf(first)).toBe('xz');
    expect(switchesOf(planFor(domains, asked, { beside: [first] }))).toBe('xyz');
    expect(switchesOf(planFor(domains, asked, { keep: first, failed: new Set(['urn:ring#p1']) }))).toBe('xyz');
  });

  it('joins nodes on two switches of one site over the inner wire, and keeps a local VLAN on its own switch', () => {
    const [site] = federation({ site: { cores: 8, machines: 4, local: '5', switches: { x: {}, y: {} } } }, [
      ['site.x', 'site.y'],
    ]);
    const domains = [
      { ...site, switches: site.switches.map((at, index) => ({ ...at, pools: [site.pools[index].id] })) },
    ];
    const substrate = new Substrate(domains);
    const nodes = { a: {}, b: {}, c: { kind: 'bare-metal' }, d: { kind: 'bare-metal' } };
    const asked = request(nodes, [[['a', 'c']], [['a', 'b']], [['c', 'd']]]);
    const plan = embed(substrate, asked);
    expect(plan.links.map(({ tag, paths }) => [tag, paths[0][0].inside?.map(({ device }) => device)])).toEqual([
      [undefined, ['urn:site.x', 'urn:site.y']],
      [5, undefined],
      [5, ['urn:site.y']],
    ]);
    expect(verify({ substrate, booked: IDLE }, asked, plan)).toEqual([]);
    expect(embed(substrate, asked, { keep: plan })).toEqual(plan);
  });

  it('changes the tag on inner wires too when a producer picks another', () => {
    const plan = planFor(ring({}), pair());
    const changed = retag(plan, 'tag0', 11);
    expect(routesOf(changed)).toEqual(['east 11 ring 11 west']);
    expect(checkPlan(ring({}), pair(), changed)).toEqual([]);
  });
});

describe('a request for a circuit', () => {
  const ends = [{ port: 'z' }, { port: 'a' }];

  it.each([
    [{ minimize: 'hops' }, 'bad-constraint'],
    [{ maxLatency: 'soon' }, 'unreadable-value'],
    [{ maxLatency: -1 }, 'out-of-range'],
    [{ sends: 5 }, 'misplaced-constraint'],
    [{ latency: 5 }, 'misplaced-constraint'],
    [{ route: ['x', ''] }, 'bad-constraint'],
    [{ route: ['x'], avoid: 'x' }, 'bad-constraint'],
    [{ route: Array.from({ length: 257 }, (_, n) => `d${n}`) }, 'bad-constraint'],
    [{ route: ['x'], connects: [...ends, { port: 'b' }] }, 'bad-constraint'],
    [{ connects: [{ port: 'b', sends: 1 }, ...ends] }, 'bad-constraint'],
    [{ connects: [{ port: 'b', untagged: true }, { port: 'a' }] }, 'misplaced-constraint'],
  ])('is invalid with %j', async (facts, code) => {
    expect((await read({ connects: ends, ...facts })).reasons).toMatchObject([{ code }]);
  });

  it('keeps the order of its ends and of its route', async () => {
    const connects = [
      { id: '#z', port: 'z', sends: '2 Gbit/s' },
      { id: '#a', port: 'a' },
    ];
    const [link] = (await read({ connects, route: ['y', 'urn:x'], maxLatency: '2.5 ms' })).request.links;
    expect(link.ends.find((end) => end.interface === link.firstEnd).sends).toBe(2e9);
    expect(link.constraints).toEqual({ route: ['y', 'urn:x'], maxLatency: 2.5 });
  });
});

describeWithShared('routes that an engineer would provision', () => {
  const routes = (name) => sharedFile(`cases/routes/${name}`);
  const open = async (file) => new Substrate(domainsOf([await describeFile(file)]));
  const planOn = (substrate, { request }) => {
    const plan = embed(substrate, request);
    if (plan.outcome === 'embedded') expect(checkPlan(substrate.domains, request, plan)).toEqual([]);
    return plan;
  };
  const planOfCase = async (substrate, name) => planOn(substrate, readRequest(await describeFile(routes(name))));
  let esnet;
  beforeAll(async () => {
    esnet = await open(sharedFile('corpus/networks/esnet-oscars.json'));
  }, 60_000);

  it('goes from Boston to Washington through New York', async () => {
    expect(namesOf(await planOfCase(esnet, 'boston-washington.json'))).toBe(
      'bost-cr6 newy325hudson-cr6 newy32aoa-cr6 wash-cr6',
    );
  });

  it('keeps off a drained wire', async () => {
    expect((await planOfCase(esnet, 'drained-wire.json')).links[0].metric).toBe(710);
  });

  it('follows a route in its order', async () => {
    expect(namesOf(await planOfCase(await open(routes('ordered.ttl')), 'ordered.json'))).toBe('s y x t');
  });

  it('joins an untagged port to a VLAN, once', async () => {
    const substrate = await open(routes('switches.json'));
    const [first, last] = (await planOfCase(substrate, 'untagged.json')).links[0].paths[0];
    expect([first.in.port, last.out.tag]).toEqual(['urn:oscars:topology#ra:u', 300]);
    const link = { connects: [{ port: 'ra:u' }, { port: 'rc:e1' }] };
    expect(planOn(substrate, await read([link, link])).reasons).toMatchObject([
      { code: 'tags-exhausted', needed: 2, free: 1 },
    ]);
  });

  it('gives every ESnet circuit, with or without vias, its known outcome and least metric', async () => {
    const cases = JSON.parse(readFileSync(sharedFile('workloads/routing/esnet.json'), 'utf8'));
    const circuits = cases.filter(({ kind }) => /^(shortest|via)/.test(kind));
    expect(circuits).toHaveLength(160);
    for (const { request, outcome, metric } of circuits) {
      const plan = planOn(esnet, await read(request.links));
      expect([plan.outcome, plan.links?.[0].metric]).toEqual([outcome, metric ?? undefined]);
    }
  }, 60_000);
});
