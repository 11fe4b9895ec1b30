import type { JSX } from 'preact';
import type { SliceSummary } from '../api/types.ts';
import type { Federation } from '../federation/federation.ts';
import { troubleOf } from '../outages/outages.ts';
import { addressOf, select } from '../parts/address.ts';
import { Badge, Name, type Tone, toneOf } from '../parts/marks.tsx';
import { Picker } from '../parts/picker.tsx';
import { useFirst } from '../parts/use-first.tsx';
import { type Interval, periodText } from '../text/times.ts';
import type { Scale } from './scale.ts';
import { sliceName } from './use-slices.ts';

interface Props {
  readonly slices: readonly SliceSummary[];
  readonly selected: string | undefined;
  readonly scale: Scale;
  readonly now: number;
  readonly federation: Federation;
}

/** One row for each slice, with a bar for each time that it holds its resources. Outages stand above them. */
export function Timeline({ slices, selected, scale, now, federation }: Props): JSX.Element {
  const [shown, more] = useFirst(slices, 200);
  const at = (time: number): { left: string } => ({ left: `${scale.percentOf(time)}%` });
  return (
    <div class="timeline">
      <div class="axis track" aria-hidden="true">
        {scale.ticks.map(({ time, label }) => (
          <span key={time} class="tick" style={at(time)}>
            {label}
          </span>
        ))}
        <span class="now" style={at(now)} />
      </div>
      <ul class="rows" aria-label="Out of service">
        {federation.outages.map((outage) => (
          <li key={outage.id} title={outage.message}>
            <a href={addressOf('federation', outage.element)} class="name">
              {federation.nameOf(outage.element)}
            </a>
            <span class="trouble-kind">
              <Badge state={troubleOf(outage, federation.at)} />
            </span>
            <span class="track">
              <Bars runs={[outage]} whole={outage} tone={outage.end ? 'busy' : 'bad'} scale={scale} />
            </span>
          </li>
        ))}
      </ul>
      <Picker label="Slices" items={shown} selected={selected} onSelect={(id) => select('slices', id)}>
        {(slice) => (
          <>
            <Name of={sliceName(slice)} />
            <Name of={slice.owner} class="note" />
            <span>
              <Badge state={slice.state} />
            </span>
            <span class="track">
              <Bars runs={slice.runs} whole={slice.term} tone={toneOf(slice.state)} scale={scale} />
            </span>
          </>
        )}
      </Picker>
      {more}
    </div>
  );
}

interface BarsProps {
  readonly runs: readonly Interval[];
  /** Said in words when no run is in view. */
  readonly whole: Interval | undefined;
  readonly tone: Tone;
  readonly scale: Scale;
}

function Bars({ runs, whole, tone, scale }: BarsProps): JSX.Element {
  const percentOf = (time: string | undefined): number => (time ? scale.percentOf(Date.parse(time)) : Infinity);
  const bars = runs
    .map((run) => ({ run, from: percentOf(run.start), to: percentOf(run.end) }))
    .filter(({ from, to }) => to > 0 && from < 100);
  if (bars.length === 0) {
    const side = percentOf(whole?.start) < 0 ? 'past' : '';
    return <span class={`note elsewhere ${side}`}>{whole ? periodText(whole) : 'No time has been given'}</span>;
  }
  return (
    <>
      {bars.map(({ run, from, to }) => (
        <span
          key={run.start}
          class={`bar ${tone}`}
          role="img"
          aria-label={periodText(run)}
          title={periodText(run)}
          style={{ left: `${Math.max(-1, from)}%`, width: `${Math.min(101, to) - Math.max(-1, from)}%` }}
        />
      ))}
    </>
  );
}
