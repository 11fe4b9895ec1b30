import type { Reason } from '../../model/reason.ts';
import { reassess } from '../broker/affected.ts';
import type { Draft } from '../broker/draft.ts';
import type { PendingChange } from '../records.ts';
import { partsOn } from '../scheduler/outages.ts';
import { outOfService } from '../scheduler/placement.ts';
import { release } from '../scheduler/release.ts';
import { replan } from '../scheduler/replan.ts';
import type { Search } from '../searcher.ts';
import type { Slice } from '../slice.ts';
import { type Contents, changesToUndo, withoutChange } from './changes.ts';

/**
 * Decides what becomes of a slice when a controller gives up on one of its steps. If a modification asked for the step,
 * that modification is undone. Otherwise a slice that has never been up fails, and any other stays and is tried again.
 */
export function afterSetback(
  draft: Draft,
  slice: Slice,
  reason: Reason,
  pending: readonly PendingChange[],
  search: Search,
): Slice {
  const { scheduler } = draft;
  const note = { detail: reason.message };
  const undone = isDown(scheduler, slice, reason.element) ? undefined : undo(draft, slice, reason, pending, search);
  if (undone) return undone;
  if (!slice.wasUp) return release(scheduler, { ...slice, reasons: [reason] }, 'fail', note);
  // Putting a step back may fail for the same cause as changing it did. That the change is undone matters more.
  const isKnown = slice.setback?.code === 'change-undone' || slice.setback?.message === reason.message;
  return isKnown ? slice : scheduler.apply({ ...slice, setback: reason }, 'stall', {}, note);
}

/** A node or link that is on something out of service would fail whatever was asked of it, so no change is to blame. */
function isDown(scheduler: Draft['scheduler'], { plan }: Slice, part: string): boolean {
  const down = outOfService(scheduler, { start: scheduler.now, end: scheduler.now + 1 });
  return [...down].some((element) => partsOn(plan, element).includes(part));
}

function undo(
  draft: Draft,
  slice: Slice,
  reason: Reason,
  pending: readonly PendingChange[],
  search: Search,
): Slice | undefined {
  const { scheduler } = draft;
  const changes = changesToUndo(pending, reason.element);
  if (changes.length === 0) return undefined;
  const { request, document, plan: keep } = changes.reduce<Contents>(withoutChange, slice);
  const replanned = replan(scheduler, slice, { request, keep }, search);
  // Others may have booked what the slice gave up. Then the change is all that can be built, and it is tried again.
  if ('outcome' in replanned) return undefined;
  const what = changes.length > 1 ? `${changes.length} modifications were` : 'A modification was';
  const setback = { ...reason, code: 'change-undone', message: `${what} undone. ${reason.message}` };
  draft.set(
    'changes',
    slice.id,
    pending.filter((change) => !changes.includes(change)),
    slice.id,
  );
  const restored = scheduler.apply({ ...slice, document, setback }, 'undo', replanned, { detail: setback.message });
  reassess(scheduler, [slice.id]);
  return restored;
}

/** Notes that the slice is as it is wanted. Word of an undone change stays until the next modification. */
export function afterArrival({ scheduler }: Draft, slice: Slice): Slice {
  const setback = slice.setback?.code === 'change-undone' ? slice.setback : undefined;
  return slice.wasUp && setback === slice.setback ? slice : scheduler.store({ ...slice, wasUp: true, setback });
}
