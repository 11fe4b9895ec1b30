import type { Reader } from '../ledger/reader.ts';
import { MINUTE, SECOND } from '../scheduler/policy.ts';
import { outlineOf, type Slice } from '../slice.ts';
import type { Journal } from './journal.ts';

const SLICES_AT_ONCE = 100;

/** Deletes finished slices now and then, if the policy limits how long they are kept. */
export class Retention {
  #timer?: NodeJS.Timeout;
  #hasOutlines = false;

  constructor(private readonly journal: Journal) {}

  /** Sweeps now, and again every so often. Its faults go to `onError`, so it need not be awaited. */
  async start(): Promise<void> {
    const { journal } = this;
    const { keepFinished } = journal.policy;
    if (keepFinished === undefined || journal.isClosing) return;
    await this.sweep().catch((error: unknown) => journal.isClosing || journal.options.onError?.(error));
    this.#timer = setTimeout(() => this.start(), Math.max(SECOND / 5, Math.min(keepFinished / 10, MINUTE))).unref();
  }

  /** Deletes the slices and NSI connections that have been finished for longer than they are kept. */
  async sweep(): Promise<void> {
    const { journal } = this;
    const { keepFinished } = journal.policy;
    if (keepFinished === undefined) return;
    if (!this.#hasOutlines) await outlineFinished(journal);
    this.#hasOutlines = true;
    // A finished slice is listed by its outline.
    for (const [kind, listing] of [
      ['slice', 'outline'],
      ['nsi-connection', 'nsi-connection'],
    ] as const) {
      const due = (reader: Reader) =>
        reader.keys(listing, { before: journal.now() - keepFinished, limit: SLICES_AT_ONCE });
      while (!journal.isClosing && (await due(journal.reader)).length > 0) {
        await journal.write((draft, ids: readonly string[]) => {
          for (const id of ids) draft.forget(kind, id);
        }, due);
      }
    }
  }

  stop(): void {
    clearTimeout(this.#timer);
  }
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
