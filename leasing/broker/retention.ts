import type { Reader } from '../ledger/reader.ts';
import { MINUTE, SECOND } from '../scheduler/policy.ts';
import { outlineOf, type Slice, type SliceOutline } from '../slice.ts';
import type { Journal } from './journal.ts';

const SLICES_AT_ONCE = 100;
const NSI_NAME = 'nsi:';

/** Deletes finished slices now and then, if the policy limits how long they are kept. */
export class Retention {
  #timer?: NodeJS.Timeout;
  #hasOutlines = false;

  constructor(private readonly journal: Journal) {}

  /** Its faults go to `onError`, so it need not be awaited. */
  async start(): Promise<void> {
    const { journal } = this;
    const { keepFinished } = journal.policy;
    if (keepFinished === undefined || journal.isClosing) return;
    try {
      if (!this.#hasOutlines) await outlineFinished(journal);
      this.#hasOutlines = true;
      await forgetFinished(journal, keepFinished);
    } catch (error) {
      if (!journal.isClosing) journal.options.onError?.(error);
    }
    this.#timer = setTimeout(() => this.start(), Math.max(SECOND / 5, Math.min(keepFinished / 10, MINUTE))).unref();
  }

  stop(): void {
    clearTimeout(this.#timer);
  }
}

/** Deletes the slices that have been over, and torn down, for longer than `keepFinished`. */
async function forgetFinished(journal: Journal, keepFinished: number): Promise<void> {
  const due = (reader: Reader) =>
    reader.list('outline', { before: journal.now() - keepFinished, limit: SLICES_AT_ONCE });
  while (!journal.isClosing && (await due(journal.reader)).length > 0) {
    await journal.write(
      (draft, [outlines, connections]: readonly [SliceOutline[], string[]]) => {
        for (const { id } of outlines) draft.forget(id);
        draft.forgotten.push(...connections);
      },
      async (reader) => {
        const outlines = await due(reader);
        return [outlines, await connectionsEndingWith(reader, outlines)] as const;
      },
    );
  }
}

/** An NSI connection lives as long as its slice, unless it has been given another since, or has asked for one. */
async function connectionsEndingWith(reader: Reader, slices: readonly SliceOutline[]): Promise<string[]> {
  const ids: string[] = [];
  for (const { id, name } of slices) {
    const connection = name?.startsWith(NSI_NAME) && (await reader.get('nsi-connection', name.slice(NSI_NAME.length)));
    if (connection && (connection.slice ?? id) === id && connection.pending.length === 0) ids.push(connection.id);
  }
  return ids;
}

/** Gives an outline to each finished slice that an earlier release stored without one. */
async function outlineFinished(journal: Journal): Promise<void> {
  for (const id of await journal.reader.slicesWithoutOutline()) {
    if (journal.isClosing) return;
    await journal.write(
      (draft, [slice, at]: readonly [Slice | undefined, number | undefined]) =>
        slice && draft.setOutline(outlineOf(slice), at ?? slice.createdAt),
      async (reader) => [await reader.get('slice', id), (await reader.history(id)).at(-1)?.at] as const,
    );
  }
}
