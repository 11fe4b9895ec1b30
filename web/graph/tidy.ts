import type { Position } from 'cytoscape';
import type { Box } from './sketch.ts';

export type Placed = Box & Position;

const MOST_ROUNDS = 200;

/** Centres a drawing, and turns it so that its longest way runs across, as screens do. */
export function turnLevel(boxes: readonly Placed[]): Placed[] {
  const mean = (value: (box: Placed) => number): number =>
    boxes.reduce((sum, box) => sum + value(box), 0) / boxes.length;
  const [centreX, centreY] = [mean(({ x }) => x), mean(({ y }) => y)];
  const covariance = mean(({ x, y }) => (x - centreX) * (y - centreY));
  const elongation = mean(({ x, y }) => (x - centreX) ** 2 - (y - centreY) ** 2);
  const angle = Math.atan2(2 * covariance, elongation) / 2;
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  return boxes.map((box) => {
    const [x, y] = [box.x - centreX, box.y - centreY];
    return { ...box, x: x * cos + y * sin, y: y * cos - x * sin };
  });
}

/** Nudges overlapping boxes apart, each pair the shorter way. */
export function separate(boxes: readonly Placed[]): Placed[] {
  const moved = boxes.map((box) => ({ ...box }));
  const widest = moved.reduce((most, { width }) => Math.max(most, width), 0);
  for (let round = 1, isCrowded = true; isCrowded && round <= MOST_ROUNDS; round++) {
    isCrowded = false;
    moved.sort((a, b) => a.x - b.x);
    for (const [index, a] of moved.entries()) {
      for (let next = index + 1, b = moved[next]; b && b.x - a.x < widest; b = moved[++next]) {
        if (pushApart(a, b)) isCrowded = true;
      }
    }
    // Nudging alone cannot clear a drawing that has too little room.
    if (isCrowded && round % 10 === 0) for (const box of moved) [box.x, box.y] = [box.x * 1.04, box.y * 1.04];
  }
  return moved;
}

function pushApart(a: Placed, b: Placed): boolean {
  const overlapX = (a.width + b.width) / 2 - Math.abs(a.x - b.x);
  const overlapY = (a.height + b.height) / 2 - Math.abs(a.y - b.y);
  if (overlapX <= 0 || overlapY <= 0) return false;
  const axis = overlapX < overlapY ? 'x' : 'y';
  const shift = (Math.min(overlapX, overlapY) / 2 + 1) * (b[axis] >= a[axis] ? 1 : -1);
  a[axis] -= shift;
  b[axis] += shift;
  return true;
}
