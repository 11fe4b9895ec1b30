import type { JSX } from 'preact';
import { useContext } from 'preact/hooks';
import { CallerContext } from '../api/session.ts';
import { useAction } from '../api/use-action.ts';
import type { Federation } from '../federation/federation.ts';
import { addressOf } from '../parts/address.ts';
import { Badge, Trouble } from '../parts/marks.tsx';
import { Panel } from '../parts/panel.tsx';
import { periodText } from '../text/times.ts';
import { endOutage, troubleOf } from './outages.ts';

export function OutagesPanel({ federation }: { readonly federation: Federation }): JSX.Element | undefined {
  const isOperator = useContext(CallerContext)?.role === 'operator';
  const { perform, problem, isBusy } = useAction(undefined);
  if (federation.outages.length === 0) return undefined;
  return (
    <Panel title="Out of service" class="outages">
      <Trouble problem={problem} />
      <ul class="scroll">
        {federation.outages.map((outage) => (
          <li key={outage.id}>
            <p>
              <Badge state={troubleOf(outage, federation.at)} />{' '}
              <a href={addressOf('federation', outage.element)}>{federation.nameOf(outage.element)}</a>{' '}
              <span class="note">{[periodText(outage), outage.message].filter(Boolean).join(' · ')}</span>
            </p>
            {isOperator && (
              // The next row takes this one's place, so the second click of a double click must not count.
              <button
                type="button"
                aria-disabled={isBusy}
                onClick={({ detail }) => detail > 1 || perform(() => endOutage(outage))}
              >
                {outage.end ? 'Call off' : 'Clear'}
              </button>
            )}
          </li>
        ))}
      </ul>
    </Panel>
  );
}
