import { describe, expect, it } from 'vitest';
import { claimsOf } from '../../embedder/claims.ts';
import { embed } from '../../embedder/embed.ts';
import { formulate } from '../../embedder/formulation/formulate.ts';
import { NOTHING_KEPT } from '../../embedder/formulation/kept.ts';
import { IDLE } from '../../embedder/load.ts';
import { Budget } from '../../embedder/search/budget.ts';
import { negotiate } from '../../embedder/search/bundles/negotiate.ts';
import { SearchState } from '../../embedder/search/state.ts';
import { Substrate } from '../../embedder/substrate.ts';
import { verify } from '../../embedder/verify/verify.ts';
import { canEmbed, leastTotalCost } from '../support/brute-force.js';
import { federation, idOf, request } from '../support/builders.js';
import { checkPlan, totalCostOf } from '../support/plan-checker.js';
import { forAll } from '../support/random-cases.js';
import { randomApartTrees, randomTrees } from '../support/random-networks.js';
import { planFor, reasonFor, routesOf, SITE } from './support.js';

const ROUTER = { translates: true, multipoint: true };
const lan = (sites, limits) =>
  request(Object.fromEntries(sites.map((name) => [name, { in: name }])), [[sites, { bandwidth: 6, ...limits }]]);
const bare = (plan) => routesOf(plan).map((route) => route.replace(/ \d+/g, ''));

describe('a tree', () => {
  const wire = { bandwidth: 10, metric: 1, latency: 1 };
  const dumbbell = (right = ROUTER) =>
    federation({ a: SITE, b: SITE, c: SITE, d: SITE, e: SITE, left: ROUTER, mid: ROUTER, right, far: ROUTER }, [
      ...['a left', 'b left', 'left mid', 'mid right', 'c right', 'd right', 'e mid'].map((ends) => [
        ...ends.split(' '),
        wire,
      ]),
      ...['left far', 'far right'].map((ends) => [...ends.split(' '), { ...wire, metric: 5 }]),
    ]);
  const domains = dumbbell();
  const four = ['a', 'b', 'c', 'd'];

  it('books its trunk once, and has one step where it branches', () => {
    const plan = planFor(domains, lan(four));
    expect(bare(plan)).toEqual(['left a', 'left b', 'left mid right', 'right c', 'right d']);
    expect(plan.links[0]).toMatchObject({ metric: 6, latency: 4 });
    const rates = claimsOf(new Substrate(domains), plan).filter(({ measure }) => measure === 'bandwidth');
    expect(new Set(rates.map(({ amount }) => amount))).toEqual(new Set([6]));
    expect(plan.workflow.steps.filter(({ domain }) => domain === 'urn:right')).toHaveLength(1);
  });

  it('crosses a wire twice where nothing beyond can branch, if the wire has the room', () => {
    const plain = dumbbell({ translates: true });
    expect(bare(planFor(plain, lan(four, { bandwidth: 5 })))).toEqual(
      expect.arrayContaining(['mid right c', 'mid right d']),
    );
    expect(bare(planFor(plain, lan(four))).join()).toMatch(/left far right/);
  });

  it('passes a via somewhere, and keeps its limits between any two ends', () => {
    expect(bare(planFor(domains, lan(four, { via: ['far'] })))).toContain('left far right');
    expect(reasonFor(domains, lan(four, { maxHops: 4 }))).toMatchObject({ code: 'hop-limit', needed: 5 });
    expect(reasonFor(domains, lan(four, { maxLatency: 3 })).code).toBe('latency-limit');
  });

  it('gains an end on the way and loses it again, with the same tags and steps for the rest', () => {
    const before = planFor(domains, lan(four));
    const grown = planFor(domains, lan([...four, 'e']), { keep: before });
    expect([bare(grown).includes('mid e'), grown.warnings]).toEqual([true, []]);
    expect(grown.workflow.steps).toEqual(
      expect.arrayContaining(before.workflow.steps.filter(({ domain }) => domain !== 'urn:mid')),
    );
    const shrunk = planFor(domains, lan(four), { keep: grown });
    expect([shrunk.links, shrunk.workflow]).toEqual([before.links, before.workflow]);
  });

  it('grows out of a path, and shrinks back to it', () => {
    const path = planFor(domains, lan(['a', 'c']));
    const tree = planFor(domains, lan(['a', 'c', 'e']), { keep: path });
    expect([tree.links[0].paths.length, tree.warnings]).toEqual([3, []]);
    expect(planFor(domains, lan(['a', 'c']), { keep: tree }).links).toEqual(path.links);
  });

  it('is joined again around a failed trunk', () => {
    const keep = planFor(domains, lan(four));
    const repaired = planFor(domains, lan(four), { keep, failed: new Set(['urn:mid']) });
    expect(bare(repaired)).toContain('left far right');
    expect(repaired.warnings).toMatchObject([{ code: 'link-rerouted', element: idOf('link0') }]);
  });

  it('has one tag for all its ends on a switch that does not translate, if they need that', () => {
    const plain = federation({ x: { multipoint: true, edges: [{}, {}, {}] } });
    const ends = Object.fromEntries([0, 1, 2].map((n) => [`s${n}`, { port: `urn:x#p${n}`, tags: 300 }]));
    const plan = planFor(plain, request(ends, [[Object.keys(ends)]]));
    expect(routesOf(plan)).toEqual(['x 300', 'x 300', 'x 300']);
    expect(plan.workflow.steps).toMatchObject([{ produces: [{ planned: 300, ports: { length: 3 } }] }]);
  });

  it('cannot have a backup, which is no shortage', () => {
    const refusal = embed(new Substrate(domains), lan(four, { backup: 'wires' }));
    expect(refusal).toMatchObject({ outcome: 'invalid', reasons: [{ code: 'protected-tree' }] });
  });

  it('over many ends is the spanning tree where every router has one', () => {
    const names = Array.from({ length: 24 }, (_, n) => `r${n}`);
    const ring = federation(
      Object.fromEntries(names.map((name) => [name, { ...ROUTER, cores: 1 }])),
      names.flatMap((name, n) => [
        [name, names[(n + 1) % 24], { metric: n === 7 ? 3 : 2 }],
        [name, names[(n + 5) % 24], { metric: 3 }],
      ]),
    );
    expect(planFor(ring, lan(names)).links[0].metric).toBe(46);
  });
});

