import cytoscape, { type EdgeSingular, type LayoutOptions } from 'cytoscape';
import dagre from 'cytoscape-dagre';
import fcose from 'cytoscape-fcose';
import type { Layout, Sketch } from './sketch.ts';
import { type Placed, separate, turnLevel } from './tidy.ts';
import { type Named, untangle } from './untangle.ts';

cytoscape.use(dagre);
cytoscape.use(fcose);

const MOST_REFINED_BOXES = 2000;

export function layOut(sketch: Sketch): Layout {
  const spots: Named[] = sketch.kind === 'flow' ? flow(sketch) : network(sketch);
  return new Map(spots.map(({ id, x, y, isNamedAbove }) => [id, { x, y, isNamedAbove }]));
}

function flow(sketch: Sketch): Placed[] {
  return run(sketch, { name: 'dagre', rankDir: 'LR', nodeSep: 12, rankSep: 36, edgeSep: 10 });
}

function network({ boxes, ...sketch }: Sketch): Named[] {
  // A hub's neighbours need a wide ring to stand in.
  const idealEdgeLength = (edge: EdgeSingular): number =>
    30 + 4 * Math.min(40, Math.max(edge.source().degree(false), edge.target().degree(false)));
  const quality = boxes.length > MOST_REFINED_BOXES ? 'draft' : 'default';
  const dots = boxes.map(({ id }) => ({ id, width: 30, height: 30 }));
  const points = run({ ...sketch, boxes: dots }, { name: 'fcose', animate: false, quality, idealEdgeLength });
  return untangle(separate(turnLevel(points.map((point, index) => ({ ...point, ...boxes[index] })))), sketch.edges);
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
