import type { JSX } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import type { Federation } from '../federation/federation.ts';
import { addressOf } from '../parts/address.ts';
import { Empty, Trouble } from '../parts/marks.tsx';
import { Panel } from '../parts/panel.tsx';
import { countText } from '../text/amounts.ts';
import { matches } from '../text/names.ts';
import { SPANS, type Span, scaleOf } from './scale.ts';
import { SliceDetails } from './slice-details.tsx';
import { Timeline } from './timeline.tsx';
import { sliceName, useSlices } from './use-slices.ts';

const CLOCK_MS = 10_000;

interface Props {
  readonly federation: Federation;
  readonly selected: string | undefined;
}

export function SlicesPage({ federation, selected }: Props): JSX.Element {
  const [withFinished, setWithFinished] = useState(false);
  const [search, setSearch] = useState('');
  const [{ span, shift }, setView] = useState<{ span: Span; shift: number }>({ span: 'Day', shift: 0 });
  const [now, setNow] = useState(Date.now());
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), CLOCK_MS);
    return () => clearInterval(timer);
  }, []);
  const { slices, problem } = useSlices(withFinished);
  const shown = useMemo(
    () =>
      [...(slices?.values() ?? [])]
        .filter((slice) => matches(`${sliceName(slice)} ${slice.owner} ${slice.state} ${slice.id}`, search))
        .sort((a, b) => Date.parse(b.createdAt) - Date.parse(a.createdAt)),
    [slices, search],
  );

  // A slice that the search hides must not stay open, where it could be taken for one that is listed.
  const isHidden = selected !== undefined && slices?.has(selected) && !shown.some(({ id }) => id === selected);
  const opened = isHidden ? undefined : selected;

  const tools = (
    <>
      <label class="check">
        <input type="checkbox" onChange={({ currentTarget }) => setWithFinished(currentTarget.checked)} />
        Finished too
      </label>
      <input
        type="search"
        aria-label="Find a slice"
        placeholder="Name, owner or state"
        onInput={({ currentTarget }) => setSearch(currentTarget.value)}
      />
      <span class="joined">
        <button type="button" aria-label="Earlier" onClick={() => setView({ span, shift: shift - 1 })}>
          ‹
        </button>
        {(Object.keys(SPANS) as Span[]).map((name) => (
          <button
            key={name}
            type="button"
            aria-pressed={name === span}
            onClick={() => setView({ span: name, shift: 0 })}
          >
            {name}
          </button>
        ))}
        <button type="button" aria-label="Later" onClick={() => setView({ span, shift: shift + 1 })}>
          ›
        </button>
      </span>
    </>
  );

  return (
    <div class={`page slices ${opened ? 'split' : ''}`}>
      <Panel title="Slices" note={slices && countText(shown.length, 'slice')} tools={tools} class="calendar">
        <Trouble problem={problem} />
        {shown.length + federation.outages.length > 0 && (
          <Timeline slices={shown} scale={scaleOf(span, now, shift)} {...{ selected, now, federation }} />
        )}
        {slices && shown.length === 0 && (
          <Empty>
            <span>
              {search ? 'No slice matches.' : 'Nothing is booked.'} <a href={addressOf('plan')}>Plan a request</a>.
            </span>
          </Empty>
        )}
      </Panel>
      {opened && <SliceDetails key={opened} id={opened} federation={federation} />}
    </div>
  );
}
