import { describe, expect, it } from 'vitest';
import { claimsOf } from '../../embedder/claims.ts';
import { embed } from '../../embedder/embed.ts';
import { Load } from '../../embedder/load.ts';
import { follow } from '../../embedder/refusal/follow.ts';
import { SMALL_FEDERATION } from '../../embedder/search/routing/bound.ts';
import { Substrate } from '../../embedder/substrate.ts';
import { verify } from '../../embedder/verify/verify.ts';
import { canEmbed, leastCost, UNMETERED } from '../support/brute-force.js';
import { federation, request } from '../support/builders.js';
import { checkPlan } from '../support/plan-checker.js';
import { Atlas } from '../support/plan-rules/atlas.js';
import { forAll } from '../support/random-cases.js';
import { randomCircuits } from '../support/random-networks.js';
import { PAIR, SITE } from './support.js';

/** The kinds of case that a plan stands for, so that a test can show that it met them all. */
function kindsOf({ links: [{ constraints }] }, { links }) {
  const hops = links[0].paths[0];
  const kinds = {
    ...constraints,
    sends: links[0].sends,
    metric: links[0].metric,
    inside: hops.find(({ inside }) => inside),
    onePort: hops[0].in && hops[0].in.port === hops[0].out?.port,
  };
  return Object.keys(kinds).filter((kind) => kinds[kind]);
}

describe('on networks with metrics and inner wires', () => {
  it('gives one link the route of least cost or latency that brute force finds', () => {
    const met = [];
    forAll(3000, randomCircuits({ size: 6, links: 1, oneIn: 4 }), ({ domains, requests: [request] }) => {
      const plan = embed(new Substrate(domains), request, { explain: false });
      const least = leastCost(domains, request);
      expect(plan.outcome).toBe(least === undefined ? 'infeasible' : 'embedded');
      if (least === undefined) return;
      expect(checkPlan(domains, request, plan)).toEqual([]);
      const { unmetered, metric, latency } = new Atlas(domains).figuresOf(plan.links[0].paths[0]);
      expect(request.links[0].constraints.minimize ? latency : unmetered * UNMETERED + metric).toBe(least);
      met.push(...kindsOf(request, plan));
    });
    for (const kind of ['via', 'route', 'maxLatency', 'minimize', 'sends', 'metric', 'inside', 'onePort'])
      expect(met.filter((other) => other === kind).length, kind).toBeGreaterThan(15);
  });

  it('finds as cheap a route in a federation that is too large to explore whole', () => {
    const strangers = federation(
      Object.fromEntries(Array.from({ length: SMALL_FEDERATION }, (_, n) => [`far${n}`, {}])),
    );
    let embedded = 0;
    forAll(80, randomCircuits({ size: 60, links: 1, requests: 8, oneIn: 30 }), ({ domains, requests }) => {
      const substrates = [new Substrate(domains), new Substrate([...domains, ...strangers])];
      const atlas = new Atlas(domains);
      for (const request of requests) {
        const [small, large] = substrates.map((substrate) => {
          const { outcome, links } = embed(substrate, request, { explain: false });
          const { unmetered, metric, latency } = atlas.figuresOf(links?.[0].paths[0] ?? []);
          return [outcome, request.links[0].constraints.minimize ? latency : unmetered * UNMETERED + metric];
        });
        expect(large).toEqual(small);
        if (small[0] === 'embedded') embedded++;
      }
    });
    expect(embedded).toBeGreaterThan(100);
  });

  it('proves from the far end that booked tags wall it in, without exploring the rest', () => {
    const names = Array.from({ length: 8000 }, (_, n) => `d${n}`);
    const mesh = names.flatMap((name, n) => [1, 89, 1009].map((step) => [name, names[(n + step) % names.length]]));
    const domains = federation(
      { east: SITE, west: SITE, moat: {}, ...Object.fromEntries(names.map((name) => [name, {}])) },
      [...mesh, ['east', 'd0'], ['d4444', 'moat', { tags: 7 }], ['moat', 'west']],
    );
    const booked = new Load([{ measure: 'tag', on: 'urn:moat', tag: 7 }]);
    const options = { booked, explain: false, budget: 200_000 };
    expect(embed(new Substrate(domains), request(PAIR, [[['a', 'b']]]), options).outcome).toBe('infeasible');
  });

  it('fits circuits that compete for each direction whenever brute force can', () => {
    const possible = [];
    forAll(1200, randomCircuits({ size: 4, links: 3, oneIn: 30 }), ({ domains, requests: [request] }) => {
      const plan = embed(new Substrate(domains), request, { explain: false });
      possible.push(canEmbed(domains, request));
      if (possible.at(-1) !== undefined) expect(plan.outcome).toBe(possible.at(-1) ? 'embedded' : 'infeasible');
      if (plan.outcome === 'embedded') expect(checkPlan(domains, request, plan)).toEqual([]);
    });
    for (const answer of [true, false])
      expect(possible.filter((other) => other === answer).length).toBeGreaterThan(150);
  });

  it('keeps every rule beside other slices, explains each refusal, and suggests only what embeds', () => {
    const codes = new Set();
    forAll(500, randomCircuits({ size: 5, links: 1, requests: 5, oneIn: 5 }), ({ domains, requests }) => {
      const substrate = new Substrate(domains);
      const booked = new Load();
      const plans = [];
      for (const request of requests) {
        const result = embed(substrate, request, { booked });
        for (const { code, message, needed, free, suggestion } of result.reasons ?? []) {
          codes.add(code);
          expect(message).not.toMatch(/undefined|NaN|Infinity/);
          if (typeof needed === 'number') expect(needed, message).toBeGreaterThan(free);
          const followed = suggestion && follow(request, suggestion);
          if (followed) expect(checkPlan(domains, followed, embed(substrate, followed, { booked }), plans)).toEqual([]);
        }
        if (result.outcome !== 'embedded') continue;
        expect(checkPlan(domains, request, result, plans)).toEqual([]);
        expect(verify({ substrate, booked }, request, result)).toEqual([]);
        expect(embed(substrate, request, { booked, keep: result })).toEqual(result);
        booked.add(claimsOf(substrate, result));
        plans.push(result);
      }
    });
    expect([...codes]).toEqual(expect.arrayContaining(['latency-limit', 'latency-unknown', 'insufficient-bandwidth']));
    expect([...codes]).not.toContain('no-embedding');
  });
});

