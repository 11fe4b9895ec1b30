import { cosine, crosses, overlaps, type Rectangle, runsThrough, squaredDistance } from './geometry.ts';
import type { Sketch, Spot } from './sketch.ts';
import type { Placed } from './tidy.ts';

/** Each trial looks at the whole drawing, so the larger that is, the fewer trials each node gets. */
const WORK = 16_000_000;
const MOST_SWEEPS = 1500;
const FEWEST_SWEEPS = 100;

const COSTS = { overlap: 30, hiddenWire: 16, crossing: 6, struckName: 0.5, sharpness: 2, closeness: 0.8, stretch: 0.8 };
/** At first, a move that costs about this much is often taken. */
const HEAT = 6;
const WIRE_LENGTH = 80;
/** Half the size of a node's mark, with some air. */
const MARK = 13;

export interface Named extends Spot {
  readonly id: string;
}

type Node = Named & Rectangle;
type Wire = readonly [number, number];

function nodeAt({ id, width, height }: Placed, x: number, y: number, isNamedAbove: boolean): Node {
  const top = isNamedAbove ? y + MARK - height : y - MARK;
  return { id, x, y, isNamedAbove, left: x - width / 2, right: x + width / 2, top, bottom: top + height };
}

/**
 * A force layout knows nothing of names, and lets a wire run through a domain that it does not join, which misleads.
 * This mends such faults by simulated annealing, a node at a time. A drawing too large for that is left as it is.
 */
export function untangle(boxes: readonly Placed[], edges: Sketch['edges']): Named[] {
  const numbers = new Map(boxes.map(({ id }, index) => [id, index]));
  const wires = edges.map((ends) => ends.map((id) => numbers.get(id)) as unknown as Wire);
  const neighbours = boxes.map((): number[] => []);
  for (const [a, b] of wires) {
    neighbours[a]?.push(b);
    neighbours[b]?.push(a);
  }
  const nodes = boxes.map((box) => nodeAt(box, box.x, box.y, false));
  const at = (index: number): Node => nodes[index] as Node;

  /** How closely the other wires of a node follow the one that leads to `end`. */
  function sharpness(index: number, end: number): number {
    const ends = neighbours[index] ?? [];
    let sum = 0;
    for (const other of ends) if (other !== end) sum += Math.max(0, cosine(at(index), at(end), at(other)) + 0.5) ** 2;
    return sum / ends.length;
  }

  function costOf(index: number): number {
    const node = at(index);
    let cost = 0;
    for (const other of nodes) {
      if (other === node) continue;
      cost += (COSTS.closeness * WIRE_LENGTH ** 2) / (squaredDistance(node, other) * 4 + 1);
      if (overlaps(node, other)) cost += COSTS.overlap;
    }
    for (const [a, b] of wires)
      if (a !== index && b !== index && runsThrough(at(a), at(b), node)) cost += COSTS.hiddenWire;
    for (const next of neighbours[index] ?? []) {
      const end = at(next);
      cost += COSTS.stretch * (Math.sqrt(squaredDistance(node, end)) / WIRE_LENGTH - 1) ** 2;
      cost += COSTS.struckName * (strikesName(node, end) + strikesName(end, node));
      cost += COSTS.sharpness * (sharpness(index, next) / 2 + sharpness(next, index));
      for (const other of nodes)
        if (other !== node && other !== end && runsThrough(node, end, other)) cost += COSTS.hiddenWire;
      for (const [a, b] of wires) if (crosses(node, end, at(a), at(b))) cost += COSTS.crossing;
    }
    return cost;
  }

  const sweeps = Math.min(MOST_SWEEPS, WORK / (nodes.length + wires.length) ** 2);
  for (let sweep = 0; sweeps >= FEWEST_SWEEPS && sweep < sweeps; sweep++) {
    const heat = (1 - sweep / sweeps) ** 2;
    const step = (): number => (Math.random() - 0.5) * (10 + 400 * heat * Math.random() ** 2);
    for (const [index, box] of boxes.entries()) {
      const [before, cost] = [at(index), costOf(index)];
      nodes[index] = nodeAt(
        box,
        before.x + step(),
        before.y + step(),
        Boolean(before.isNamedAbove) !== Math.random() < 0.2,
      );
      if (costOf(index) > cost - HEAT * heat * Math.log(Math.random())) nodes[index] = before;
    }
  }
  return nodes;
}

/** From 0 to 1, how squarely a node's own wire leaves through its name. */
function strikesName(node: Node, end: Node): number {
  const towardsName = (end.y - node.y) * (node.isNamedAbove ? -1 : 1);
  return Math.max(0, Math.min(1, (2 * towardsName) / Math.sqrt(squaredDistance(node, end) + 1) + 0.25));
}
