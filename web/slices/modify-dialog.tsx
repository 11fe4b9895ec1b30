import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { callJson, documentBody, newIdempotencyKey, slicePath } from '../api/client.ts';
import { useDraft } from '../api/session.ts';
import type { SliceView } from '../api/types.ts';
import { usePreview } from '../api/use-preview.ts';
import type { Federation } from '../federation/federation.ts';
import { Dialog } from '../parts/dialog.tsx';
import { Editor } from '../parts/editor.tsx';
import { Badge, Trouble } from '../parts/marks.tsx';
import { guessSyntax } from '../parts/syntax.ts';
import { useFirst } from '../parts/use-first.tsx';
import { Reasons } from '../plan/reasons.tsx';
import { fieldsIn } from '../text/json.ts';
import { differencesOf } from './differences.ts';
import { ModifyForm } from './modify-form.tsx';
import { useSliceChange } from './use-slice-change.ts';
import { sliceName } from './use-slices.ts';

const NO_CHANGE = `{
  "@context": "urn:selvedge:context",
  "type": "Modify"
}
`;

interface Props {
  readonly slice: SliceView;
  readonly federation: Federation;
  readonly onClose: () => void;
}

/** Nothing can be applied until a dry run of exactly that text has been shown. */
export function ModifyDialog({ slice, federation, onClose }: Props): JSX.Element {
  const [text, setText] = useDraft(`modify-${slice.id}`, NO_CHANGE);
  const fields = useMemo(() => fieldsIn(text), [text]);
  const isBlank =
    text.trim() === '' || (fields && Object.keys(fields).every((key) => key === '@context' || key === 'type'));
  const preview = usePreview(isBlank ? undefined : text, async (modify, signal) => {
    const options = { method: 'PATCH', body: documentBody(modify), signal } as const;
    return {
      after: await callJson<SliceView>(`${slicePath(slice.id)}?dryRun=true`, options),
      key: newIdempotencyKey(),
    };
  });
  const { send, problem, isBusy } = useSliceChange(slice.id, () => {
    setText(NO_CHANGE);
    onClose();
  });
  const { after, key = '' } = preview.value ?? {};

  const apply = (
    <button
      type="button"
      class="primary"
      disabled={!after || isBusy}
      onClick={() => send('', { method: 'PATCH', body: documentBody(text), headers: { 'Idempotency-Key': key } })}
    >
      Apply the change
    </button>
  );
  return (
    <Dialog title={`Modify ${slice.owner}’s ${sliceName(slice)}`} class="wide" actions={apply} onClose={onClose}>
      {fields && <ModifyForm {...{ slice, text, fields }} onEdit={setText} />}
      <Editor
        label="Modify text"
        hint="A modify request, in any format."
        text={text}
        syntax={guessSyntax(text)}
        onChange={setText}
      />
      <section aria-label="Preview" aria-live="polite">
        <h3>What changes</h3>
        {isBlank && <p class="note">Use the fields, or write what to add in the text.</p>}
        {preview.isBusy && <p class="note">Working it out…</p>}
        {after && <Differences before={slice} {...{ after, federation }} />}
        <Reasons kind="Reasons" reasons={preview.problem?.reasons ?? []} />
      </section>
      <Trouble problem={problem} />
    </Dialog>
  );
}

function Differences({
  before,
  after,
  federation,
}: {
  before: SliceView;
  after: SliceView;
  federation: Federation;
}): JSX.Element {
  const [shown, more] = useFirst(
    useMemo(() => differencesOf(before, after, federation), [before, after, federation]),
    12,
  );
  const known = new Set(before.warnings.map(({ message }) => message));
  return (
    <>
      <ul class="changes">
        {shown.map(({ kind, name, text }, index) => (
          <li key={index}>
            <Badge state={kind} /> <strong>{name}</strong> {text}
          </li>
        ))}
      </ul>
      {more}
      <p class="note">{shown.length > 0 ? 'Everything else stays where it is.' : 'Nothing moves.'}</p>
      <Reasons kind="Warnings" reasons={after.warnings.filter(({ message }) => !known.has(message))} />
    </>
  );
}
