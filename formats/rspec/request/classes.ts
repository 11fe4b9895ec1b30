import type { GraphIndex } from '../../../ontology/graph-index.ts';
import { iri, type TermName } from '../../../ontology/terms.ts';
import { schemaOf } from '../../../reasoner/inference/schema.ts';

/** Whether a resource is of a class, or of one that the vocabulary puts below it. */
export function isA(id: string, type: TermName, graph: GraphIndex): boolean {
  return graph.objects(id, 'rdf:type').some(
    (stated) =>
      stated.termType === 'NamedNode' &&
      schemaOf([])
        .classesOf(stated)
        .some((above) => above.id === iri(type)),
  );
}
