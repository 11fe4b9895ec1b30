import { type DefaultGraph, defaultGraph, type NamedNode, namedNode, type Store, type Term } from 'oxigraph';
import type { GraphChoice } from '../messages.ts';
import type { Outline } from '../text/outline.ts';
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

/** The graphs of a query's FROM clauses. Any store can resolve their prefixes and relative IRIs. */
export function graphsNamedBy({ from, preamble, prologue }: Outline, store: Store): GraphChoice | undefined {
  if (from.length === 0) return undefined;
  const resolve = (named: boolean): string[] => {
    const written = from.filter((clause) => clause.named === named).map(({ graph }) => graph);
    const rows = store.query(`${preamble}${prologue} SELECT * { VALUES ?graph { ${written.join(' ')} } }`);
    return (rows as Map<string, Term>[]).map((row) => row.get('graph')?.value ?? '');
  };
  return { defaultGraphs: resolve(false), namedGraphs: resolve(true) };
}
