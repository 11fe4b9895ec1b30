import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { embed } from '../../embedder/embed.ts';
import { IDLE } from '../../embedder/load.ts';
import { Substrate } from '../../embedder/substrate.ts';
import { verify } from '../../embedder/verify/verify.ts';
import { readRequest } from '../../reasoner/read-request.ts';
import { leastTotalCost } from '../support/brute-force.js';
import { federation, idOf, request, sketchOf } from '../support/builders.js';
import { describeFile, describeText, domainsOf } from '../support/descriptions.js';
import { checkPlan, totalCostOf } from '../support/plan-checker.js';
import { forAll } from '../support/random-cases.js';
import { randomApart } from '../support/random-networks.js';
import { describeWithShared, sharedFile } from '../support/requirements.js';
import { PAIR, planFor, reasonFor, routesOf, SITE } from './support.js';

const ROUTER = { translates: true };
const END = { ...SITE, ...ROUTER };
const bare = (route) => route.replace(/ \d+/g, '');
const pairOf = ({ links: [{ paths, backup }] }) => [paths[0], backup].map((path) => bare(sketchOf(path)));
const guarded = (backup) => request(PAIR, [[['a', 'b'], { backup }]]);
const apart = (count, disjoint) => {
  const links = Array.from({ length: count }, () => [['a', 'b']]);
  return request(PAIR, links, {
    linkSets: [{ id: idOf('set'), links: links.map((_, n) => idOf(`link${n}`)), disjoint }],
  });
};
const read = async (content) =>
  readRequest(await describeText(JSON.stringify({ '@context': 'urn:selvedge:context', ...content })));

const twins = federation({ east: END, west: END, duct: ROUTER, hill: ROUTER }, [
  ['east', 'west', { metric: 1, risks: ['river'] }],
  ['east', 'west', { metric: 2 }],
  ['east', 'duct', { metric: 2, risks: ['river'] }],
  ['duct', 'west', { metric: 2 }],
  ['east', 'hill', { metric: 9 }],
  ['hill', 'west', { metric: 9 }],
]);

describe('a path and its backup', () => {
  it('cost the least together, even if the cheapest path is in neither', () => {
    const wires = ['east p 1', 'p q 1', 'q west 1', 'east q 4', 'p west 5', 'east west 20'].map((text) =>
      text.split(' '),
    );
    const trap = federation(
      { east: END, west: END, p: ROUTER, q: ROUTER },
      wires.map(([a, b, metric]) => [a, b, { metric: +metric }]),
    );
    expect(pairOf(planFor(trap, guarded('wires')))).toEqual(['east q west', 'east p west']);
  });

  it('share no stated risk and run between no two same switches, if they are to share no risk', () => {
    expect(pairOf(planFor(twins, guarded('wires')))).toEqual(['east west', 'east west']);
    const plan = planFor(twins, guarded('risks'));
    expect([pairOf(plan), plan.links[0].metric]).toEqual([['east west', 'east duct west'], 2]);
  });

  it('are refused with the risk that every path has', () => {
    const only = federation({ east: END, west: END }, [
      ['east', 'west'],
      ['east', 'west'],
    ]);
    expect(reasonFor(only, guarded('risks')).message).toMatch(/wires from east to west, which share a risk/);
  });

  it('have one tag at a stitch port of a switch that does not translate', () => {
    const plain = federation({ x: { edges: [{ tags: '1-99' }] }, y: { edges: [{ tags: '1-99' }] }, p: {}, q: {} }, [
      ...['x', 'y'].map((end) => [end, 'p', { tags: '10-19' }]),
      ...['x', 'y'].map((end) => [end, 'q', { tags: '15-29' }]),
    ]);
    const asked = request({ s: { port: 'urn:x#p0' }, t: { port: 'urn:y#p0' } }, [[['s', 't'], { backup: 'wires' }]]);
    const [{ paths, backup }] = planFor(plain, asked).links;
    expect([paths[0][0].in.tag, backup[0].in.tag]).toEqual([15, 15]);
  });
});

