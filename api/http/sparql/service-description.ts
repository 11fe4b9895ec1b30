import { DataFactory } from 'n3';
import {
  CAPACITY_GRAPH,
  FEDERATION_GRAPH,
  ONTOLOGY_GRAPH,
  SLICES_GRAPH,
} from '../../../formats/federation-graphs/names.ts';
import type { Graph } from '../../../ontology/description.ts';
import { iri } from '../../../ontology/terms.ts';
import type { ResultFormat } from '../../../service/sparql/formats.ts';

const { namedNode, quad } = DataFactory;
const sd = (name: string): string => `http://www.w3.org/ns/sparql-service-description#${name}`;

const FORMAT_NAMES: Record<ResultFormat, string> = {
  json: 'SPARQL_Results_JSON',
  xml: 'SPARQL_Results_XML',
  csv: 'SPARQL_Results_CSV',
  tsv: 'SPARQL_Results_TSV',
  turtle: 'Turtle',
  ntriples: 'N-Triples',
  rdfxml: 'RDF_XML',
  jsonld: 'JSON-LD',
};

/** The SPARQL 1.1 Service Description. It names only the graphs that every caller has. */
export function serviceDescription(endpoint: string, federates: boolean): Graph {
  const [dataset, union] = [`${endpoint}#dataset`, `${endpoint}#union`];
  const graphs = [ONTOLOGY_GRAPH, FEDERATION_GRAPH, CAPACITY_GRAPH, SLICES_GRAPH];
  const statements: (readonly [string, string, ...string[]])[] = [
    [endpoint, iri('rdf:type'), sd('Service')],
    [endpoint, sd('endpoint'), endpoint],
    [endpoint, sd('supportedLanguage'), sd('SPARQL11Query')],
    [
      endpoint,
      sd('resultFormat'),
      ...Object.values(FORMAT_NAMES).map((name) => `http://www.w3.org/ns/formats/${name}`),
    ],
    [endpoint, sd('feature'), sd('UnionDefaultGraph'), ...(federates ? [sd('BasicFederatedQuery')] : [])],
    [endpoint, sd('defaultDataset'), dataset],
    [dataset, iri('rdf:type'), sd('Dataset')],
    [dataset, sd('defaultGraph'), union],
    [dataset, sd('namedGraph'), ...graphs],
    [union, iri('rdf:type'), sd('Graph')],
    ...graphs.flatMap((graph) => [
      [graph, iri('rdf:type'), sd('NamedGraph')] as const,
      [graph, sd('name'), graph] as const,
    ]),
  ];
  return statements.flatMap(([subject, predicate, ...objects]) =>
    objects.map((object) => quad(namedNode(subject), namedNode(predicate), namedNode(object))),
  );
}
