import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { bundlesOf, wiresOf } from '../../../embedder/wiring/bundles.ts';
import { degreesOf } from '../../../embedder/wiring/degrees.ts';
import { wire } from '../../../embedder/wiring/wire.ts';
import { eachTag, tagsOfRanges } from '../../../model/tags.ts';

const range = (length) => Array.from({ length }, (_, index) => index);
const ones = (mask) => (mask === 0 ? 0 : 1 + ones(mask & (mask - 1)));
const within = (count, { low, high = Infinity }) => count >= low && count <= high;
const spread = (counts) => Math.max(...counts) - Math.min(...counts);
const setOf = (numbers) => tagsOfRanges(numbers.map((number) => [number, number]));

/** A wiring is a mask, in which bit `source * m + target` is a wire. */
const maskOf = (wires, m) =>
  wires.reduce(
    (mask, own, source) => [...eachTag(own)].reduce((sum, target) => sum | (1 << (source * m + target)), mask),
    0,
  );
const wiresIn = (mask, n, m) =>
  range(n).map((source) => setOf(range(m).filter((target) => (mask >> (source * m + target)) & 1)));
const loops = (n) => range(n).reduce((mask, index) => mask | (1 << (index * n + index)), 0);

/** Every wiring that meets the bounds, found by trying all. */
function allWirings({ bounds, n, m, isSelf }) {
  const rows = range(2 ** m).filter((row) => within(ones(row), bounds.targets));
  const column = range(n).reduce((mask, source) => mask | (1 << (source * m)), 0);
  const valid = range(n)
    .reduce((masks, source) => masks.flatMap((mask) => rows.map((row) => mask | (row << (source * m)))), [0])
    .filter((mask) => {
      const loads = range(m).map((target) => ones(mask & (column << target)));
      const isEven = !bounds.fair || spread(loads) <= 1;
      return !(isSelf && mask & loops(n)) && isEven && loads.every((load) => within(load, bounds.sources));
    });
  const most = least(valid, (mask) => -ones(mask));
  return bounds.most ? valid.filter((mask) => ones(mask) === -most) : valid;
}

const least = (masks, measure) => masks.reduce((best, mask) => Math.min(best, measure(mask)), Infinity);

const bound = fc
  .tuple(fc.constantFrom(0, 0, 1, 1, 2, 3), fc.constantFrom(0, 0, 1, 2, undefined))
  .map(([low, more]) => ({ low, high: more === undefined ? undefined : low + more }));
const bounds = fc.oneof(
  { weight: 5, arbitrary: fc.record({ targets: bound, sources: bound, most: fc.constantFrom(false, false, true) }) },
  {
    weight: 1,
    arbitrary: fc.record({ targets: fc.constant({ low: 1, high: 1 }), sources: bound, fair: fc.constant(true) }),
  },
);
const sizes = fc.oneof(
  {
    weight: 3,
    arbitrary: fc.constantFrom([1, 1], [1, 4], [5, 1], [2, 2], [2, 5], [6, 2], [3, 3], [3, 4], [4, 3], [5, 3]),
  },
  { weight: 1, arbitrary: fc.constantFrom(1, 2, 3, 4).map((size) => [size, size, true]) },
);
const problem = fc.tuple(bounds, sizes).map(([bounds, [n, m, isSelf = false]]) => ({ bounds, n, m, isSelf }));
const degreesIn = ({ bounds, n, m, isSelf }) => degreesOf(bounds, n, m, isSelf);

describe('wiring', () => {
  it('is found exactly when brute force finds one, and has the fewest wires', () => {
    const seen = new Set();
    const property = fc.property(problem, (problem) => {
      const [all, degrees] = [allWirings(problem), degreesIn(problem)];
      seen.add(degrees.bound);
      expect('bound' in degrees).toBe(all.length === 0);
      if (all.length === 0) return;
      const found = maskOf(wire(degrees), problem.m);
      expect(all.includes(found)).toBe(true);
      expect(ones(found)).toBe(least(all, ones));
    });
    fc.assert(property, { seed: 9, numRuns: 600 });
    expect(seen).toEqual(new Set([undefined, 'targets', 'sources']));
  });

  // Growth, shrinkage and narrowing all leave some set of old wires among the instances that remain.
  it('changes and cuts as few of any old wires as brute force does', () => {
    const masks = fc.array(fc.noBias(fc.nat(2 ** 16 - 1)), { minLength: 6, maxLength: 6 });
    const property = fc.property(problem, masks, (problem, random) => {
      const { n, m, isSelf } = problem;
      const all = allWirings(problem);
      fc.pre(all.length > 0);
      for (const bits of [random[0], random[1], random[2] & random[3], random[4] | random[5], 0]) {
        const old = bits & (2 ** (n * m) - 1) & ~(isSelf ? loops(n) : 0);
        const found = maskOf(wire(degreesIn(problem), wiresIn(old, n, m)), m);
        expect(all.includes(found)).toBe(true);
        for (const cost of [(mask) => ones(mask ^ old), (mask) => ones(old & ~mask)])
          expect(cost(found)).toBe(least(all, cost));
      }
    });
    fc.assert(property, { seed: 9, numRuns: 500 });
  });

  it('gives new sources to the targets that have least', () => {
    const open = { targets: { low: 1, high: 1 }, sources: { low: 0 } };
    const old = [0, 0, 0, 1, ...range(8).map(() => undefined)].map((target) =>
      target === undefined ? [] : [target, target],
    );
    const wires = wire(degreesOf(open, 12, 4, false), old);
    expect(range(4).map((target) => wires.filter(([own]) => own === target).length)).toEqual([3, 3, 3, 3]);
  });

  it('survives being bundled by member number, less the members that have gone', () => {
    const members = fc.uniqueArray(fc.nat(12), { minLength: 1, maxLength: 4 }).map((all) => all.sort((a, b) => a - b));
    const property = fc.property(
      members,
      members,
      members,
      fc.noBias(fc.nat(2 ** 16 - 1)),
      (sources, targets, later, bits) => {
        const wires = wiresIn(bits, sources.length, targets.length);
        const expected = wires.map((own) =>
          setOf([...eachTag(own)].map((at) => later.indexOf(targets[at])).filter((at) => at >= 0)),
        );
        expect(wiresOf(bundlesOf(wires, { sources, targets }), { sources, targets: later })).toEqual(expected);
      },
    );
    fc.assert(property, { seed: 9, numRuns: 300 });
  });
});
