import type { JSX } from 'preact';
import type { SliceSummary } from '../api/types.ts';
import { select } from '../parts/address.ts';
import { Badge, Name, toneOf } from '../parts/marks.tsx';
import { Picker } from '../parts/picker.tsx';
import { useFirst } from '../parts/use-first.tsx';
import { periodText } from '../text/times.ts';
import type { Scale } from './scale.ts';
import { sliceName } from './use-slices.ts';

interface Props {
  readonly slices: readonly SliceSummary[];
  readonly selected: string | undefined;
  readonly scale: Scale;
  readonly now: number;
}

/** One row for each slice, with a bar for each time that it holds its resources. */
export function Timeline({ slices, selected, scale, now }: Props): JSX.Element {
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
      <Picker label="Slices" items={shown} selected={selected} onSelect={(id) => select('slices', id)}>
        {(slice) => (
          <>
            <Name of={sliceName(slice)} />
            <Name of={slice.owner} class="note" />
            <span>
              <Badge state={slice.state} />
            </span>
            <span class="track">
              <Runs slice={slice} scale={scale} />
            </span>
          </>
        )}
      </Picker>
      {more}
    </div>
  );
}

function Runs({ slice: { runs, state, term }, scale }: { slice: SliceSummary; scale: Scale }): JSX.Element {
  const bars = runs
    .map((run) => ({ run, from: scale.percentOf(Date.parse(run.start)), to: scale.percentOf(Date.parse(run.end)) }))
    .filter(({ from, to }) => to > 0 && from < 100);
  if (bars.length === 0) {
    const isPast = term && scale.percentOf(Date.parse(term.start)) < 0;
    return (
      <span class={`note elsewhere ${isPast ? 'past' : ''}`}>{term ? periodText(term) : 'No time has been given'}</span>
    );
  }
  return (
    <>
      {bars.map(({ run, from, to }) => (
        <span
          key={run.start}
          class={`bar ${toneOf(state)}`}
          role="img"
          aria-label={periodText(run)}
          title={periodText(run)}
          style={{ left: `${Math.max(-1, from)}%`, width: `${Math.min(101, to) - Math.max(-1, from)}%` }}
        />
      ))}
    </>
  );
}
