import type { Slice } from '../../../leasing/slice.ts';
import type { Description } from '../../../ontology/description.ts';
import { writeNTriples } from '../../../ontology/write.ts';
import type { Change } from '../messages.ts';
import type { Snapshot } from '../snapshot.ts';

/** What one worker holds: a snapshot, but of its slices only those that one caller may see. */
export interface Holding {
  readonly snapshot?: Snapshot;
  readonly slices: ReadonlyMap<string, Slice>;
}

/** About how many characters one message carries, so that preparing it keeps nobody else waiting. */
const BATCH_SIZE = 500_000;

/** The least that turns one holding into another. Each change is prepared only when it is asked for. */
export function* changesBetween(held: Holding, wanted: Required<Holding>): Generator<Change> {
  const { advertised, claims } = wanted.snapshot;
  const before = held.snapshot;
  if (before?.advertised !== advertised) {
    const changed = differences(before?.advertised.documents ?? new Map<string, Description>(), advertised.documents);
    for (const documents of batches(written(changed), (triples) => triples.length))
      yield { kind: 'documents', documents };
    yield { kind: 'domains', domains: advertised.domains, sources: advertised.sources };
  }
  if (before !== wanted.snapshot) yield { kind: 'claims', claims };
  const changed = differences(held.slices, wanted.slices);
  for (const slices of batches(changed, ({ document }) => document.length)) yield { kind: 'slices', slices };
}

type Entry<T> = readonly [key: string, value: T | undefined];

function* differences<T>(before: ReadonlyMap<string, T>, after: ReadonlyMap<string, T>): Generator<Entry<T>> {
  if (before === after) return;
  for (const key of before.keys()) if (!after.has(key)) yield [key, undefined];
  for (const [key, value] of after) if (before.get(key) !== value) yield [key, value];
}

function* written(documents: Iterable<Entry<Description>>): Generator<Entry<string>> {
  for (const [name, description] of documents) yield [name, description && writeNTriples(description.graph)];
}

function* batches<T>(entries: Iterable<Entry<T>>, sizeOf: (value: T) => number): Generator<Entry<T>[]> {
  let batch: Entry<T>[] = [];
  let size = 0;
  for (const entry of entries) {
    batch.push(entry);
    size += entry[1] === undefined ? 0 : sizeOf(entry[1]);
    if (size < BATCH_SIZE) continue;
    yield batch;
    [batch, size] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}
