import { iri } from '../../ontology/terms.ts';
import type { Fields } from './fields.ts';

export type Cells = ReadonlyMap<string, Fields<'first' | 'rest'>>;

/** The items of an RDF list. Undefined for one that forks, loops or breaks off. */
export function itemsOf(list: string, cells: Cells): string[] | undefined {
  const items: string[] = [];
  for (let cell = list; cell !== iri('rdf:nil'); ) {
    const { first, rest } = cells.get(cell) ?? {};
    if (first?.length !== 1 || rest?.length !== 1 || items.length === cells.size) return undefined;
    items.push(first[0] as string);
    cell = rest[0] as string;
  }
  return items;
}
