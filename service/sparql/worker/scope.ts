import { type DefaultGraph, defaultGraph, type NamedNode, namedNode, type Store } from 'oxigraph';
import type { GraphChoice } from '../messages.ts';
import type { QuadStore } from './quad-store.ts';

/** The dataset of one query. */
export interface Scope {
  readonly store: Store;
  readonly defaultGraph: DefaultGraph | NamedNode;
  /** Absent means all of the store's. */
  readonly namedGraphs?: readonly NamedNode[];
}

/** A graph that the store lacks is left out, so one that is hidden is just like one that never was. */
export function withScope<T>(
  quads: QuadStore,
  choice: GraphChoice | undefined,
  use: (scope: Scope) => Promise<T>,
): Promise<T> {
  const { store } = quads;
  if (!choice) return use({ store, defaultGraph: defaultGraph() });
  const known = (names: readonly string[]): string[] => [...new Set(names)].filter((name) => quads.has(name));
  const namedGraphs = known(choice.namedGraphs).map((name) => namedNode(name));
  return quads.withMerged(known(choice.defaultGraphs), (merged) => use({ store, defaultGraph: merged, namedGraphs }));
}
