import { type XmlElement, type XmlNode, xmlElement } from '../ontology/xml.ts';
import { writeXml } from '../ontology/xml-writer.ts';
import { NO_SCORE, type Score } from './embedding-score.ts';

const PANELS: readonly { title: string; value: (score: Score) => number; top?: number }[] = [
  { title: 'Acceptance', value: ({ accepted, requests }) => accepted / requests, top: 1 },
  { title: 'Revenue', value: ({ revenue }) => revenue },
  { title: 'Revenue-to-cost', value: ({ revenueToCost }) => revenueToCost, top: 1 },
];
const [WIDTH, HEIGHT, LEFT, TOP, GAP] = [240, 160, 70, 70, 20];
const MOST_POINTS = 500;

function svg(local: string, attributes: Record<string, string | number>, ...children: XmlNode[]): XmlElement {
  return xmlElement('http://www.w3.org/2000/svg', local, attributes, children);
}

const shown = (value: number): string => value.toLocaleString('en-US', { maximumFractionDigits: value > 10 ? 0 : 3 });

/** The running score against the number of requests answered, as SVG. A rival's is drawn in orange. */
export function plotScores(name: string, scores: readonly Score[], rival?: readonly Score[]): string {
  const stride = Math.ceil(scores.length / MOST_POINTS);
  const thinned = (all: readonly Score[]): Score[] => all.filter((_, index) => (all.length - 1 - index) % stride === 0);
  const panels = PANELS.map(({ title, value, top: fixedTop }, position) => {
    const last = value(scores.at(-1) ?? NO_SCORE) || 0;
    const top = fixedTop ?? (Math.max(last, value(rival?.at(-1) ?? NO_SCORE)) || 1);
    const y = (amount: number): number => Math.round((1 - amount / top) * HEIGHT * 10) / 10;
    const curve = (all: readonly Score[], stroke: string): XmlElement => {
      const points = thinned(all).map(
        (score) => `${((score.requests / scores.length) * WIDTH).toFixed(1)},${y(value(score))}`,
      );
      return svg('polyline', { points: points.join(' '), fill: 'none', stroke, 'stroke-width': 2 });
    };
    return svg(
      'g',
      { transform: `translate(${LEFT + position * (WIDTH + LEFT + GAP)} ${TOP})` },
      svg('text', { y: -14, 'font-weight': 'bold', fill: '#222' }, `${title}: ${shown(last)}`),
      ...[0, top / 2, top].flatMap((amount) => [
        svg('line', { x2: WIDTH, y1: y(amount), y2: y(amount), stroke: '#ddd' }),
        svg('text', { x: -8, y: y(amount) + 4, 'text-anchor': 'end' }, shown(amount)),
      ]),
      svg('text', { y: HEIGHT + 18 }, '0'),
      svg('text', { x: WIDTH, y: HEIGHT + 18, 'text-anchor': 'end' }, `${shown(scores.length)} requests`),
      ...(rival ? [curve(rival, '#d9730d')] : []),
      curve(scores, '#1f6feb'),
    );
  });
  const [width, height] = [PANELS.length * (WIDTH + LEFT + GAP), TOP + HEIGHT + 40];
  const heading = svg(
    'text',
    { x: LEFT, y: 28, 'font-size': 16, fill: '#222' },
    rival ? `${name} (your solver in orange)` : name,
  );
  const style = { 'font-family': 'sans-serif', 'font-size': 12, fill: '#666' };
  return writeXml(
    svg('svg', { width, height, ...style }, svg('rect', { width, height, fill: '#fff' }), heading, ...panels),
  );
}
