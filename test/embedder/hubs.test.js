import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { formulate } from '../../embedder/formulation/formulate.ts';
import { NOTHING_KEPT } from '../../embedder/formulation/kept.ts';
import { IDLE } from '../../embedder/load.ts';
import { Budget } from '../../embedder/search/budget.ts';
import { busiestHub, isOverfull } from '../../embedder/search/placing/hubs.ts';
import { SearchState } from '../../embedder/search/state.ts';
import { Substrate } from '../../embedder/substrate.ts';
import { canEmbed } from '../support/brute-force.js';
import { federation, request } from '../support/builders.js';
import { forAll, randomFederation } from '../support/random-cases.js';
import { planFor, reasonFor } from './support.js';

/** A node with a link to each leaf. */
const star = (leaves) =>
  request(
    { hub: { cores: 1 }, ...Object.fromEntries(leaves.map(({ cores }, n) => [`n${n}`, { cores }])) },
    leaves.map(({ bandwidth }, n) => [['hub', `n${n}`], { bandwidth }]),
  );

describe('a node with many neighbours', () => {
  const site = (local) => ({ cores: 40, local });
  const domains = federation({ a: site('1-10'), b: site('1-10'), c: site('1-20'), net: { translates: true } }, [
    ['a', 'net', { tags: '100-119' }],
    ['b', 'net', { tags: '100-119' }],
    ['c', 'net', { tags: '100-129' }],
  ]);
  const leaves = (count) => Array(count).fill({ cores: 1, bandwidth: 0 });

  it('goes where it can reach them all', () => {
    expect(planFor(domains, star(leaves(50))).nodes[0].domain).toBe('urn:c');
  });

  it('is refused with the most that any site can reach', () => {
    expect(reasonFor(domains, star(leaves(51)))).toMatchObject({
      code: 'too-many-neighbours',
      domain: 'urn:c',
      needed: 51,
      free: 50,
    });
  });

  it('is never counted out where brute force finds a plan', () => {
    const leaf = fc.record({ cores: fc.constantFrom(1, 1, 2), bandwidth: fc.constantFrom(0, 1, 2, 3) });
    const stars = fc.array(leaf, { minLength: 3, maxLength: 4 }).map(star);
    let countedOut = 0;
    forAll(1000, randomFederation({ domains: 5, wires: 6 }), stars, (domains, asked) => {
      const setting = { substrate: new Substrate(domains), booked: IDLE, failed: new Set() };
      const problem = formulate(setting, asked, NOTHING_KEPT);
      const hub = !Array.isArray(problem) && busiestHub(new SearchState(problem, new Budget(1e6)));
      if (!hub || !isOverfull(hub)) return;
      countedOut++;
      expect(canEmbed(domains, asked)).toBe(false);
    });
    expect(countedOut).toBeGreaterThan(50);
  });
});
