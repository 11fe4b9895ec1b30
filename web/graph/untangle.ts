import { cosine, crosses, overlaps, type Rectangle, runsThrough, squaredDistance } from './geometry.ts';
import type { Sketch, Spot } from './sketch.ts';
import type { Placed } from './tidy.ts';

const COSTS = {
  overlap: 30,
  hiddenWire: 24,
  crossing: 16,
  struckName: 0.5,
  sharpness: 7,
  closeness: 0.8,
  stretch: 0.8,
  squeeze: 12,
  remoteness: 1,
};
/** At first, a move that costs about this much is often taken. */
const HEAT = 2;
const WIRE_LENGTH = 80;
const NAME_HEIGHT = 18;
/** The drawing is drawn together around the origin, this much wider than it is high. */
const ASPECT = 1.7;
/** Half the size of a node's mark, with some air. */
const MARK = 13;

export interface Named extends Spot {
  readonly id: string;
}

export interface Untangled {
  readonly nodes: Named[];
  /** What is still wrong with the drawing. */
  readonly cost: number;
}

type Node = Named & Rectangle;
type Wire = readonly [number, number];

function nodeAt({ id, width, height }: Placed, x: number, y: number, isNamedAbove: boolean): Node {
  const top = isNamedAbove ? y + MARK - height : y - MARK;
  return { id, x, y, isNamedAbove, left: x - width / 2, right: x + width / 2, top, bottom: top + height };
}

/**
 * A force layout knows nothing of names, and lets a wire run through a domain that it does not join, which misleads.
 * This mends such faults by simulated annealing, a node at a time.
 */
export function untangle(boxes: readonly Placed[], edges: Sketch['edges'], sweeps: number): Untangled {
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
    for (const other of ends) if (other !== end) sum += (0.5 + cosine(at(index), at(end), at(other)) / 2) ** 3;
    return sum / ends.length;
  }

  function costOf(index: number): number {
    const node = at(index);
    let cost = (COSTS.remoteness * ((node.x / ASPECT) ** 2 + node.y ** 2)) / WIRE_LENGTH ** 2 / Math.sqrt(nodes.length);
    for (const other of nodes) {
      if (other === node) continue;
      cost += (COSTS.closeness * WIRE_LENGTH ** 2) / (squaredDistance(node, other) * 4 + 1);
      if (overlaps(node, other)) cost += COSTS.overlap;
    }
    for (const [a, b] of wires)
      if (a !== index && b !== index && runsThrough(at(a), at(b), node)) cost += COSTS.hiddenWire;
    for (const next of neighbours[index] ?? []) {
      const end = at(next);
      const struck = strikesName(node, end) + strikesName(end, node);
      // A wire that leaves through a name needs more length for its tag.
      const stretch = Math.sqrt(squaredDistance(node, end)) / (WIRE_LENGTH + NAME_HEIGHT * struck) - 1;
      cost += COSTS.struckName * struck + COSTS.stretch * stretch ** 2 * (stretch < 0 ? COSTS.squeeze : 1);
      cost += COSTS.sharpness * (sharpness(index, next) / 2 + sharpness(next, index));
      for (const other of nodes)
        if (other !== node && other !== end && runsThrough(node, end, other)) cost += COSTS.hiddenWire;
      for (const [a, b] of wires) if (crosses(node, end, at(a), at(b))) cost += COSTS.crossing;
    }
    return cost;
  }

  for (let sweep = 0; sweep < sweeps; sweep++) {
    const heat = (1 - sweep / sweeps) ** 2;
    const stride = (): number => 10 + 400 * heat * Math.random() ** 2;
    for (const [index, box] of boxes.entries()) {
      const [before, cost] = [at(index), costOf(index)];
      // No run of small steps takes a node across a wire, so now and then it leaps to the side of a neighbour.
      const around = neighbours[index] ?? [];
      const beside = Math.random() < 0.15 ? around[Math.floor(Math.random() * around.length)] : undefined;
      const [from, reach] = beside === undefined ? [before, stride()] : [at(beside), 4 * WIRE_LENGTH];
      const [x, y] = [from.x + (Math.random() - 0.5) * reach, from.y + (Math.random() - 0.5) * reach];
      nodes[index] = nodeAt(box, x, y, Math.random() < 0.2 ? !before.isNamedAbove : Boolean(before.isNamedAbove));
      if (costOf(index) > cost - HEAT * heat * Math.log(Math.random())) nodes[index] = before;
    }
  }
  return { nodes, cost: nodes.reduce((sum, _, index) => sum + costOf(index), 0) };
}

/** From 0 to 1, how squarely a node's own wire leaves through its name. */
function strikesName(node: Node, end: Node): number {
  const towardsName = (end.y - node.y) * (node.isNamedAbove ? -1 : 1);
  return Math.max(0, Math.min(1, (2 * towardsName) / Math.sqrt(squaredDistance(node, end) + 1) + 0.25));
}
