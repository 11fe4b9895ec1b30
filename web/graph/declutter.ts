import type { Core, SingularElementArgument } from 'cytoscape';
import { overlaps, type Rectangle } from './geometry.ts';
import type { Layout } from './sketch.ts';

/*
 * The layout keeps names apart at their own size. But what matters most is magnified as the view zooms out, and then
 * needs more room than it was given. So labels claim their room in order of importance: a name tries the other side
 * of its domain if its own is taken, and a label that finds no room is left out. Pointing at its owner still shows it.
 */

/** Cytoscape's boxes have this many pixels of air around the text. */
const AIR = 3;

function boxOf(element: SingularElementArgument, part: 'label' | 'body'): Rectangle {
  const isLabel = part === 'label';
  const options = {
    includeLabels: isLabel,
    includeNodes: !isLabel,
    includeEdges: false,
    includeOverlays: false,
    includeUnderlays: false,
  };
  const { x1, x2, y1, y2 } = element.renderedBoundingBox(options);
  return { left: x1 + AIR, right: x2 - AIR, top: y1 + AIR, bottom: y2 - AIR };
}

export function declutter(graph: Core, layout: Layout): void {
  const domains = graph.nodes('.domain.magnified');
  if (domains.empty()) return;
  graph.elements('.crowded').removeClass('crowded');
  const taken = domains.map((domain) => boxOf(domain, 'body'));
  const isFree = (box: Rectangle): boolean => !taken.some((other) => overlaps(box, other));
  const claim = (element: SingularElementArgument): void => {
    const box = boxOf(element, 'label');
    if (isFree(box)) taken.push(box);
    else element.addClass('crowded');
  };

  const labelsOf = (id: string) => graph.getElementById(id).union(graph.getElementById(`flag ${id}`));
  for (const id of domains.map((domain) => domain.id()).sort((a, b) => labelsOf(b).length - labelsOf(a).length)) {
    const labels = labelsOf(id);
    const isAbove = layout.get(id)?.isNamedAbove === true;
    const fits = (side: boolean): boolean =>
      labels.toggleClass('above', side).every((label) => isFree(boxOf(label as SingularElementArgument, 'label')));
    if (!fits(isAbove) && !fits(!isAbove)) labels.toggleClass('above', isAbove);
    labels.forEach(claim);
  }
  graph.edges('.route').forEach(claim);
  // Half a name at the edge of the view says less than none.
  const isInView = ({ left, right, top, bottom }: Rectangle): boolean =>
    left > 0 && top > 0 && right < graph.width() && bottom < graph.height();
  for (const other of graph.nodes('.aside').toArray()) {
    if (isInView(boxOf(other, 'label'))) claim(other);
    else other.addClass('crowded');
  }
}
