import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { call, slicePath } from '../api/client.ts';
import type { SliceView } from '../api/types.ts';
import type { Federation } from '../federation/federation.ts';
import { Dialog } from '../parts/dialog.tsx';
import { Download, MANIFEST_FILES } from '../parts/download.tsx';
import { TimeField } from '../parts/fields.tsx';
import { Trouble } from '../parts/marks.tsx';
import { periodText } from '../text/times.ts';
import { ModifyDialog } from './modify-dialog.tsx';
import { useSliceChange } from './use-slice-change.ts';
import { sliceName } from './use-slices.ts';

const DAY_SECONDS = 86_400;
const FINISHED: readonly SliceView['state'][] = ['lapsed', 'expired', 'closed', 'failed'];

export function SliceActions({ slice, federation }: { slice: SliceView; federation: Federation }): JSX.Element {
  const { send, problem, isBusy } = useSliceChange(slice.id);
  const [open, setOpen] = useState<'end' | 'modify' | 'close'>();
  const onClose = (): void => setOpen(undefined);
  const opener = (name: typeof open, words: string): JSX.Element => (
    <button type="button" onClick={() => setOpen(name)}>
      {words}
    </button>
  );
  // The answer may come between the two clicks of a double click, so the second is told by its count.
  const extend = ({ detail }: MouseEvent): unknown =>
    detail > 1 || send('/renew', { body: JSON.stringify({ extend: DAY_SECONDS }) });

  return (
    <>
      {slice.state === 'ticketed' && (
        <button
          type="button"
          class="primary"
          aria-disabled={isBusy}
          onClick={() => send('/redeem', { method: 'POST' })}
        >
          Redeem
        </button>
      )}
      {(slice.state === 'active' || slice.state === 'reserved') && (
        <>
          <button type="button" aria-disabled={isBusy} onClick={extend}>
            Extend a day
          </button>
          {opener('end', 'Set the end…')}
          {opener('modify', 'Modify…')}
        </>
      )}
      {!FINISHED.includes(slice.state) && opener('close', 'Close…')}
      <Download
        name="manifest"
        formats={MANIFEST_FILES}
        fetchAs={(format) => call(`${slicePath(slice.id)}?format=${format}`)}
      />
      <Trouble problem={problem} />
      {open === 'end' && <EndDialog {...{ slice, onClose }} />}
      {open === 'modify' && <ModifyDialog {...{ slice, federation, onClose }} />}
      {open === 'close' && <CloseDialog {...{ slice, onClose }} />}
    </>
  );
}

interface DialogProps {
  readonly slice: SliceView;
  readonly onClose: () => void;
}

function EndDialog({ slice, onClose }: DialogProps): JSX.Element {
  const { send, problem, isBusy } = useSliceChange(slice.id, onClose);
  const [end, setEnd] = useState(slice.term?.end);
  const isChanged = end !== undefined && end !== slice.term?.end;
  const confirm = (
    <button
      type="button"
      class="primary"
      disabled={!isChanged || isBusy}
      onClick={() => send('/renew', { body: JSON.stringify({ end }) })}
    >
      Set it
    </button>
  );
  return (
    <Dialog title={`Set the end of ${sliceName(slice)}`} actions={confirm} onClose={onClose}>
      <p class="note">{slice.term && `It is booked for ${periodText(slice.term)}.`}</p>
      <TimeField label="End" value={end} onChange={setEnd} />
      <Trouble problem={problem} />
    </Dialog>
  );
}

function CloseDialog({ slice, onClose }: DialogProps): JSX.Element {
  const { send, problem } = useSliceChange(slice.id, onClose);
  const confirm = (
    <button type="button" class="primary bad" onClick={() => send('', { method: 'DELETE' })}>
      Close it
    </button>
  );
  return (
    <Dialog title={`Close ${slice.owner}’s ${sliceName(slice)}?`} dismiss="Keep it" actions={confirm} onClose={onClose}>
      <p class="note">{slice.term && periodText(slice.term)}</p>
      <p>Its nodes and circuits are given up. This cannot be undone.</p>
      <Trouble problem={problem} />
    </Dialog>
  );
}
