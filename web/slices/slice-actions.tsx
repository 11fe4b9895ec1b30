import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';
import { type CallOptions, call, slicePath } from '../api/client.ts';
import type { SliceSummary } from '../api/types.ts';
import { useTask } from '../api/use-task.ts';
import { Download, MANIFEST_FILES } from '../parts/download.tsx';
import { Trouble } from '../parts/marks.tsx';
import { sliceName } from './use-slices.ts';

const DAY_SECONDS = 86_400;
const FINISHED: readonly SliceSummary['state'][] = ['lapsed', 'expired', 'closed', 'failed'];

export function SliceActions({ slice }: { readonly slice: SliceSummary }): JSX.Element {
  const { run, problem, isBusy } = useTask<Response>();
  const question = useRef<HTMLDialogElement>(null);
  const path = slicePath(slice.id);
  // The event stream brings the result.
  const act = (action: string, options: CallOptions): unknown => run(() => call(path + action, options));

  return (
    <>
      {slice.state === 'ticketed' && (
        <button
          type="button"
          class="primary"
          aria-disabled={isBusy}
          onClick={() => isBusy || act('/redeem', { method: 'POST' })}
        >
          Redeem
        </button>
      )}
      {(slice.state === 'active' || slice.state === 'reserved') && (
        <button
          type="button"
          aria-disabled={isBusy}
          onClick={() => isBusy || act('/renew', { body: JSON.stringify({ extend: DAY_SECONDS }) })}
        >
          Extend a day
        </button>
      )}
      {!FINISHED.includes(slice.state) && (
        <button type="button" onClick={() => question.current?.showModal()}>
          Close…
        </button>
      )}
      <Download name="manifest" formats={MANIFEST_FILES} fetchAs={(format) => call(`${path}?format=${format}`)} />
      <Trouble problem={problem} />
      <dialog ref={question} aria-label="Close the slice">
        <form method="dialog">
          <h2>Close {sliceName(slice)}?</h2>
          <p>Its nodes and circuits are given up. This cannot be undone.</p>
          <footer>
            <button type="submit">Keep it</button>
            <button type="submit" class="primary bad" onClick={() => act('', { method: 'DELETE' })}>
              Close it
            </button>
          </footer>
        </form>
      </dialog>
    </>
  );
}
