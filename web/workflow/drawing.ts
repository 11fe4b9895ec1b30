import type { EdgeDefinition, ElementDefinition, NodeDefinition } from 'cytoscape';
import type { Federation } from '../federation/federation.ts';
import { type Sketch, textWidth } from '../graph/sketch.ts';
import { toneOf } from '../parts/marks.tsx';
import { clipped, firstOf } from '../text/names.ts';
import type { Card } from './cards.ts';

export const CARD_HEIGHT = 40;

/** A drawing of more cards and arrows than this says less than their list. */
const MOST_DRAWN = 600;

/** So that a state is not told by colour alone. */
const SIGNS: Readonly<Record<string, string>> = { good: '✓ ', busy: '… ', bad: '✕ ' };

const SHAPES: Readonly<Record<string, string>> = { node: 'machine', circuit: 'takes' };

export interface WorkflowDrawing {
  readonly sketch: Sketch;
  readonly elements: readonly ElementDefinition[];
  readonly cardWidth: number;
}

/** For each card, those that it waits for, without the waits that others imply and that hand on no tag. */
function arrowsOf(cards: readonly Card[]): Map<string, string[]> {
  const earlier = new Map<string, Set<string>>();
  const arrows = new Map<string, string[]>();
  for (const { id, after } of cards) {
    const implied = new Set<string>();
    for (const before of after.keys()) for (const other of earlier.get(before) ?? []) implied.add(other);
    arrows.set(
      id,
      [...after].flatMap(([before, tags]) => (tags.size > 0 || !implied.has(before) ? before : [])),
    );
    earlier.set(id, new Set([...implied, ...after.keys()]));
  }
  return arrows;
}

/** Cards are wide, so a long chain of them runs down. */
function directionOf(cards: readonly Card[]): 'across' | 'down' {
  const stages = [...Map.groupBy(cards, ({ stage }) => stage).values()];
  const [depth, breadth] = [stages.length, Math.max(...stages.map(({ length }) => length))];
  return depth <= Math.max(3, breadth) ? 'across' : 'down';
}

/** The cards of a stage stand in line, and an arrow passes a stage in a lane of its own. Undefined if it is too large. */
export function drawingOf(cards: readonly Card[], federation: Federation): WorkflowDrawing | undefined {
  if (cards.length > MOST_DRAWN) return undefined;
  const linesOf = ({ kind, subject, domain, host, picks, takes }: Card): string[] => {
    const where = clipped(federation.nameOf(domain), 18);
    if (kind === 'node') return [clipped(subject, 18), `at ${where}`];
    // The name of an application's step is a path, whose end says most.
    const task = subject.length > 18 ? clipped(subject.replace(/.*\//, '…/'), 18) : subject;
    if (kind !== 'circuit') return [task, host === undefined ? kind : `on ${clipped(host, 18)}`];
    return [where, `${clipped(subject, 12)}: ${firstOf(picks.length > 0 ? picks : takes, 2)}`];
  };
  const width = cards.flatMap(linesOf).reduce((most, line) => Math.max(most, textWidth(line) + 12), 80);
  const stages = new Map(cards.map(({ id, stage }) => [id, stage]));
  const kind = directionOf(cards);
  const lane = kind === 'across' ? { width, height: 1.25 } : { width: 1.25, height: CARD_HEIGHT };
  const arrows = arrowsOf(cards);
  const nodes: NodeDefinition[] = [];
  const edges: EdgeDefinition[] = [];

  for (const card of cards) {
    const tone = card.state ? toneOf(card.state) : '';
    const shape = card.picks.length > 0 ? 'picks' : (SHAPES[card.kind] ?? 'task');
    const label = (SIGNS[tone] ?? '') + linesOf(card).join('\n');
    nodes.push({
      data: {
        id: card.id,
        label,
        title: `${card.subject} at ${federation.nameOf(card.domain)}`,
        width,
        height: CARD_HEIGHT,
      },
      classes: `${shape} ${tone}`,
    });
    for (const before of arrows.get(card.id) ?? []) {
      let source = before;
      const lead = (target: string, classes: string): void => {
        edges.push({ data: { id: `${source} to ${target}`, source, target }, classes: `${kind} ${classes}` });
        source = target;
      };
      for (let stage = (stages.get(before) ?? 0) + 1; stage < card.stage; stage++) {
        const id = `${before} ${card.id} ${stage}`;
        nodes.push({ data: { id, label: '', ...lane }, classes: 'lane' });
        lead(id, '');
      }
      lead(card.id, 'arrow');
      if (nodes.length + edges.length > MOST_DRAWN) return undefined;
    }
  }
  const sketch: Sketch = {
    kind,
    boxes: nodes.map(({ data: { id = '', width, height } }) => ({ id, width, height })),
    edges: edges.map(({ data: { source, target } }) => [source, target]),
  };
  return { sketch, elements: [...nodes, ...edges], cardWidth: width };
}
