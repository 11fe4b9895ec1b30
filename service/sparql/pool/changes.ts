import { isDeepStrictEqual } from 'node:util';
import type { Slice } from '../../../leasing/slice.ts';
import { type PackedGraph, packGraph } from '../../../ontology/packed-graph.ts';
import type { View } from '../../../reasoner/advertisements/view.ts';
import { entryOf } from '../graphs/entry.ts';
import type { Change, Lack } from '../messages.ts';
import type { Snapshot } from '../snapshot.ts';

/** What one worker knows of: a snapshot, but of its slices only those that one caller may see. */
export interface Holding {
  readonly snapshot?: Snapshot;
  readonly slices: ReadonlyMap<string, Slice>;
}

/** About how much one message carries, so that preparing it keeps nobody else waiting. */
const TRIPLES_PER_BATCH = 10_000;
const CHARACTERS_PER_BATCH = 1_000_000;

/** The least that turns one holding into another. Each change is prepared only when it is asked for. */
export function* changesBetween(held: Holding, wanted: Required<Holding>): Generator<Change> {
  const { advertised, claims, failed, maintenance } = wanted.snapshot;
  const before = held.snapshot;
  if (before?.advertised !== advertised) {
    const changed = differences(before?.advertised.views ?? new Map<string, View>(), advertised.views);
    for (const batch of batches(changed, ([, view]) => (view?.graph.length ?? 0) / TRIPLES_PER_BATCH)) {
      yield { kind: 'documents', documents: batch.map(([name, view]) => [name, view && packed(view)]) };
    }
    const { views: _, ...meaning } = advertised;
    yield { kind: 'domains', ...meaning };
  }
  if (before !== wanted.snapshot) yield { kind: 'claims', claims, failed };
  if (!isDeepStrictEqual(before?.maintenance ?? [], maintenance)) yield { kind: 'maintenance', windows: maintenance };
  // An entry is small, but making it reads the slice's document.
  for (const batch of batches(differences(held.slices, wanted.slices), ([, slice]) => shareOf(slice) / 10)) {
    yield { kind: 'entries', entries: batch.map(([id, slice]) => [id, slice && entryOf(slice)]) };
  }
}

/** What gives a worker the triples that it lacks for a query. */
export function* changesFor(lack: Lack, { slices }: Holding): Generator<Change> {
  const unsent = lack.unsent.map((id) => slices.get(id) as Slice);
  for (const batch of batches(unsent, shareOf)) yield { kind: 'slices', slices: batch };
  yield { kind: 'load', ...lack };
}

const shareOf = (slice: Slice | undefined): number => (slice?.document.length ?? 0) / CHARACTERS_PER_BATCH;

const packed = ({ graph, continuations }: View): View<PackedGraph> => ({
  graph: packGraph(graph),
  continuations: continuations?.map(packGraph),
});

function* differences<T>(
  before: ReadonlyMap<string, T>,
  after: ReadonlyMap<string, T>,
): Generator<readonly [key: string, value: T | undefined]> {
  if (before === after) return;
  for (const key of before.keys()) if (!after.has(key)) yield [key, undefined];
  for (const [key, value] of after) if (before.get(key) !== value) yield [key, value];
}

/** `shareOf` says how much of a batch an item fills. */
function* batches<T>(items: Iterable<T>, shareOf: (item: T) => number): Generator<T[]> {
  let batch: T[] = [];
  let share = 0;
  for (const item of items) {
    batch.push(item);
    share += shareOf(item);
    if (share < 1) continue;
    yield batch;
    [batch, share] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}
