import type { Graph } from '../ontology/description.ts';
import { iri, ORCA, PREFIXES } from '../ontology/terms.ts';
import { schemaOf } from './inference/schema.ts';

export type DocumentKind = 'manifest' | 'modify' | 'request' | 'advertisement';

const TYPE = iri('rdf:type');
const LISTS_ELEMENTS = new Set([iri('sv:node'), iri('sv:link'), iri('sv:volume')]);

/**
 * Manifests contain their request and requests mention domains, so the order matters. Any other use of NDL-OWL counts
 * as an advertisement, since it may continue a domain that another document defines.
 */
export function kindOf(graph: Graph): DocumentKind | undefined {
  const schema = schemaOf(graph);
  const types = new Set<string>();
  const properties = new Set<string>();
  for (const { predicate, object } of graph) {
    properties.add(predicate.id);
    if (predicate.id !== TYPE || object.termType !== 'NamedNode' || types.has(object.id)) continue;
    for (const { id } of schema.classesOf(object)) types.add(id);
  }
  if (types.has(iri('request:Manifest'))) return 'manifest';
  if (types.has(iri('modify:ModifyReservation'))) return 'modify';
  if (types.has(iri('request:Reservation')) || [...LISTS_ELEMENTS].some((id) => properties.has(id))) return 'request';
  const isOurs = (id: string): boolean => id.startsWith(ORCA) || id.startsWith(PREFIXES.sv);
  const definesTerms = schema !== schemaOf([]) || types.has(iri('owl:Class')) || types.has(iri('rdfs:Class'));
  return definesTerms || [...types, ...properties].some(isOurs) ? 'advertisement' : undefined;
}
