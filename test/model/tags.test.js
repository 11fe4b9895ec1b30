import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import * as tags from '../../model/tags.ts';
import { formatBandwidth } from '../../model/units.ts';

const setOf = (numbers) => tags.tagsOfRanges(numbers.map((tag) => [tag, tag]));
const numbers = fc.uniqueArray(fc.integer({ min: 1, max: 24 }), { maxLength: 20, size: 'max' });

describe('tag sets', () => {
  it('behave as sets of numbers, and have one form each', () => {
    const property = fc.property(numbers, numbers, (a, b) => {
      expect(tags.intersectTags(setOf(a), setOf(b))).toEqual(setOf(a.filter((tag) => b.includes(tag))));
      expect(tags.subtractTags(setOf(a), setOf(b))).toEqual(setOf(a.filter((tag) => !b.includes(tag))));
      expect(tags.uniteTags(setOf(a), setOf(b))).toEqual(setOf([...a, ...b]));
      expect([...tags.eachTag(setOf(a))]).toEqual(a.toSorted((x, y) => x - y));
      expect(b.map((tag) => tags.hasTag(setOf(a), tag))).toEqual(b.map((tag) => a.includes(tag)));
      expect(tags.countTags(setOf(a))).toBe(a.length);
      expect(tags.parseTags(tags.formatTags(setOf(a)))).toEqual(setOf(a));
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });

  it.each([
    [' 300, 100 - 199 ,', [100, 199, 300, 300]],
    ['3736.0', [3736, 3736]],
    ['Any', [1, 4094]],
    ['20-10', undefined],
    ['ten', undefined],
  ])('read %j', (text, expected) => {
    expect(tags.parseTags(text)).toEqual(expected);
  });
});

it.each([
  [0, '0 bit/s'],
  [1.5e9, '1.5 Gbit/s'],
  [999_999_999, '999.999 Mbit/s'],
])('%d bit/s is shown as %s, never rounded up', (bits, text) => {
  expect(formatBandwidth(bits)).toBe(text);
});
