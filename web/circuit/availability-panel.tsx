import type { JSX } from 'preact';
import { formatBandwidth } from '../../model/units.ts';
import { callJson, documentBody } from '../api/client.ts';
import type { AvailabilityView } from '../api/types.ts';
import { usePreview } from '../api/use-preview.ts';
import type { Federation } from '../federation/federation.ts';
import { highest } from '../federation/load.ts';
import { Trouble } from '../parts/marks.tsx';
import { Panel } from '../parts/panel.tsx';
import { useFirst } from '../parts/use-first.tsx';
import { tagsText } from '../text/amounts.ts';
import { withField } from '../text/json.ts';
import { dayText, periodText } from '../text/times.ts';
import { type Circuit, withTerm } from './circuit.ts';

const DAY = 86_400_000;
/** How far past the start of the term the chart looks, so that a better time can be seen. */
const HORIZON = 14 * DAY;

type Link = AvailabilityView['links'][number];
type Room = Pick<Link, 'available' | 'bandwidth' | 'ends'>;

interface Outlook {
  readonly term: AvailabilityView;
  readonly ahead: AvailabilityView;
}

interface Props {
  readonly text: string;
  readonly circuit: Circuit;
  readonly federation: Federation;
  readonly onEdit: (text: string) => void;
}

async function outlookOf(text: string, signal: AbortSignal): Promise<Outlook> {
  const ask = (request: string): Promise<AvailabilityView> =>
    callJson('v1/availability', { body: documentBody(request), signal });
  const term = await ask(text);
  const horizon = Date.parse(term.start) + HORIZON;
  if (Date.parse(term.end) >= horizon) return { term, ahead: term };
  return { term, ahead: await ask(withTerm(text, term.start, new Date(horizon).toISOString())).catch(() => term) };
}

function roomText({ available, bandwidth }: Room): string {
  if (!available) return 'nothing';
  return bandwidth === null ? 'no stated limit' : formatBandwidth(bandwidth);
}

/** The most that the circuit could have, through its term and in the days after. */
export function AvailabilityPanel({ text, circuit: { path }, federation, onEdit }: Props): JSX.Element {
  // What is available does not depend on what is asked for, so typing a bandwidth asks nothing anew.
  const { value, problem } = usePreview(withField(text, [...path, 'bandwidth'], undefined), outlookOf);
  const [link] = value?.term.links ?? [];
  const [periods, more] = useFirst(value?.ahead.links[0]?.periods ?? [], 6);
  const tagsOf = ({ ends }: Room): string =>
    ends.map(({ port, tags }) => `${federation.nameOf(port)}: ${tagsText(tags) || 'no tag'}`).join(' · ');
  const takeAll = link?.available && Boolean(link.bandwidth) && (
    <button type="button" onClick={() => onEdit(withField(text, [...path, 'bandwidth'], link.bandwidth))}>
      Take it all
    </button>
  );
  return (
    <Panel
      title="Available"
      class="availability"
      note={link ? `${roomText(link)} through the term` : !problem && 'Looking…'}
      tools={takeAll}
    >
      {problem?.outcome !== 'invalid' && <Trouble problem={problem} />}
      {value && <Chart {...value} />}
      <table>
        <tbody>
          {periods.map((period) => (
            <tr key={period.start}>
              <td>{periodText(period)}</td>
              <th scope="row">{roomText(period)}</th>
              <td class="note">{period.available && tagsOf(period)}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {more}
    </Panel>
  );
}

/** Only a picture of the table beneath it, with the term marked. */
function Chart({ term, ahead }: Outlook): JSX.Element {
  const periods = ahead.links[0]?.periods ?? [];
  const [from, to] = [Date.parse(ahead.start), Date.parse(ahead.end)];
  const percentOf = (time: string): number => ((Date.parse(time) - from) / (to - from)) * 100;
  const spanOf = ({ start, end }: { start: string; end: string }) => ({
    left: `${percentOf(start)}%`,
    width: `${percentOf(end) - percentOf(start)}%`,
  });
  const most = highest(periods.map(({ bandwidth }) => bandwidth ?? 0)) || 1;
  return (
    <div class="chart" aria-hidden="true">
      <div>
        {periods.map((period) => (
          <span
            key={period.start}
            class="room"
            title={`${periodText(period)}: ${roomText(period)}`}
            style={{
              ...spanOf(period),
              height: `${period.available ? ((period.bandwidth ?? most) / most) * 100 : 0}%`,
            }}
          />
        ))}
        <span class="term" style={spanOf(term)} />
      </div>
      <p class="note">
        {[0, 1, 2, 3, 4].map((quarter) => (
          <span key={quarter}>{dayText(from + ((to - from) * quarter) / 4)}</span>
        ))}
      </p>
    </div>
  );
}
