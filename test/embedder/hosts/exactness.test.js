import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { claimsOf } from '../../../embedder/claims.ts';
import { embed } from '../../../embedder/embed.ts';
import { Load } from '../../../embedder/load.ts';
import { follow } from '../../../embedder/refusal/follow.ts';
import { Substrate } from '../../../embedder/substrate.ts';
import { verify } from '../../../embedder/verify/verify.ts';
import { federation, request } from '../../support/builders.js';
import { checkPlan } from '../../support/plan-checker.js';
import { forAll } from '../../support/random-cases.js';
import { canPlace } from './brute-force.js';

const pick = (...values) => fc.constantFrom(...values);
const sometimes = (arbitrary, oneIn) =>
  fc.oneof({ arbitrary: fc.constant(undefined), weight: oneIn - 1 }, { arbitrary, weight: 1 });
const some = (arbitrary, minLength, maxLength) => fc.array(arbitrary, { minLength, maxLength, size: 'max' });
const counted = (kinds, most) =>
  fc
    .tuple(fc.shuffledSubarray(kinds, { minLength: 1, maxLength: most }), some(pick(1, 1, 2), most, most))
    .map(([chosen, counts]) => chosen.map((kind, at) => ({ ...kind, count: counts[at] })));

// A model that two kinds share, under one superclass, makes the wishes cross rather than nest.
const STOCK = [
  { kind: 'GPU', model: 'T4' },
  { kind: 'GPU', model: 'A100' },
  { kind: 'SmartNIC', model: 'CX5', countsAs: ['NIC'] },
  { kind: 'SmartNIC', model: 'CX6', countsAs: ['NIC'] },
  { kind: 'SharedNIC', model: 'CX6', countsAs: ['NIC'] },
];
const WISHES = [
  { kind: 'GPU' },
  { kind: 'GPU', model: 'T4' },
  { kind: 'NIC' },
  { kind: 'SmartNIC' },
  { kind: 'NIC', model: 'CX6' },
];
const NAMES = ['a', 'b', 'c', 'd', 'e', 'f', 'g'];

const sitesOf = (host, kind = 'hosts') =>
  fc
    .tuple(some(host, 2, 4), sometimes(some(host, 1, 2), 2))
    .map(([east, west]) =>
      west
        ? federation({ east: { [kind]: east }, west: { [kind]: west } }, [['east', 'west']])
        : federation({ east: { [kind]: east } }),
    );

function requestsOf(node, least, most, setsOneIn) {
  return some(node, least, most).chain((specs) => {
    const names = NAMES.slice(0, specs.length);
    const set = (oneIn) =>
      sometimes(fc.shuffledSubarray(names, { minLength: 1, maxLength: Math.min(3, names.length) }), oneIn);
    return fc
      .record({
        oneHost: set(setsOneIn),
        hostEach: set(setsOneIn),
        together: set(4 * setsOneIn),
        apart: set(6 * setsOneIn),
      })
      .map((sets) => request(Object.fromEntries(names.map((name, at) => [name, specs[at]])), [], sets));
  });
}

const grouped = { count: sometimes(pick(2, 3), 6), splittable: pick(true, false) };

/** Checks the outcome, the plan and any suggestion, and gives the plan or the code of the refusal. */
function judge(domains, asked, { beside = [], failed = new Set() } = {}) {
  const substrate = new Substrate(domains);
  const options = { booked: new Load(beside.flatMap((plan) => claimsOf(substrate, plan))), failed };
  const result = embed(substrate, asked, options);
  const fits = canPlace(
    domains,
    asked,
    beside.flatMap(({ nodes }) => nodes),
    failed,
  );
  expect(result.outcome).toBe(fits ? 'embedded' : 'infeasible');
  if (fits) {
    expect(checkPlan(domains, asked, result, beside)).toEqual([]);
    expect(verify({ substrate, ...options }, asked, result)).toEqual([]);
    return result;
  }
  const [{ code, suggestion, needed, free }] = result.reasons;
  if (typeof free === 'number') expect(needed).toBeGreaterThan(free);
  if (suggestion) expect(embed(substrate, follow(asked, suggestion), options).outcome).toBe('embedded');
  return code;
}

function outcomesOf(runs, ...property) {
  const counts = {};
  forAll(runs, ...property.slice(0, -1), (...values) => {
    const result = property.at(-1)(...values);
    const key = result.outcome ?? result;
    counts[key] = (counts[key] ?? 0) + 1;
  });
  return counts;
}

describe('placing on hosts, against brute force', () => {
  it('packs tight sites in two measures', () => {
    const host = fc.record({ cores: pick(6, 7, 8, 10), memory: pick(8, 10, 12) });
    const node = fc.record({ cores: pick(2, 3, 3, 4, 5), memory: pick(1, 3, 4, 5), ...grouped });
    const counts = outcomesOf(1500, sitesOf(host), requestsOf(node, 4, 6, 8), (domains, asked) =>
      judge(domains, asked),
    );
    for (const key of ['embedded', 'insufficient-capacity', 'hosts-fragmented'])
      expect(counts[key]).toBeGreaterThan(30);
  });

  it('honours components, types, pins and sets, beside another slice and a failed host', () => {
    const host = fc.record({
      cores: pick(4, 6, 8),
      type: pick('old', 'new'),
      components: sometimes(counted(STOCK, 5), 1),
    });
    const node = fc.record({
      cores: pick(1, 1, 2, 3),
      components: sometimes(counted(WISHES, 2), 3),
      hardwareType: sometimes(pick('old', 'new'), 10),
      host: sometimes(pick('urn:east#h0', 'urn:east#h1'), 15),
      in: sometimes(pick('east'), 8),
      ...grouped,
    });
    const failures = sometimes(pick(new Set(['urn:east#h0'])), 6);
    const counts = outcomesOf(
      2000,
      sitesOf(host),
      requestsOf(node, 1, 2, 9),
      requestsOf(node, 2, 4, 3),
      failures,
      (domains, first, second, failed) => {
        const earlier = judge(domains, first);
        return judge(domains, second, { beside: earlier.outcome ? [earlier] : [], failed });
      },
    );
    for (const key of ['embedded', 'no-host-large-enough', 'affinity-unmet', 'host-failed', 'insufficient-capacity'])
      expect(counts[key], key).toBeGreaterThan(10);
  });

  it('lends whole machines by size, type and components', () => {
    const server = fc.record({
      cores: pick(8, 16, 32),
      type: pick('old', 'new'),
      components: sometimes(counted(STOCK, 2), 2),
    });
    const node = fc.record({
      kind: fc.constant('bare-metal'),
      cores: pick(1, 8, 16, 32),
      hardwareType: sometimes(pick('old', 'new'), 3),
      components: sometimes(counted(WISHES, 1), 6),
    });
    const counts = outcomesOf(700, sitesOf(server, 'servers'), requestsOf(node, 2, 4, 12), (domains, asked) =>
      judge(domains, asked),
    );
    expect(counts.embedded).toBeGreaterThan(100);
    expect(counts.embedded).toBeLessThan(600);
  });
});
