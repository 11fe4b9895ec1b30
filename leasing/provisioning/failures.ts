import { digest } from '../../model/digest.ts';
import type { Reason } from '../../model/reason.ts';
import { inBatches } from '../broker/batches.ts';
import type { Journal } from '../broker/journal.ts';
import { protectAgain, repaired, unprotectedLinks } from '../broker/modify.ts';
import { type Denial, isDenial } from '../denial.ts';
import type { Reader } from '../ledger/reader.ts';
import type { Failure, Intent, NodeFailure } from '../records.ts';
import { elementsUsedBy } from '../scheduler/outages.ts';
import { unexplained } from '../searcher.ts';
import type { Slice } from '../slice.ts';
import { readIntent, withNodesAnew } from './intent.ts';

export interface Repairs {
  readonly repaired: readonly string[];
  /** These stay as they are. */
  readonly unrepaired: readonly { readonly slice: string; readonly reasons: readonly Reason[] }[];
}

/** The failed domains and ports that a slice is booked on. */
export function failuresIn({ view }: Journal, { run, plan }: Slice): string[] {
  const { failure } = view.settings;
  return run ? [...failure.keys()].filter((element) => elementsUsedBy(plan).has(element)) : [];
}

/** Keeps a domain or port out of all plans, and moves the slices that use it. */
export async function failShared(journal: Journal, element: string, message: string): Promise<Repairs> {
  await journal.write((draft) => {
    const since = draft.view.settings.failure.get(element)?.since ?? draft.scheduler.now;
    draft.set('failure', element, { element, message, since });
  });
  const users = journal.view.schedule.oldestFirst().filter((slice) => failuresIn(journal, slice).includes(element));
  const repairs = await repairAll(journal, users, () => [element]);
  const stuck = repairs.unrepaired.map(({ slice }) => ({ id: slice }));
  // The message stays with operators, since it may be what a handler said about another owner's slice.
  await tell(journal, stuck, `${element} has failed, and the slice has no way round it.`);
  return repairs;
}

/** Places the node again, and has it made anew even if that is where it was. */
export async function failNode(journal: Journal, slice: Slice, element: string, message: string): Promise<Repairs> {
  const { id } = slice;
  await journal.write(
    (draft, [intent, earlier]: readonly [Intent, NodeFailure | undefined]) => {
      const { since = draft.scheduler.now, times = 0 } = earlier ?? {};
      draft.set('failed-node', keyOf(id, element), { element, message, since, slice: id, times: times + 1 }, id);
      draft.set('intent', id, withNodesAnew(intent, [element]));
    },
    async (reader) => [await readIntent(reader, id), await readNodeFailure(reader, id, element)] as const,
  );
  const repairs = await repairAll(journal, [slice], () => [element]);
  // A repair wakes the controller. Without one, it still has to make the node anew.
  if (repairs.repaired.length === 0)
    await journal.write((draft) => draft.emit(slice, 'operate', `Replace ${element}.`));
  return repairs;
}

/** Nothing moves back. But slices that had no way round other failures may have one now, and links a backup again. */
export async function clearFailure(journal: Journal, element: string, slice?: string): Promise<Repairs | undefined> {
  const [kind, key] =
    slice === undefined ? ['failure' as const, element] : ['failed-node' as const, keyOf(slice, element)];
  const mark = await journal.write(
    (draft, mark: Failure | undefined) => {
      if (mark) draft.set(kind, key, undefined);
      return mark;
    },
    (reader) => reader.get(kind, key),
  );
  if (!mark) return undefined;
  await journal.review();
  const users = journal.view.schedule.oldestFirst().filter(({ run, plan }) => run && elementsUsedBy(plan).has(element));
  await tell(journal, users, `${element} works again.`);
  return mend(journal, { explain: true });
}

/** Tries again to repair the slices that are down, and to give a backup to the links that have had to do without. */
export async function mend(
  journal: Journal,
  { slices = journal.view.schedule.oldestFirst(), explain = false } = {},
): Promise<Repairs> {
  const impaired = slices.filter((slice) => failuresIn(journal, slice).length > 0);
  const repairs = await repairAll(journal, impaired, (slice) => failuresIn(journal, slice), explain);
  const unprotected = slices.filter((slice) => unprotectedLinks(slice).length > 0);
  await inBatches(journal, unprotected, (draft, slice, search) => protectAgain(draft, slice, search, false));
  return repairs;
}

/** Leaves out the nodes of slices that are over. */
export async function listFailures(journal: Journal): Promise<(Failure | NodeFailure)[]> {
  await journal.sync();
  const { settings, schedule } = journal.view;
  const nodes = await journal.reader.list('failed-node', {});
  return [...settings.failure.values(), ...nodes.filter(({ slice }) => schedule.get(slice))];
}

export function readNodeFailure(reader: Reader, slice: string, node: string): Promise<NodeFailure | undefined> {
  return reader.get('failed-node', keyOf(slice, node));
}

const keyOf = (slice: string, node: string): string => digest([slice, node], 32);

async function tell(journal: Journal, slices: readonly Pick<Slice, 'id'>[], news: string): Promise<void> {
  await inBatches(journal, slices, (draft, slice) => draft.emit(slice, 'affect', news));
}

/** A slice is repaired if it gets off at least one of its `culprits`. It gets off all of them if it can. */
async function repairAll(
  journal: Journal,
  slices: readonly Slice[],
  culprits: (slice: Slice) => readonly string[],
  explain = true,
): Promise<Repairs> {
  const results = await inBatches(journal, slices, (draft, slice, search) => {
    let result: Slice | Denial = slice;
    for (const culprit of culprits(slice)) {
      result = repaired(draft, slice, explain ? search : unexplained(search), [culprit]);
      if (!isDenial(result)) break;
    }
    return result;
  });
  return {
    repaired: [...results].flatMap(([slice, result]) => (isDenial(result) ? [] : slice)),
    unrepaired: [...results].flatMap(([slice, result]) => (isDenial(result) ? { slice, reasons: result.reasons } : [])),
  };
}
