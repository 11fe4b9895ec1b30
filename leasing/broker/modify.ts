import { hasLostBackup } from '../../embedder/verify/constraints.ts';
import { listed } from '../../model/names.ts';
import type { Reason } from '../../model/reason.ts';
import type { Request } from '../../model/request.ts';
import type { Denial } from '../denial.ts';
import type { Lease } from '../lease.ts';
import { changeBetween, MAX_PENDING_CHANGES } from '../provisioning/changes.ts';
import type { PendingChange } from '../records.ts';
import { replan } from '../scheduler/replan.ts';
import type { Times } from '../scheduler/retime.ts';
import { quickThenLong, type Search, unexplained } from '../searcher.ts';
import type { Slice } from '../slice.ts';
import { reassess } from './affected.ts';
import { finished, staleSlice, wrongState } from './change-slice.ts';
import type { Draft } from './draft.ts';
import { changeOnce, type Idempotency } from './idempotency.ts';
import type { Journal } from './journal.ts';

/** The whole request as it is to be. Its term is ignored, since only `times` move a slice. */
export interface Modification {
  readonly request: Request;
  readonly document: string;
  readonly warnings?: readonly Reason[];
  /** The slice's document from which this one was made. */
  readonly basedOn: string;
  readonly times?: Times;
  readonly idempotency?: Idempotency;
  /** Gives the slice as it would be, and changes nothing. */
  readonly dryRun?: boolean;
}

export function modify(journal: Journal, id: string, modification: Modification): Promise<Slice | Denial> {
  return quickThenLong(journal.options.searcher, (search) =>
    changeOnce(
      journal,
      id,
      modification.idempotency,
      (draft, slice, pending: readonly PendingChange[] = []) =>
        wrongState(slice, 'modify') ?? modified(draft, slice, modification, pending, search),
      (reader) => reader.get('changes', id),
    ),
  );
}

function modified(
  draft: Draft,
  slice: Slice,
  { request, document, warnings = [], basedOn, times, dryRun }: Modification,
  pending: readonly PendingChange[],
  search: Search,
): Slice | Denial {
  if (slice.document !== basedOn) return staleSlice(slice);
  const { scheduler } = draft;
  const wish = { request: { ...request, term: slice.request.term }, times };
  const replanned = replan(scheduler, slice, wish, search);
  if ('outcome' in replanned) return replanned;
  const edited = { ...slice, document, warnings, setback: undefined };
  if (dryRun) return { ...edited, ...replanned };
  const changed = scheduler.apply(edited, 'modify', replanned);
  if (slice.provisioned) {
    const changes = [...pending, changeBetween(slice, changed)].slice(-MAX_PENDING_CHANGES);
    draft.set('changes', slice.id, changes, slice.id);
  }
  reassess(scheduler, [slice.id]);
  return finished(draft, changed);
}

/** Moves the slice off the elements or nodes in `leave`, and leaves the rest where it is. */
export function repaired(
  { scheduler }: Pick<Draft, 'scheduler'>,
  slice: Slice,
  search: Search,
  leave: readonly string[],
  anew?: readonly string[],
): Slice | Denial {
  const wish = { request: slice.request, leave, anew };
  const replanned = wrongState(slice, 'repair') ?? replan(scheduler, slice, wish, search);
  return 'outcome' in replanned ? replanned : applyRepair(scheduler, slice, replanned, `Around ${listed(leave)}.`);
}

/** The ids of the links that ask for a backup, and have had to do without one. */
export function unprotectedLinks({ plan }: Pick<Slice, 'plan'>): string[] {
  return plan.links.filter(({ id, backup }) => !backup && hasLostBackup(plan, id)).map(({ id }) => id);
}

/** Gives such links a backup again, if there is one beside the paths that they have. With `mayMove`, any pair will do. */
export function protectAgain({ scheduler }: Draft, slice: Slice, search: Search, mayMove: boolean): void {
  const bare = unprotectedLinks(slice);
  if (bare.length === 0 || wrongState(slice, 'repair')) return;
  const wish = { request: slice.request, leave: [], anew: mayMove ? bare : [] };
  const replanned = replan(scheduler, slice, wish, unexplained(search));
  if (!('outcome' in replanned) && unprotectedLinks({ ...slice, ...replanned }).length < bare.length)
    applyRepair(scheduler, slice, replanned, 'With a new backup.');
}

function applyRepair(scheduler: Draft['scheduler'], slice: Slice, change: Partial<Lease>, detail: string): Slice {
  const changed = scheduler.apply(slice, 'repair', change, { detail });
  // The new plan has been checked, so it can lack only what the old one lacked.
  if (slice.reasons.length > 0) reassess(scheduler, [slice.id]);
  return changed;
}