describe('an index that is built from the one before', () => {
  const factsOf = ({ wiring, hosts, ...facts }) => facts;

  it('is the one that would be built afresh, however domains come, go and change', () => {
    const networks = randomCircuits({ size: 6, links: 0, oneIn: 1 });
    forAll(80, networks, networks, ({ seed, domains }, { domains: others }) => {
      let previous;
      for (const bits of [seed, seed >> 5, seed >> 10, seed >> 15]) {
        const mixed = domains.flatMap(
          (domain, index) => [domain, domain, others[index], []][(bits >> (2 * index)) & 3],
        );
        previous = new Substrate(mixed, previous);
        const afresh = new Substrate(mixed);
        expect(factsOf(previous)).toEqual(factsOf(afresh));
        for (const { id } of [...domains, ...others].flatMap(({ ports }) => ports))
          expect(previous.portOf(id)?.index).toBe(afresh.portOf(id)?.index);
      }
    });
  });
});

it('finds names in a later index as a fresh one would, though it shares the earlier table', () => {
  const domains = federation(Object.fromEntries(Array.from({ length: 200 }, (_, n) => [`d${n}`, { edges: [{}] }])));
  const earlier = new Substrate(domains);
  expect(earlier.findDomain('D7')?.id).toBe('urn:d7');
  const changed = [{ ...domains[3], name: 'renamed', aliases: ['d9'] }, ...domains.slice(8)];
  const [later, afresh] = [new Substrate(changed, earlier), new Substrate(changed)];
  expect(later.directory.table).toBe(earlier.directory.table);
  for (const name of ['D7', 'd3', 'Renamed', 'renamde', 'd9', 'D10', 'URN:d3#p0', 'URN:d7#p0']) {
    const answers = ({ directory }) => [directory.candidates(name), directory.nearest(name, ['domain', 'port'])];
    expect(answers(later)).toEqual(answers(afresh));
  }
  expect(['D7', 'Renamed', 'd9', 'D10'].map((name) => later.findDomainIndex(name))).toEqual([
    undefined,
    0,
    undefined,
    3,
  ]);
});
