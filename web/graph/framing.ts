import type { Core, NodeSingular, Position } from 'cytoscape';
import type { Layout } from './sketch.ts';

export interface Framing {
  /** The nodes to close in on, if that makes them any larger. */
  readonly focus: readonly string[];
  /** Pixels to leave around their centres, for their labels. */
  readonly margin: Position;
  /** How far nodes may be moved apart to fill the view. */
  readonly spread: number;
  /** A graph that needs to be zoomed out further than this is shown from its top left corner. */
  readonly leastZoom?: number;
}

interface Extent {
  readonly middle: number;
  readonly length: number;
}

/** Text that is zoomed out no further than this is as good as its full size. */
const FULL_SIZE = 0.9;
/** Down to this zoom names can still be made out, so seeing the whole graph is worth more than closing in. */
const LEAST_ZOOM_FOR_NAMES = 0.55;

/** Fills the view by moving nodes apart, so that text keeps its size. Only a graph that does not fit is zoomed out. */
export function frame(graph: Core, layout: Layout, { focus, margin, spread, leastZoom = 0 }: Framing): void {
  const [width, height] = [graph.width(), graph.height()];
  const [roomAcross, roomDown] = [Math.max(1, width - 2 * margin.x), Math.max(1, height - 2 * margin.y)];
  const viewOf = (points: readonly Position[]): { across: Extent; down: Extent; zoom: number } => {
    const [across, down] = [extentOf(points, 'x'), extentOf(points, 'y')];
    const zoom = Math.min(1, roomAcross / across.length, roomDown / down.length);
    return { across, down, zoom };
  };
  const whole = viewOf([...layout.values()]);
  const focused = focus.flatMap((id) => layout.get(id) ?? []);
  const near = focused.length > 0 ? viewOf(focused) : whole;
  const {
    across,
    down,
    zoom: fitting,
  } = whole.zoom >= Math.min(near.zoom * FULL_SIZE, LEAST_ZOOM_FOR_NAMES) ? whole : near;
  const zoom = Math.max(fitting, leastZoom);
  const filling = (room: number, { length }: Extent): number => Math.max(1, Math.min(spread, room / zoom / length));
  const [scaleX, scaleY] = [filling(roomAcross, across), filling(roomDown, down)];

  graph.nodes().positions((node: NodeSingular): Position => {
    const { x = 0, y = 0 } = layout.get(node.data('anchor') ?? node.id()) ?? {};
    return { x: (x - across.middle) * scaleX, y: (y - down.middle) * scaleY };
  });
  graph.minZoom(whole.zoom / 2);
  const overflow = (room: number, { length }: Extent): number => Math.max(0, length * zoom - room);
  const pan = { x: (width + overflow(roomAcross, across)) / 2, y: (height + overflow(roomDown, down)) / 2 };
  graph.viewport({ zoom, pan });
}

function extentOf(points: readonly Position[], axis: 'x' | 'y'): Extent {
  const values = points.map((point) => point[axis]).sort((a, b) => a - b);
  const [least = 0, most = 0] = [values[0], values.at(-1)];
  return { middle: (least + most) / 2, length: most - least };
}

export const LEGIBLE_ZOOM = 0.75;

const EDGE_PIXELS = 20;

/** Leaves the view alone if the node can already be read in it. Otherwise centres it, as far as the graph extends. */
export function bringIntoView(graph: Core, node: NodeSingular): void {
  const { x1, x2, y1, y2 } = graph.extent();
  const { x, y } = node.position();
  if (graph.zoom() >= LEAST_ZOOM_FOR_NAMES && x > x1 && x < x2 && y > y1 && y < y2) return;
  graph.zoom(Math.max(graph.zoom(), LEGIBLE_ZOOM));
  graph.center(node);
  const drawn = graph.nodes().renderedBoundingBox();
  const slack = (low: number, high: number, size: number): number => {
    if (high - low <= size - 2 * EDGE_PIXELS) return (size - low - high) / 2;
    return Math.min(0, EDGE_PIXELS - low) + Math.max(0, size - EDGE_PIXELS - high);
  };
  graph.panBy({ x: slack(drawn.x1, drawn.x2, graph.width()), y: slack(drawn.y1, drawn.y2, graph.height()) });
}

/** What matters most stays readable however far out the view is zoomed. */
export function magnify(graph: Core): void {
  const scale = Math.max(1, FULL_SIZE / graph.zoom());
  graph.batch(() => graph.elements('.magnified').data('scale', scale));
}
