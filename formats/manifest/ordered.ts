import { sortedSet } from '../../model/collections.ts';
import type { GraphBuilder, Statements } from '../../ontology/graph-builder.ts';
import type { GraphIndex } from '../../ontology/graph-index.ts';
import type { TermName } from '../../ontology/terms.ts';

/** Describes each item as `<base>/<position>`, with the `sv:position` that keeps a list's order in a graph. */
export function describeInOrder<Item>(
  graph: GraphBuilder,
  base: string,
  items: readonly Item[],
  statements: (item: Item, id: string) => Statements,
): string[] {
  return items.map((item, position) => {
    const id = `${base}/${position}`;
    return graph.describe(id, { ...statements(item, id), 'sv:position': position });
  });
}

/** By position, and by IRI where there is none. */
export function inOrder(graph: GraphIndex, ids: Iterable<string>, property: TermName = 'sv:position'): string[] {
  return sortedSet(ids)
    .map((id) => ({ id, position: graph.number(id, property) ?? 0 }))
    .sort((a, b) => a.position - b.position)
    .map(({ id }) => id);
}
