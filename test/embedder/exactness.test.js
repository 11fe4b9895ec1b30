import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { claimsOf } from '../../embedder/claims.ts';
import { embed } from '../../embedder/embed.ts';
import { IDLE, Load } from '../../embedder/load.ts';
import { follow } from '../../embedder/refusal/follow.ts';
import { Substrate } from '../../embedder/substrate.ts';
import { verify } from '../../embedder/verify/verify.ts';
import { canEmbed, shortestLength } from '../support/brute-force.js';
import { checkPlan } from '../support/plan-checker.js';
import { forAll, randomBoundLink, randomFederation, randomRequest } from '../support/random-cases.js';

/** Counts outcomes, so that a test can show that its cases were not all of one kind. */
function tally() {
  const counts = {};
  return Object.assign((key) => Object.assign(counts, { [key]: (counts[key] ?? 0) + 1 }), { counts });
}

describe('against brute force', () => {
  it('finds a shortest path for one bound link, or proves that there is none', () => {
    const count = tally();
    forAll(4000, randomFederation({ domains: 8, wires: 14 }), randomBoundLink, (domains, request) => {
      const result = embed(new Substrate(domains), request);
      const length = shortestLength(domains, request);
      count(length ?? 'none');
      expect(result.outcome).toBe(length ? 'embedded' : 'infeasible');
      if (!length) return;
      expect(checkPlan(domains, request, result)).toEqual([]);
      expect(result.links[0].paths[0]).toHaveLength(length);
    });
    for (const kind of ['none', 2, 3, 4, 5]) expect(count.counts[kind]).toBeGreaterThan(20);
  });

  it('finds a shortest path by way of given ports', () => {
    const count = tally();
    const choices = fc.array(fc.nat(), { minLength: 1, maxLength: 2 });
    forAll(2000, randomFederation({ domains: 6, wires: 14 }), randomBoundLink, choices, (domains, asked, chosen) => {
      const ports = domains.flatMap((domain) => domain.ports);
      const via = chosen.map((choice) => ports[choice % ports.length].id);
      const request = { ...asked, links: [{ ...asked.links[0], constraints: { via } }] };
      const result = embed(new Substrate(domains), request, { explain: false });
      const length = shortestLength(domains, request);
      count(length ? 'some' : 'none');
      expect(result.outcome).toBe(length ? 'embedded' : 'infeasible');
      expect(result.links?.[0].paths[0].length).toBe(length || undefined);
    });
    expect(count.counts.some).toBeGreaterThan(100);
  });

  it('embeds competing links, stars, backups and free nodes whenever that can be done', () => {
    const count = tally();
    forAll(2000, randomFederation({ domains: 5, wires: 9 }), randomRequest, (domains, request) => {
      const result = embed(new Substrate(domains), request, { explain: false });
      const isPossible = canEmbed(domains, request);
      count(isPossible);
      if (isPossible !== undefined) expect(result.outcome).toBe(isPossible ? 'embedded' : 'infeasible');
      if (result.outcome === 'embedded') expect(checkPlan(domains, request, result)).toEqual([]);
    });
    expect(Math.min(count.counts.true, count.counts.false)).toBeGreaterThan(400);
  });
});

describe('beside other slices', () => {
  const cases = [randomFederation({ domains: 6, wires: 14 }), randomBoundLink, randomRequest, randomRequest];

  it('keeps every rule, gives a cause for each refusal, and suggests only what embeds', () => {
    const count = tally();
    forAll(1200, ...cases, (domains, ...requests) => {
      const substrate = new Substrate(domains);
      const booked = new Load();
      const plans = [];
      for (const request of requests) {
        const result = embed(substrate, request, { booked, budget: 5e6 });
        if (result.outcome === 'embedded') {
          expect(checkPlan(domains, request, result, plans)).toEqual([]);
          expect(verify({ substrate, booked }, request, result)).toEqual([]);
          booked.add(claimsOf(substrate, result));
          plans.push(result);
          continue;
        }
        const fitsWhenIdle = () => embed(substrate, request, { booked: IDLE, explain: false }).outcome === 'embedded';
        for (const { code, message, retryable, suggestion } of result.reasons) {
          count(code);
          expect(message).not.toMatch(/undefined|NaN|Infinity/);
          count(retryable);
          if (retryable !== undefined) expect(retryable).toBe(fitsWhenIdle());
          if (!suggestion) continue;
          count('suggested');
          const followed = follow(request, suggestion);
          expect(checkPlan(domains, followed, embed(substrate, followed, { booked }), plans)).toEqual([]);
        }
      }
    });
    expect(count.counts['no-embedding']).toBeUndefined();
    expect(count.counts.undefined ?? 0).toBeLessThan(count.counts.true / 20);
    expect(count.counts.suggested).toBeGreaterThan(300);
  });

  it('gives the same plan again, under any budget that suffices, and keeps it when nothing changes', () => {
    forAll(600, cases[0], randomRequest, (domains, request) => {
      const substrate = new Substrate(domains);
      const plan = embed(substrate, request, { explain: false });
      const hurried = embed(new Substrate(domains), request, { budget: 2000, explain: false });
      if (hurried.outcome !== 'undecided') expect(hurried).toEqual(plan);
      if (plan.outcome === 'embedded') expect(embed(substrate, request, { keep: plan })).toEqual(plan);
    });
  });
});
