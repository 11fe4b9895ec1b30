import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { overlaps } from '../../web/graph/geometry.ts';
import { layOut } from '../../web/graph/layouts.ts';
import { separate } from '../../web/graph/tidy.ts';

const rectangleOf = ({ x, y, width, height }) => ({
  left: x - width / 2,
  right: x + width / 2,
  top: y - height / 2,
  bottom: y + height / 2,
});

describe('layouts', () => {
  it.each([
    ['a lone domain', 1, []],
    ['domains with no wires', 5, []],
    [
      'islands',
      6,
      [
        ['0', '1'],
        ['2', '3'],
        ['3', '4'],
      ],
    ],
  ])('give each of %s a place of its own', (_, length, edges) => {
    const boxes = Array.from({ length }, (_, n) => ({ id: `${n}`, width: 60, height: 44 }));
    const spots = [...layOut({ kind: 'network', boxes, edges }).values()];
    expect(spots.filter(({ x, y }) => Number.isFinite(x + y))).toHaveLength(length);
    for (const a of spots) expect(spots.filter((b) => Math.hypot(a.x - b.x, a.y - b.y) < 20)).toEqual([a]);
  });

  it('separate any heap of boxes', () => {
    const coordinate = fc.integer({ min: -100, max: 100 });
    const box = fc.record({
      x: coordinate,
      y: coordinate,
      width: fc.integer({ min: 56, max: 170 }),
      height: fc.constant(44),
    });
    const isClear = (boxes) =>
      separate(boxes)
        .map(rectangleOf)
        .every((a, _, all) => all.every((b) => a === b || !overlaps(a, b)));
    fc.assert(fc.property(fc.array(box, { maxLength: 40, size: 'max' }), isClear), { seed: 1, numRuns: 50 });
  });
});
