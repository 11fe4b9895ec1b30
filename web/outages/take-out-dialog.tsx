import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { call, callJson } from '../api/client.ts';
import type { ImpactView } from '../api/types.ts';
import { useAction } from '../api/use-action.ts';
import { usePreview } from '../api/use-preview.ts';
import { addressOf } from '../parts/address.ts';
import { Dialog } from '../parts/dialog.tsx';
import { ChoiceField, TextField, TimeField } from '../parts/fields.tsx';
import { Badge, Trouble } from '../parts/marks.tsx';
import { useFirst } from '../parts/use-first.tsx';
import { sliceName, useSlices } from '../slices/use-slices.ts';
import { countText } from '../text/amounts.ts';

const HOUR = 3_600_000;
const KINDS = { maintenance: 'For maintenance, for a time', failures: 'As failed, until it is cleared' };
const EFFECTS = { lost: 'will be down', rerouted: 'will be rerouted', backup: 'will switch to a backup' } as const;

interface Props {
  readonly title: string;
  readonly element: string;
  readonly onClose: () => void;
}

const hoursAhead = (hours: number): string => new Date((Math.ceil(Date.now() / HOUR) + hours) * HOUR).toISOString();

/** Nothing can be confirmed until the impact of exactly that has been shown. */
export function TakeOutDialog({ title, element, onClose }: Props): JSX.Element {
  const [kind, setKind] = useState('maintenance');
  const [start, setStart] = useState<string | undefined>(() => hoursAhead(1));
  const [end, setEnd] = useState<string | undefined>(() => hoursAhead(3));
  const [message, setMessage] = useState('');
  const isFailure = kind === 'failures';
  const window = isFailure ? {} : { start, end };
  const question = isFailure || end ? JSON.stringify({ elements: [element], ...window }) : undefined;
  const impact = usePreview(question, (body, signal) => callJson<ImpactView>('v1/impact', { body, signal }));
  const { perform, problem, isBusy } = useAction(undefined, onClose);
  const body = JSON.stringify({ element, ...window, message: message.trim() || undefined });

  const confirm = (
    <button
      type="button"
      class={`primary ${isFailure ? 'bad' : ''}`}
      disabled={!impact.value || isBusy}
      onClick={() => perform(() => call(`v1/${kind}`, { body }))}
    >
      {isFailure ? 'Mark it failed' : 'Schedule it'}
    </button>
  );
  return (
    <Dialog title={title} actions={confirm} onClose={onClose}>
      <ChoiceField label="How" value={kind} choices={KINDS} onChange={setKind} />
      {!isFailure && (
        <div class="form">
          <TimeField label="Start" value={start} onChange={setStart} />
          <TimeField label="End" value={end} onChange={setEnd} />
        </div>
      )}
      <TextField label="Message" hint="Why, in a few words" value={message} onChange={setMessage} />
      <section aria-label="Impact" aria-live="polite">
        <h3>Impact</h3>
        {impact.isBusy && <p class="note">Working it out…</p>}
        {!question && <p class="note">Give an end.</p>}
        {impact.value && <Impact of={impact.value} />}
      </section>
      <Trouble problem={problem ?? impact.problem} />
    </Dialog>
  );
}

function Impact({ of: { slices, backupsHit } }: { readonly of: ImpactView }): JSX.Element {
  const known = useSlices(false).slices;
  const byEffect = Object.entries(EFFECTS).map(([effect, words]) => ({
    words,
    hit: slices.filter((slice) => slice.effect === effect),
  }));
  const [shown, more] = useFirst(
    byEffect.flatMap(({ hit }) => hit),
    8,
  );
  const sentences = [...byEffect, { words: 'will be without a backup', hit: backupsHit }]
    .filter(({ hit }) => hit.length > 0)
    .map(({ words, hit }) => `${countText(hit.length, 'slice')} ${words}.`);
  return (
    <>
      <p>{sentences.join(' ') || 'No slice is affected.'}</p>
      <ul class="changes">
        {shown.map(({ id, owner, effect }) => {
          const slice = known?.get(id);
          return (
            <li key={id}>
              <Badge state={effect} /> <a href={addressOf('slices', id)}>{slice ? sliceName(slice) : id}</a>{' '}
              <span class="note">{owner}</span>
            </li>
          );
        })}
      </ul>
      {more}
    </>
  );
}
