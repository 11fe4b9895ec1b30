import { useEffect, useRef } from 'preact/hooks';
import { callJson, type Problem, slicePath } from '../api/client.ts';
import { useChanges } from '../api/live.ts';
import type { SliceSummary } from '../api/types.ts';
import { useTask } from '../api/use-task.ts';
import { shortName } from '../text/names.ts';

/** When more slices than this change at once, one listing is cheaper than asking for each. */
const MOST_READ_SINGLY = 20;

export const sliceName = ({ name, request }: SliceSummary): string => name ?? shortName(request);

async function listAll(withFinished: boolean, signal: AbortSignal): Promise<Map<string, SliceSummary>> {
  const all = new Map<string, SliceSummary>();
  for (let after: number | undefined = 0; after !== undefined; ) {
    const path = `v1/slices?limit=1000&live=${!withFinished}&after=${after}`;
    const page: { slices: SliceSummary[]; next?: number } = await callJson(path, { signal });
    for (const slice of page.slices) all.set(slice.id, slice);
    after = page.next;
  }
  return all;
}

/** The caller's slices, kept up to date. One that finishes while it is shown stays in the list. */
export function useSlices(withFinished: boolean): { slices?: ReadonlyMap<string, SliceSummary>; problem?: Problem } {
  const { value: slices, problem, run } = useTask<ReadonlyMap<string, SliceSummary>>();
  const known = useRef<ReadonlyMap<string, SliceSummary> | undefined>(undefined);

  const load = (read: (signal: AbortSignal) => Promise<ReadonlyMap<string, SliceSummary>>): Promise<void> =>
    run(async (signal) => {
      known.current = undefined;
      known.current = await read(signal);
      return known.current;
    });
  const list = (): Promise<void> => load((signal) => listAll(withFinished, signal));
  const update = (before: ReadonlyMap<string, SliceSummary>, ids: readonly string[]): Promise<void> =>
    load(async (signal) => {
      const changed = await Promise.all(ids.map((id) => callJson<SliceSummary>(slicePath(id), { signal })));
      return changed.reduce((all, slice) => all.set(slice.id, slice), new Map(before));
    });

  useEffect(() => void list(), [withFinished]);
  useChanges((changes) => {
    const ids = [...new Set(changes.flatMap((change) => (change && change.event !== 'progress' ? change.slice : [])))];
    if (ids.length === 0 && !changes.includes(undefined)) return undefined;
    const isKnown = !changes.includes(undefined) && ids.length <= MOST_READ_SINGLY;
    return isKnown && known.current ? update(known.current, ids) : list();
  });
  return { slices, problem };
}
