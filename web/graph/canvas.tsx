import cytoscape, { type Core, type ElementDefinition } from 'cytoscape';
import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { declutter } from './declutter.ts';
import { bringIntoView, type Framing, frame, magnify } from './framing.ts';
import { currentPalette, darkScheme, type GraphStyle } from './palette.ts';
import type { Layout, Sketch } from './sketch.ts';
import { useLayout } from './use-layout.ts';

const ZOOM_STEP = 1.4;
/** Past this many elements, a moving view shows a picture of the graph instead of drawing it again. */
const MOST_REDRAWN = 800;

interface Props extends Framing {
  readonly label: string;
  readonly sketch: Sketch;
  /** A node that is not in the sketch lies on its `anchor`. */
  readonly elements: readonly ElementDefinition[];
  readonly style: GraphStyle;
  readonly selected?: string;
  readonly onSelect?: (id: string | undefined) => void;
  /** The legend. */
  readonly children?: ComponentChildren;
}

/** A graph that can be panned and zoomed. All that it shows is also in a list on the same page. */
export function Canvas(props: Props): JSX.Element {
  const layout = useLayout(props.sketch);
  if (layout === 'pending') return <div class="canvas empty">Laying out…</div>;
  if (layout === 'failed') return <div class="canvas empty">This graph could not be laid out.</div>;
  return <Drawing {...props} layout={layout} />;
}

function Drawing(props: Props & { readonly layout: Layout }): JSX.Element {
  const { label, layout, elements, style, focus, selected, children } = props;
  const container = useRef<HTMLDivElement>(null);
  const [graph, setGraph] = useState<Core>();
  const latest = useRef(props);
  latest.current = props;

  useEffect(() => {
    if (!container.current) return;
    const isLarge = latest.current.elements.length > MOST_REDRAWN;
    const made = cytoscape({
      container: container.current,
      style: style(currentPalette()),
      autoungrabify: true,
      autounselectify: true,
      boxSelectionEnabled: false,
      maxZoom: 2.5,
      textureOnViewport: isLarge,
      // Labels are drawn from cached pictures, which blur at one pixel to a pixel.
      pixelRatio: isLarge ? 'auto' : Math.max(2, devicePixelRatio),
    });
    made.on('tap', ({ target }) =>
      latest.current.onSelect?.(target !== made && target.isNode() ? target.id() : undefined),
    );
    // Names are cut to fit, so pointing at one shows it whole.
    made.on('mouseover mouseout', 'node, edge', ({ type, target }) =>
      made.container()?.setAttribute('title', (type === 'mouseover' && target.data('title')) || ''),
    );
    made.on('zoom', () => magnify(made));
    const restyle = (): void => void made.style(style(currentPalette()));
    darkScheme.addEventListener('change', restyle);
    setGraph(made);
    return () => {
      darkScheme.removeEventListener('change', restyle);
      made.destroy();
    };
  }, [style]);

  useEffect(() => {
    if (!graph) return;
    graph.batch(() => show(graph, elements, layout));
    magnify(graph);
  }, [graph, elements, layout]);

  // A change of load or of progress must not throw the reader's own view away.
  const framed = JSON.stringify([focus, elements.filter(({ data }) => data.anchor).map(({ data }) => data.id)]);
  useEffect(() => {
    if (!graph || !container.current) return;
    const observer = new ResizeObserver(([entry]) => {
      if (!entry?.contentRect.width) return;
      frame(graph.resize(), layout, latest.current);
      const chosen = graph.nodes('.selected')[0];
      if (chosen) bringIntoView(graph, chosen);
    });
    observer.observe(container.current);
    return () => observer.disconnect();
  }, [graph, layout, framed]);

  useEffect(() => {
    if (!graph) return;
    let pending = 0;
    const tidy = (): void => {
      cancelAnimationFrame(pending);
      pending = requestAnimationFrame(() => declutter(graph, layout));
    };
    tidy();
    graph.on('viewport resize', tidy);
    return () => {
      cancelAnimationFrame(pending);
      graph.off('viewport resize', tidy);
    };
  }, [graph, elements, layout]);

  useEffect(() => {
    const node = graph?.getElementById(selected ?? '');
    if (!graph || !node?.length) return;
    const marked = node.union(node.connectedEdges()).addClass('selected');
    return () => void marked.removeClass('selected');
  }, [graph, selected, elements]);

  useEffect(() => {
    const node = graph?.getElementById(selected ?? '');
    if (graph && node?.length) bringIntoView(graph, node);
  }, [graph, selected]);

  const zoomBy = (factor: number): unknown =>
    graph?.zoom({ level: graph.zoom() * factor, renderedPosition: { x: graph.width() / 2, y: graph.height() / 2 } });

  return (
    <div class="canvas" onWheelCapture={(event) => !event.ctrlKey && !props.onSelect && event.stopPropagation()}>
      <div class="drawing" role="img" aria-label={label} ref={container} />
      <footer>
        <div class="legend">{children}</div>
        <span class="joined">
          <button type="button" aria-label="Zoom out" onClick={() => zoomBy(1 / ZOOM_STEP)}>
            −
          </button>
          <button type="button" aria-label="Zoom in" onClick={() => zoomBy(ZOOM_STEP)}>
            +
          </button>
          <button type="button" onClick={() => graph && frame(graph, layout, { ...props, leastZoom: 0 })}>
            Fit
          </button>
        </span>
      </footer>
    </div>
  );
}

/** Touches only what differs, since restyling a thousand nodes for each booking would stall the page. */
function show(graph: Core, elements: readonly ElementDefinition[], layout: Layout): void {
  const wanted = new Set(elements.map(({ data }) => data.id));
  graph.remove(graph.elements().filter((element) => !wanted.has(element.id())));
  const added: ElementDefinition[] = [];
  for (const { data, classes: own = '' } of elements) {
    const classes = layout.get(data.anchor ?? data.id)?.isNamedAbove ? `${own} above` : own;
    const drawn = graph.getElementById(data.id ?? '');
    const shown = JSON.stringify([data, classes]);
    if (drawn.empty()) added.push({ data: { ...data, shown }, classes });
    else if (drawn.data('shown') !== shown) drawn.data({ ...data, shown }).classes(classes);
  }
  graph.add(added);
}
