import type { Box, Sketch } from './sketch.ts';
import type { Placed } from './tidy.ts';

const RING_GAP = 70;
/** How much of the first ring each leaf takes. */
const LEAF_ARC = 48;

/** The network as a tree around its busiest node. A federation with one great hub is drawn best from this start. */
export function radial({ boxes, edges }: Sketch): Placed[] {
  const neighbours = new Map(boxes.map(({ id }): [string, string[]] => [id, []]));
  const around = (id: string): string[] => neighbours.get(id) ?? [];
  for (const [a, b] of edges) {
    around(a).push(b);
    around(b).push(a);
  }
  const [hub, ...others] = boxes.map(({ id }) => id).sort((a, b) => around(b).length - around(a).length);
  if (hub === undefined) return [];

  const children = new Map<string, string[]>([[hub, []]]);
  for (const [parent, own] of children) {
    const fresh = new Set(around(parent).filter((id) => !children.has(id)));
    // Siblings that are wired to each other stand side by side, from one end of their chain.
    const adopt = (id: string): void => {
      if (!fresh.delete(id)) return;
      own.push(id);
      children.set(id, []);
      for (const next of around(id)) adopt(next);
    };
    const siblingsOf = (id: string): number => around(id).filter((next) => fresh.has(next)).length;
    for (const id of [...fresh].sort((a, b) => siblingsOf(a) - siblingsOf(b))) adopt(id);
  }
  for (const id of others) if (!children.has(id)) children.get(hub)?.push(id);

  let leaves = 0;
  const polar = new Map<string, { depth: number; turn: number }>();
  const visit = (id: string, depth: number): void => {
    const first = leaves;
    for (const child of children.get(id) ?? []) visit(child, depth + 1);
    if (leaves === first) leaves++;
    polar.set(id, { depth, turn: (first + leaves) / 2 });
  };
  visit(hub, 0);

  const firstRing = Math.max(RING_GAP, (leaves * LEAF_ARC) / (2 * Math.PI));
  return boxes.map((box: Box): Placed => {
    const { depth = 0, turn = 0 } = polar.get(box.id) ?? {};
    const [radius, angle] = [depth && firstRing + (depth - 1) * RING_GAP, (2 * Math.PI * turn) / leaves];
    return { ...box, x: radius * Math.cos(angle), y: radius * Math.sin(angle) };
  });
}
