import type { Claim, ControlPlane, Entry, StepRecord } from '../../model/control-plane.ts';
import { batched } from '../waiting.ts';

/** Well within what the service takes in one call. */
const ENTRY_CHARACTERS = 2 ** 22;

/**
 * A slice's step records, written through to the ledger in order. The record that a step is done and the records
 * that its successors begin travel together, so a workflow pays one round trip for each level.
 */
export class Journal {
  readonly records: Map<string, StepRecord>;
  readonly #send: (key: string) => Promise<void>;
  #last: Promise<void> = Promise.resolve();

  constructor(plane: ControlPlane, claim: Claim, records: readonly StepRecord[]) {
    this.records = new Map(records.map((record) => [record.task.key, record]));
    let written = Promise.resolve();
    this.#send = batched((changed: string[]) => {
      for (const entry of this.#entriesFor(new Set(changed))) {
        // Once one write has failed, so do all later ones: the ledger must never hold a later one without it.
        written = written.then(() => plane.record(claim, entry));
      }
      return written;
    });
  }

  /** Takes effect here at once. Whoever is about to act on it awaits `durable`. */
  set(key: string, record: StepRecord | undefined): void {
    if (record) this.records.set(key, record);
    else this.records.delete(key);
    this.#last = this.#send(key);
    this.#last.catch(() => {});
  }

  durable(): Promise<void> {
    return this.#last;
  }

  #entriesFor(keys: ReadonlySet<string>): Entry[] {
    const entries: { put: StepRecord[]; remove: string[] }[] = [];
    let size = Infinity;
    for (const key of keys) {
      if (size > ENTRY_CHARACTERS) {
        entries.push({ put: [], remove: [] });
        size = 0;
      }
      const record = this.records.get(key);
      if (record) entries.at(-1)?.put.push(record);
      else entries.at(-1)?.remove.push(key);
      size += JSON.stringify(record ?? key).length;
    }
    return entries;
  }
}
