import { type Quad, Writer } from 'n3';
import { groupBy } from '../model/collections.ts';
import type { Graph } from './description.ts';
import { PREFIXES } from './terms.ts';

export type RdfFormat = 'turtle' | 'rdfxml' | 'jsonld' | 'ntriples';

export async function writeRdf(graph: Graph, format: RdfFormat): Promise<string> {
  switch (format) {
    case 'turtle':
      return writeTurtle(graph);
    case 'rdfxml':
      return (await import('./rdf-xml/write.ts')).writeRdfXml(graph, prefixesUsedBy(graph));
    case 'ntriples':
      return writeNTriples(graph);
    case 'jsonld':
      return (await import('./json-ld/write.ts')).writeJsonLd(graph);
  }
}

export function writeNTriples(graph: Graph): string {
  return new Writer({ format: 'N-Triples' }).quadsToString(graph as Quad[]);
}

export function writeTurtle(graph: Graph): string {
  let text = '';
  const output = { write: (chunk: string) => (text += chunk) };
  const writer = new Writer(output, { prefixes: prefixesUsedBy(graph), end: false });
  for (const quads of groupBy(graph, ({ subject }) => subject.id)) writer.addQuads(quads);
  writer.end();
  return text;
}

function prefixesUsedBy(graph: Graph): Record<string, string> {
  const iris = new Set<string>();
  for (const { predicate, object } of graph)
    iris.add(predicate.value).add((object.termType === 'Literal' ? object.datatype : object).value);
  const namespaces = new Set([...iris].map((value) => value.slice(0, value.indexOf('#') + 1)));
  return Object.fromEntries(Object.entries(PREFIXES).filter(([, namespace]) => namespaces.has(namespace)));
}
