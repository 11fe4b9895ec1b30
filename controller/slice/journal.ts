import type { Claim, ControlPlane, StepRecord } from '../control-plane.ts';
import { batched } from '../waiting.ts';

const MAX_RECORDS_PER_ENTRY = 200;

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
      const states = [...new Set(changed)].map((key) => ({ key, record: this.records.get(key) }));
      for (let from = 0; from < states.length; from += MAX_RECORDS_PER_ENTRY) {
        const some = states.slice(from, from + MAX_RECORDS_PER_ENTRY);
        const put = some.flatMap(({ record }) => record ?? []);
        const remove = some.flatMap(({ key, record }) => (record ? [] : key));
        // Once one write has failed, so do all later ones: the ledger must never hold a later one without it.
        written = written.then(() => plane.record(claim, { put, remove }));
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
}
