import { type Denial, deny, isDenial } from '../denial.ts';
import type { Reader } from '../ledger/reader.ts';
import type { Slice } from '../slice.ts';
import { type LeaseEvent, stateAfter } from '../states.ts';
import type { Draft } from './draft.ts';
import type { Journal } from './journal.ts';

/** A write that concerns one slice, live or finished. A slice that it returns is given as the write left it. */
export function changeSlice<T, Loaded = undefined>(
  journal: Journal,
  id: string,
  decide: (draft: Draft, slice: Slice, loaded: Loaded) => T,
  load?: (reader: Reader) => Promise<Loaded>,
): Promise<T | Denial> {
  return journal.write(
    (draft, [slice, loaded]: readonly [Slice | undefined, Loaded]) =>
      slice ? decide(draft, draft.latest(slice), loaded) : noSuchSlice(id),
    async (reader) => [await findSlice(journal, reader, id), (await load?.(reader)) as Loaded] as const,
  );
}

export async function findSlice({ view }: Journal, reader: Reader, id: string): Promise<Slice | undefined> {
  return view.schedule.get(id) ?? reader.get('slice', id);
}

/** The slice once everything that can start has started. */
export function finished(draft: Draft, result: Slice | Denial): Slice | Denial {
  if (isDenial(result)) return result;
  draft.finish();
  return draft.latest(result);
}

function noSuchSlice(id: string): Denial {
  return deny('not-found', { code: 'no-such-slice', message: `There is no slice ${id}.`, element: id });
}

/** A denial if the state machine does not allow the event. */
export function wrongState({ state, request }: Slice, event: LeaseEvent): Denial | undefined {
  if (stateAfter(state, event)) return undefined;
  const message = `Cannot ${event} a slice that is ${state}.`;
  return deny('conflict', { code: 'wrong-state', message, element: request.id });
}

export function staleSlice({ request }: Slice): Denial {
  const message = 'The slice has changed meanwhile. Read it and try again.';
  return deny('conflict', { code: 'stale-slice', message, element: request.id, retryable: true });
}
