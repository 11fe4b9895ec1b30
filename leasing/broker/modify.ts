import type { Reason } from '../../model/reason.ts';
import type { Request } from '../../model/request.ts';
import { type Denial, isDenial } from '../denial.ts';
import { replan } from '../scheduler/amend.ts';
import { quickThenLong } from '../searcher.ts';
import type { Slice } from '../slice.ts';
import { reassess } from './affected.ts';
import { changeSlice, findSlice, finished, staleSlice, wrongState } from './change-slice.ts';
import { type Idempotency, recall, remember } from './idempotency.ts';
import type { Journal } from './journal.ts';

/** The whole request as it is to be. Its term is ignored: that is for renewal to change. */
export interface Modification {
  readonly request: Request;
  readonly document: string;
  readonly warnings?: readonly Reason[];
  /** The slice's document from which this one was made. */
  readonly basedOn: string;
  readonly idempotency?: Idempotency;
}

export function modify(journal: Journal, id: string, modification: Modification): Promise<Slice | Denial> {
  const { document, warnings = [], basedOn, idempotency } = modification;
  return change(journal, id, idempotency, 'modify', (slice) => {
    if (slice.document !== basedOn) return staleSlice(slice);
    return { ...slice, document, warnings, request: { ...modification.request, term: slice.request.term } };
  });
}

/** Plans again whatever has failed, and leaves the rest where it is. */
export function repair(journal: Journal, id: string, failedNodes?: readonly string[]): Promise<Slice | Denial> {
  return change(journal, id, undefined, 'repair', (slice) => slice, failedNodes);
}

function change(
  journal: Journal,
  id: string,
  idempotency: Idempotency | undefined,
  event: 'modify' | 'repair',
  edit: (slice: Slice) => Slice | Denial,
  failedNodes: readonly string[] = [],
): Promise<Slice | Denial> {
  return quickThenLong(journal.options.searcher, (search) =>
    changeSlice(
      journal,
      id,
      (draft, slice, earlier: Slice | Denial | undefined) => {
        if (earlier) return isDenial(earlier) ? earlier : draft.latest(earlier);
        const edited = wrongState(slice, event) ?? edit(slice);
        if (isDenial(edited)) return edited;
        const { scheduler } = draft;
        const wish = { request: edited.request, failed: new Set([...scheduler.world.failed, ...failedNodes]) };
        const replanned = replan(scheduler, slice, wish, search);
        if ('outcome' in replanned) return replanned;
        if (idempotency) remember(draft, slice, idempotency);
        const changed = scheduler.apply(edited, event, replanned);
        reassess(scheduler, [id]);
        return finished(draft, changed);
      },
      async (reader) => {
        const slice = idempotency && (await findSlice(journal, reader, id));
        return slice && recall(journal, reader, slice.owner, idempotency);
      },
    ),
  );
}
