import type * as Sparql from '@traqula/rules-sparql-1-2';
import { type NamedNode, namedNode, type Store } from 'oxigraph';
import { writeQuery } from '../../../reasoner/sparql/parse.ts';
import { QUERY_BASE } from '../../../reasoner/sparql/prefixes.ts';
import { repaired } from '../../../reasoner/sparql/repair.ts';
import { group, select, variable } from '../../../reasoner/sparql/tree.ts';
import type { GraphChoice } from '../messages.ts';
import { isRepeatable } from './context.ts';
import type { QuadStore } from './quad-store.ts';
import { type Solution, solutionsIn } from './solutions.ts';

/** The text for each tree whose repair does not depend on the dataset. A query that is asked again is written once. */
const texts = new WeakMap<Sparql.Query, string>();

/** The dataset of one query. */
export class Scope {
  /** `namedGraphs` that is absent means all of the store's. */
  constructor(
    private readonly store: Store,
    private readonly merged?: NamedNode,
    private readonly namedGraphs?: readonly string[],
  ) {}

  run(query: Sparql.Query, format: string): string {
    let graphs: string[] | undefined;
    const listGraphs = (): string[] => {
      graphs ??= solutionsIn(this.#query('SELECT ?g { GRAPH ?g {} }', 'json')).flatMap(({ g }) => g?.value ?? []);
      return graphs;
    };
    const text = texts.get(query) ?? writeQuery(repaired(query, listGraphs));
    if (!graphs) texts.set(query, text);
    return this.#query(text, format);
  }

  /** The distinct values that some variables have in the patterns `before` a part of `query`. */
  valuesBefore(query: Sparql.Query, before: readonly Sparql.Pattern[], names: readonly string[]): Solution[] {
    const asked = select(names.map(variable), group(...before.filter(isRepeatable)));
    return solutionsIn(this.run({ ...asked, context: query.context, distinct: true }, 'json'));
  }

  #query(text: string, format: string): string {
    return this.store.query(text, {
      base_iri: QUERY_BASE,
      results_format: format,
      default_graph: this.merged,
      named_graphs: this.namedGraphs?.map((name) => namedNode(name)),
    }) as string;
  }
}

/** A graph that the store lacks is left out, so one that is hidden is just like one that never was. */
export function withScope<T>(
  quads: QuadStore,
  choice: GraphChoice | undefined,
  use: (scope: Scope) => Promise<T>,
): Promise<T> {
  if (!choice) return use(new Scope(quads.store));
  const known = (names: readonly string[]): string[] => [...new Set(names)].filter((name) => quads.has(name));
  return quads.withMerged(known(choice.defaultGraphs), (merged) =>
    use(new Scope(quads.store, merged, known(choice.namedGraphs))),
  );
}
