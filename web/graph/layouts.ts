import cytoscape, { type EdgeSingular, type LayoutOptions } from 'cytoscape';
import dagre from 'cytoscape-dagre';
import fcose from 'cytoscape-fcose';
import { radial } from './radial.ts';
import type { Layout, Sketch } from './sketch.ts';
import { type Placed, separate, turnLevel } from './tidy.ts';
import { type Named, untangle } from './untangle.ts';

cytoscape.use(dagre);
cytoscape.use(fcose);

/** A sweep of untangling takes time by the square of a network's size. This allows about half a second. */
const WORK = 16_000_000;
const FEWEST_SWEEPS = 200;
const ENOUGH_SWEEPS = 400;
const MOST_STARTS = 6;
const MOST_REFINED_BOXES = 2000;

export function layOut(sketch: Sketch): Layout {
  const spots: Named[] = sketch.kind === 'network' ? network(sketch) : flow(sketch);
  return new Map(spots.map(({ id, x, y, isNamedAbove }) => [id, { x, y, isNamedAbove }]));
}

function flow(sketch: Sketch): Placed[] {
  const [rankDir, rankSep] = sketch.kind === 'across' ? ['LR', 36] : ['TB', 20];
  return run(sketch, { name: 'dagre', rankDir, rankSep, nodeSep: 12, edgeSep: 10 });
}

/** The best of a few drawings, as many as its size allows. */
function network(sketch: Sketch): Named[] {
  const { boxes, edges } = sketch;
  const sweeps = WORK / (boxes.length + edges.length) ** 2;
  if (sweeps < FEWEST_SWEEPS) {
    // Names are wider than they are high.
    return separate(turnLevel(forced(sketch)).map((box) => ({ ...box, x: box.x * 2, y: box.y * 1.3 })));
  }
  const count = Math.max(2, Math.min(MOST_STARTS, Math.floor(sweeps / ENOUGH_SWEEPS)));
  return Array.from({ length: count }, (_, index) => (index === 0 ? radial(sketch) : forced(sketch)))
    .map((start) => untangle(turnLevel(start), edges, Math.min(ENOUGH_SWEEPS, sweeps / count)))
    .reduce((best, next) => (next.cost < best.cost ? next : best)).nodes;
}

function forced({ boxes, ...sketch }: Sketch): Placed[] {
  // A hub's neighbours need a wide ring to stand in.
  const idealEdgeLength = (edge: EdgeSingular): number =>
    30 + 4 * Math.min(40, Math.max(edge.source().degree(false), edge.target().degree(false)));
  const quality = boxes.length > MOST_REFINED_BOXES ? 'draft' : 'default';
  const dots = boxes.map(({ id }) => ({ id, width: 30, height: 30 }));
  const points = run(
    { ...sketch, boxes: dots },
    { name: 'fcose', animate: false, quality, idealEdgeLength, gravity: 0.02 },
  );
  return points.map((point, index) => ({ ...point, ...boxes[index] }));
}

function run({ boxes, edges }: Sketch, options: { name: string; [option: string]: unknown }): Placed[] {
  const graph = cytoscape({
    headless: true,
    styleEnabled: true,
    style: [{ selector: 'node', style: { width: 'data(width)', height: 'data(height)' } }],
    layout: { name: 'null' },
    elements: {
      nodes: boxes.map((box) => ({ data: { ...box } })),
      edges: edges.map(([source, target]) => ({ data: { source, target } })),
    },
  });
  graph.layout({ ...options, fit: false } as LayoutOptions).run();
  const placed = boxes.map((box) => ({ ...box, ...graph.getElementById(box.id).position() }));
  graph.destroy();
  return placed;
}