it('does not give one tag to two paths that each have it picked, though by the same domain', () => {
  const picker = { ...SITE, translates: true, picks: true };
  const domains = federation({ hub: { ...SITE, multipoint: true }, a: picker, b: SITE }, [
    ['hub', 'a', { tags: 3, binds: true }],
    ['hub', 'a', { tags: 3, binds: true }],
    ['a', 'b'],
  ]);
  expect(reasonFor(domains, lan(['hub', 'a', 'b'])).code).toMatch(/no-tree|tags-exhausted/);
});

it('reaches two ends on one port, whichever of them has the tag that suits both', () => {
  const domains = federation({ a: SITE, hub: { ...ROUTER, edges: [{}] } }, [['a', 'hub']]);
  const ends = { a: { in: 'a' }, s: { port: 'urn:hub#p0', tags: '3,7,8' }, t: { port: 'urn:hub#p0', tags: '3,4' } };
  const asked = request(ends, [[['a', 's', 't'], { portTags: [{ port: 'urn:hub#p0', tags: [3, 4] }] }]]);
  const keep = planFor(domains, asked);
  expect(keep.links[0].paths).toHaveLength(3);
  expect(planFor(domains, asked, { keep }).links).toEqual(keep.links);
});

it('with a backup is only short of room if its ends could be in two places', () => {
  const domains = federation({ a: { cores: 2 }, b: { cores: 1 }, c: { cores: 1 }, net: ROUTER }, [
    ...['a', 'a', 'b', 'b', 'c', 'c'].map((site) => [site, 'net']),
  ]);
  const guarded = request({ x: { in: 'a' }, y: { in: 'b' }, z: {} }, [[['x', 'y', 'z'], { backup: 'wires' }]]);
  const beside = [planFor(domains, request({ other: { in: 'a' } }))];
  expect(reasonFor(domains, guarded, { beside })).toMatchObject({ code: 'protected-tree', retryable: true });
});

