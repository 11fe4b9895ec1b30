import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { claimsOf } from '../../../embedder/claims.ts';
import { embed } from '../../../embedder/embed.ts';
import { Load } from '../../../embedder/load.ts';
import { Substrate } from '../../../embedder/substrate.ts';
import { abstract, add, fits, merge, split, subtract } from '../../../formats/algebra/algebra.ts';
import { freeAdvertisement } from '../../../formats/algebra/stock-graph.ts';
import { advertisementGraph } from '../../../reasoner/advertisement-graph.ts';
import { domainsOf } from '../../support/descriptions.js';
import { checkPlan } from '../../support/plan-checker.js';
import { forAll, randomBoundLink, randomFederation, randomRequest } from '../../support/random-cases.js';

const PATIENCE = 120_000;
const offer = (graph) => [{ name: 'offer', graph }];
const read = (graph) => domainsOf(offer(graph));
const triples = (graph) =>
  graph.map(({ subject, predicate, object }) => `${subject.id} ${predicate.id} ${object.id}`).sort();

function graphOf(result) {
  expect(result).toMatchObject({ outcome: 'calculated' });
  return result.graph;
}

const advertisements = randomFederation({ domains: 5, wires: 9 }).map((domains) =>
  graphOf(abstract(offer(advertisementGraph(domains)))),
);
const requests = fc.array(
  fc.oneof({ arbitrary: randomBoundLink, weight: 3 }, { arbitrary: randomRequest, weight: 1 }),
  { minLength: 4, maxLength: 6 },
);
const fractions = fc.constantFrom(0, 0.25, 1 / 3, 0.5, 0.5, 0.7, 1);

/** A broker that books all that it can of `wanted` on one advertisement. */
function bookOn(graph, wanted) {
  const substrate = new Substrate(read(graph));
  const booked = new Load();
  const slices = wanted.flatMap((request) => {
    const plan = embed(substrate, request, { booked, explain: false });
    if (plan.outcome !== 'embedded') return [];
    booked.add(claimsOf(substrate, plan));
    return { request, plan };
  });
  return { substrate, booked, slices };
}

function expectCompatible(graph, slices) {
  const domains = read(graph);
  for (const [index, { request, plan }] of slices.entries()) {
    expect(
      checkPlan(
        domains,
        request,
        plan,
        slices.slice(0, index).map((slice) => slice.plan),
      ),
    ).toEqual([]);
  }
}

describe('the laws of the algebra', () => {
  it(
    'subtract then add, in any order, gives back the original; nothing is released twice',
    () => {
      let taken = 0;
      forAll(25, advertisements, requests, (original, wanted) => {
        const plans = bookOn(original, wanted).slices.map(({ plan }) => plan);
        let graph = original;
        for (const plan of plans) graph = graphOf(subtract(offer(graph), plan));
        for (const plan of plans) graph = graphOf(add(offer(graph), plan));
        expect(triples(graph)).toEqual(triples(original));
        for (const plan of plans.slice(0, 1)) expect(add(offer(graph), plan).reasons[0].code).toBe('not-used');
        taken += plans.length;
      });
      expect(taken).toBeGreaterThan(15);
    },
    PATIENCE,
  );

  it(
    'what remains embeds just what the original does beside its bookings',
    () => {
      const outcomes = new Set();
      forAll(60, advertisements, requests, requests, (original, earlier, later) => {
        const { substrate, booked, slices } = bookOn(original, earlier.slice(0, 2));
        const remainder = freeAdvertisement(substrate.domains, booked);
        const free = new Substrate(read(remainder));
        for (const request of later) {
          const plan = embed(free, request, { explain: false });
          expect(plan.outcome).toBe(embed(substrate, request, { booked, explain: false }).outcome);
          if (plan.outcome === 'embedded') expectCompatible(original, [...slices, { request, plan }]);
          outcomes.add(plan.outcome);
        }
      });
      expect([...outcomes]).toEqual(expect.arrayContaining(['embedded', 'infeasible']));
    },
    PATIENCE,
  );

  it(
    'split then merge gives back the original, however it is grouped',
    () => {
      forAll(25, advertisements, fractions, fractions, (original, first, second) => {
        const { share, rest } = split(offer(original), first);
        const inner = split(offer(rest), second);
        const merged = (...graphs) => triples(graphOf(merge(graphs.map(offer))));
        expect(merged(inner.rest, share, inner.share)).toEqual(triples(original));
        expect(merged(inner.share, inner.rest)).toEqual(triples(rest));
      });
    },
    PATIENCE,
  );

  it(
    'the rest is the original minus the share, which fits only once',
    () => {
      forAll(25, advertisements, fractions, (original, fraction) => {
        const { share, rest } = split(offer(original), fraction);
        const [part] = offer(share);
        expect(triples(graphOf(subtract(offer(original), part)))).toEqual(triples(rest));
        expect(triples(graphOf(add(offer(rest), part)))).toEqual(triples(original));
        expect(fits(offer(rest), part).outcome).toBe(fraction === 0 ? 'fits' : 'infeasible');
        if (fraction > 0.5) expect(merge([offer(share), offer(share)]).outcome).toBe('infeasible');
      });
    },
    PATIENCE,
  );

  it(
    'brokers that each fill their own share never promise a thing twice',
    () => {
      let both = 0;
      // Roomier than the usual cases, so that both halves can book.
      const roomy = randomFederation({ domains: 5, wires: 12 }).map((domains) =>
        advertisementGraph(
          domains.map((domain) => ({
            ...domain,
            pools: domain.pools.map((pool) => ({ ...pool, capacity: { cores: 9 } })),
          })),
        ),
      );
      forAll(80, roomy, requests, (original, wanted) => {
        const { share, rest } = split(offer(original), 0.5);
        const [mine, theirs] = [share, rest].map((graph) => bookOn(graph, [...wanted, ...wanted]).slices);
        expectCompatible(original, [...mine, ...theirs]);
        if (mine.length > 0 && theirs.length > 0) both++;
      });
      expect(both).toBeGreaterThan(10);
    },
    PATIENCE,
  );
});