describe('links that stay apart', () => {
  it('are told how many paths there are', () => {
    expect(routesOf(planFor(twins, apart(4, 'wires')))).toHaveLength(4);
    expect(reasonFor(twins, apart(4, 'risks'))).toMatchObject({
      code: 'no-disjoint-path',
      element: idOf('set'),
      needed: 4,
      free: 3,
    });
  });

  it('move only the later of two that a modify puts in a set', () => {
    const keep = planFor(twins, { ...apart(2, 'wires'), linkSets: [] });
    const plan = planFor(twins, apart(2, 'wires'), { keep });
    expect([plan.links[0], plan.warnings]).toMatchObject([
      keep.links[0],
      [{ code: 'link-rerouted', element: idOf('link1') }],
    ]);
    expect(verify({ substrate: new Substrate(twins), booked: IDLE }, apart(2, 'wires'), keep)).toMatchObject([
      { element: idOf('set') },
    ]);
  });

  it.each([
    [{ type: 'Apart', elements: ['#l', '#a'] }, 'both nodes and links'],
    [{ type: 'Apart', elements: ['#l'], by: 'host' }, 'kept apart by sv:disjoint'],
    [{ type: 'Apart', elements: ['#a'], disjoint: 'RiskDisjoint' }, 'only for an sv:Apart set of links'],
    [{ type: 'Apart', elements: ['#l'], disjoint: 'XOSmall' }, 'or sv:RiskDisjoint, not'],
    [{ type: 'Together', elements: ['#l'] }, 'not a node'],
  ])('are not what %j asks for', async (sets, problem) => {
    const nodes = [{ id: '#a' }, { id: '#b' }];
    const { reasons } = await read({
      image: 'SiteDefaultImage',
      nodes,
      links: { id: '#l', connects: ['#a', '#b'] },
      sets,
    });
    expect(reasons).toMatchObject([{ code: 'bad-constraint', message: expect.stringContaining(problem) }]);
  });
});

it.each([
  ['a path and its backup', 1000, { size: 4, links: 1, oneIn: 6 }],
  ['two links that stay apart', 700, { size: 4, links: 2, oneIn: 8 }],
])(
  '%s cost the least that brute force finds',
  (_, runs, shape) => {
    let embedded = 0;
    forAll(runs, randomApart(shape), ({ domains, request }) => {
      const substrate = new Substrate(domains);
      const plan = embed(substrate, request, { explain: false });
      const least = leastTotalCost(domains, request);
      expect(plan.outcome).toBe(least === undefined ? 'infeasible' : 'embedded');
      if (least === undefined) return;
      embedded++;
      expect([...checkPlan(domains, request, plan), ...verify({ substrate, booked: IDLE }, request, plan)]).toEqual([]);
      expect(totalCostOf(domains, plan)).toBe(least);
    });
    expect(embedded).toBeGreaterThan(runs / 5);
  },
  120_000,
);

describeWithShared('trees, pairs and bundles that an engineer would provision', () => {
  const routes = (name) => sharedFile(`cases/routes/${name}`);
  const requestIn = async (name) => readRequest(await describeFile(routes(name)));
  const esnet = async () => domainsOf([await describeFile(sharedFile('corpus/networks/esnet-oscars.json'))]);

  it('joins three ports of ESnet by a tree', async () => {
    expect(planFor(await esnet(), (await requestIn('three-ports.json')).request).links[0].paths).toHaveLength(3);
  });

  it('gives three links three paths that share no wire', async () => {
    const plan = planFor(
      domainsOf([await describeFile(routes('diverse.ttl'))]),
      (await requestIn('diverse.json')).request,
    );
    expect(plan.links.map(({ paths: [path] }) => path.length).sort()).toEqual([2, 2, 3]);
  });

  it('finds a protected tree invalid', async () => {
    expect(await requestIn('protected-tree.json')).toMatchObject({
      outcome: 'invalid',
      reasons: [{ code: 'protected-tree' }],
    });
  });

  it('gives every ESnet tree, pair and bundle its known outcome and least metric', async () => {
    const domains = await esnet();
    const substrate = new Substrate(domains);
    const cases = JSON.parse(readFileSync(sharedFile('workloads/routing/esnet.json'), 'utf8'));
    for (const { kind, request: content, outcome, metric } of cases.filter(
      ({ kind }) => !/^(shortest|via)/.test(kind),
    )) {
      const { request } = await read(content);
      const plan = embed(substrate, request);
      expect(plan.outcome).toBe(outcome);
      if (outcome === 'embedded') expect(verify({ substrate, booked: IDLE }, request, plan)).toEqual([]);
      if (metric) expect(totalCostOf(domains, plan)).toBe(metric);
      if (kind === 'overfull') expect(plan.reasons[0].needed).toBeGreaterThan(plan.reasons[0].free);
    }
  }, 120_000);
});