describe('on a grid of routers', () => {
  const SIDE = 9;
  const name = (row, column) => `r${row}c${column}`;
  const cells = Array.from({ length: SIDE * SIDE }, (_, n) => [Math.floor(n / SIDE), n % SIDE]);
  const routers = Object.fromEntries(cells.map((cell) => [name(...cell), { ...SITE, ...ROUTER }]));
  const wires = cells.flatMap(([row, column], n) =>
    [name(row + 1, column), name(row, column + 1)]
      .filter((next) => next in routers)
      .map((next) => [name(row, column), next, { metric: 1 + ((n * 7) % 11) }]),
  );
  const grid = federation(routers, wires);
  const options = { budget: 10e6 };

  it('keeps a hop limit that leaves no slack, over too many ends for the table', () => {
    const rim = cells
      .filter(([row, column]) => Math.abs(row - 4) + Math.abs(column - 4) === 4)
      .map((cell) => name(...cell));
    expect(planFor(grid, lan(rim, { maxHops: 9 }), options).links[0].paths.length).toBeGreaterThan(15);
  });

  it('proves that no tree keeps a hop limit that each pair of ends could', () => {
    const courtyard = wires.filter((wire) => !wire.slice(0, 2).some((end) => /r[2-6]c[2-6]/.test(end)));
    const ends = ['r0c0', 'r0c8', 'r8c0', 'r8c8'];
    expect(reasonFor(federation(routers, courtyard), lan(ends, { maxHops: 18 }), options).code).toBe('no-tree');
  });

  it('proves that two trees cannot both do without a router', () => {
    const leaves = { x: { ...SITE, ...ROUTER }, y: { ...SITE, ...ROUTER } };
    const hung = federation({ ...routers, ...leaves }, [...wires, ['x', 'r4c4'], ['y', 'r4c4']]);
    const links = [[['r0c0', 'r0c8', 'x']], [['r8c0', 'r8c8', 'y']]];
    const nodes = Object.fromEntries(links.flat(2).map((site) => [site, { in: site }]));
    const linkSets = [{ id: idOf('set'), links: [idOf('link0'), idOf('link1')], disjoint: 'domains' }];
    expect(reasonFor(hung, request(nodes, links, { linkSets }), options).code).toBe('no-disjoint-path');
  });
});

it('is never said to be inseparable from another link where brute force keeps them apart', () => {
  let proofs = 0;
  forAll(300, randomApartTrees({ size: 4 }), ({ domains, request }) => {
    const problem = formulate(
      { substrate: new Substrate(domains), booked: IDLE, failed: new Set() },
      request,
      NOTHING_KEPT,
    );
    if (Array.isArray(problem) || !negotiate(new SearchState(problem, new Budget(1e6)))) return;
    proofs++;
    expect(canEmbed(domains, request)).not.toBe(true);
  });
  expect(proofs).toBeGreaterThan(20);
});

it('costs the least that brute force finds, and stays right as it gains and loses an end', () => {
  const seen = { embedded: 0, infeasible: 0 };
  forAll(700, randomTrees({ size: 4, oneIn: 6 }), ({ domains, request, smaller }) => {
    const substrate = new Substrate(domains);
    const attempt = (asked, keep) => {
      const result = embed(substrate, asked, { keep, explain: false });
      if (result.outcome !== 'embedded') return result;
      expect([
        ...checkPlan(domains, asked, result),
        ...verify({ substrate, booked: IDLE, keep }, asked, result),
      ]).toEqual([]);
      return result;
    };
    const least = leastTotalCost(domains, request);
    if (least === 'too large') return;
    const plan = attempt(request);
    expect(plan.outcome).toBe(least === undefined ? 'infeasible' : 'embedded');
    seen[plan.outcome]++;
    if (least === undefined) return;
    expect(totalCostOf(domains, plan)).toBe(least);
    const shrunk = attempt(smaller, plan);
    if (shrunk.outcome === 'embedded') attempt(request, shrunk);
  });
  expect(Math.min(...Object.values(seen))).toBeGreaterThan(150);
}, 120_000);
