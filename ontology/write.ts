import { type Quad, Writer } from 'n3';
import type { Graph } from './description.ts';
import { PREFIXES } from './terms.ts';

export const RDF_MEDIA_TYPES = {
  turtle: 'text/turtle',
  rdfxml: 'application/rdf+xml',
  jsonld: 'application/ld+json',
  ntriples: 'application/n-triples',
} as const;

export type RdfFormat = keyof typeof RDF_MEDIA_TYPES;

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
  const bySubject = new Map<string, Quad[]>();
  for (const quad of graph) bySubject.get(quad.subject.id)?.push(quad) ?? bySubject.set(quad.subject.id, [quad]);
  let text = '';
  const output = { write: (chunk: string) => (text += chunk) };
  const writer = new Writer(output, { prefixes: prefixesUsedBy(graph), end: false });
  for (const quads of bySubject.values()) writer.addQuads(quads);
  writer.end();
  return text;
}

function prefixesUsedBy(graph: Graph): Record<string, string> {
  const namespaces = new Set<string>();
  for (const { predicate, object } of graph) {
    for (const { value } of [predicate, object.termType === 'Literal' ? object.datatype : object]) {
      namespaces.add(value.slice(0, value.indexOf('#') + 1));
    }
  }
  return Object.fromEntries(Object.entries(PREFIXES).filter(([, namespace]) => namespaces.has(namespace)));
}
