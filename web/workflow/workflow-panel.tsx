import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { Plan, Progress } from '../api/types.ts';
import type { Federation } from '../federation/federation.ts';
import { Badge } from '../parts/marks.tsx';
import { Panel } from '../parts/panel.tsx';
import { useFirst } from '../parts/use-first.tsx';
import { countText, numberText } from '../text/amounts.ts';
import { firstOf, shortName } from '../text/names.ts';
import { type Card, cardsOf } from './cards.ts';
import { drawingOf } from './drawing.ts';
import { WorkflowGraph } from './workflow-graph.tsx';

export interface PlanProps {
  readonly plan: Plan;
  readonly federation: Federation;
  readonly progress?: Progress;
}

export function WorkflowPanel({ plan, federation, progress }: PlanProps): JSX.Element {
  const cards = useMemo(() => cardsOf(plan, progress), [plan, progress]);
  const [wantsList, setWantsList] = useState(false);
  const drawing = useMemo(() => drawingOf(cards, federation), [cards, federation]);
  const isList = wantsList || !drawing;
  const steps = countText(plan.workflow.steps.length, 'step');
  const up = progress?.steps.filter(({ kind, state }) => state === 'up' && kind !== 'component').length;
  const note =
    up === undefined
      ? `${steps} in ${countText(cards.at(-1)?.stage ?? 0, 'stage')}`
      : `${numberText(up)} of ${steps} up`;
  const tools = (
    <span class="joined">
      <button type="button" aria-pressed={!isList} disabled={!drawing} onClick={() => setWantsList(false)}>
        Graph
      </button>
      <button type="button" aria-pressed={isList} onClick={() => setWantsList(true)}>
        List
      </button>
    </span>
  );
  return (
    <Panel title="Workflow" note={note} tools={tools}>
      {isList ? (
        <WorkflowList {...{ cards, federation }} />
      ) : (
        <WorkflowGraph drawing={drawing} showsProgress={progress !== undefined} />
      )}
    </Panel>
  );
}

function WorkflowList({ cards, federation }: { cards: readonly Card[]; federation: Federation }): JSX.Element {
  const [shown, more] = useFirst(cards, 200);
  const byId = new Map(cards.map((card) => [card.id, card]));
  const actionOf = ({ after, picks }: Card): string => {
    const waits = [...after].map(([id, tags]) => {
      const { kind, subject, domain } = byId.get(id) as Card;
      const name = kind === 'circuit' ? federation.nameOf(domain) : subject;
      return tags.size > 0 ? `takes ${[...tags].join(', ')} from ${name}` : `after ${name}`;
    });
    return firstOf([...(picks.length > 0 ? [`picks ${picks.join(', ')}`] : []), ...waits], 8, '; ');
  };
  return (
    <div class="scroll">
      <table class="steps">
        <thead>
          <tr>
            <th scope="col">Stage</th>
            <th scope="col">Step</th>
            {cards[0]?.state && <th scope="col">State</th>}
          </tr>
        </thead>
        <tbody>
          {shown.map((card) => (
            <tr key={card.id}>
              <td class="note">{card.stage}</td>
              <td>
                {card.subject} {card.host === undefined ? `at ${federation.nameOf(card.domain)}` : `on ${card.host}`}{' '}
                <p class="note">{actionOf(card)}</p>
                {card.actions?.map(({ device, ports }, index) => (
                  <p key={index} class="note">
                    {shortName(device)} joins{' '}
                    {ports.map((port) => shortName(port).replace(`${shortName(device)}/`, '')).join(' and ')}
                  </p>
                ))}
                {card.error && <p class="error">{card.error}</p>}
              </td>
              {card.state && (
                <td>
                  <Badge state={card.state} />
                </td>
              )}
            </tr>
          ))}
        </tbody>
      </table>
      {more}
    </div>
  );
}
