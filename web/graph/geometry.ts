import type { Position } from 'cytoscape';

export interface Rectangle {
  readonly left: number;
  readonly right: number;
  readonly top: number;
  readonly bottom: number;
}

export const squaredDistance = (a: Position, b: Position): number => (a.x - b.x) ** 2 + (a.y - b.y) ** 2;

/** Of the angle between `a` and `b`, as seen from `corner`. */
export function cosine(corner: Position, a: Position, b: Position): number {
  const product = (a.x - corner.x) * (b.x - corner.x) + (a.y - corner.y) * (b.y - corner.y);
  return product / Math.sqrt(squaredDistance(corner, a) * squaredDistance(corner, b) + 1);
}

/** Positive on one side of the line through `a` and `b`, and negative on the other. */
const sideOf = (a: Position, b: Position, x: number, y: number): number =>
  (b.x - a.x) * (y - a.y) - (b.y - a.y) * (x - a.x);

/** Lines that only share an end do not cross. */
export function crosses(a: Position, b: Position, c: Position, d: Position): boolean {
  return sideOf(a, b, c.x, c.y) * sideOf(a, b, d.x, d.y) < 0 && sideOf(c, d, a.x, a.y) * sideOf(c, d, b.x, b.y) < 0;
}

export function runsThrough(a: Position, b: Position, { left, right, top, bottom }: Rectangle): boolean {
  if (Math.max(a.x, b.x) < left || Math.min(a.x, b.x) > right) return false;
  if (Math.max(a.y, b.y) < top || Math.min(a.y, b.y) > bottom) return false;
  const partsCorners = (x1: number, x2: number): boolean => sideOf(a, b, x1, top) * sideOf(a, b, x2, bottom) < 0;
  return partsCorners(left, right) || partsCorners(right, left);
}

export const overlaps = (a: Rectangle, b: Rectangle): boolean =>
  a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
