import type { JSX } from 'preact';
import type { StepProgress } from '../api/types.ts';
import type { Federation } from '../federation/federation.ts';
import { Panel } from '../parts/panel.tsx';
import { useFirst } from '../parts/use-first.tsx';
import { shortName } from '../text/names.ts';

interface Props {
  readonly steps: readonly StepProgress[];
  readonly federation: Federation;
}

/** What handlers say of the steps that they have made, such as where a machine answers. */
export function Outputs({ steps, federation }: Props): JSX.Element | undefined {
  const [shown, more] = useFirst(
    steps.filter(({ output = {} }) => Object.keys(output).length > 0),
    20,
  );
  if (shown.length === 0) return undefined;
  return (
    <Panel title="From the providers" class="plan-table outputs">
      <table>
        <tbody>
          {shown.map(({ key, id, kind, element, domain, output = {} }) => (
            <tr key={key}>
              <th scope="row">{kind === 'node' || kind === 'circuit' ? shortName(element) : id}</th>
              <td class="note">{domain && `at ${federation.nameOf(domain)}`}</td>
              <td>
                <dl>
                  {Object.entries(output).map(([name, value]) => (
                    <div key={name} class="output">
                      <dt class="note">{name}</dt>
                      <dd>{typeof value === 'string' ? value : JSON.stringify(value)}</dd>
                    </div>
                  ))}
                </dl>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {more}
    </Panel>
  );
}
