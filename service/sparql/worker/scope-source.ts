import { Readable } from 'node:stream';
import type * as RDF from '@rdfjs/types';
import { DataFactory, type Quad } from 'n3';
import type * as Oxigraph from 'oxigraph';
import type { Scope } from './scope.ts';

type Pattern = (RDF.Term | null | undefined)[];

/** A query's dataset as an RDF/JS source, for Comunica to read. Once `finished`, the store may be another caller's. */
export function scopeSource(
  { store, defaultGraph, namedGraphs }: Scope,
  finished: AbortSignal,
): RDF.Source & { countQuads(): number } {
  const named = namedGraphs && new Set(namedGraphs.map(({ value }) => value));
  const isNamed = ({ termType, value }: RDF.Term): boolean => termType === 'NamedNode' && (named?.has(value) ?? true);

  function find([subject, predicate, object, graph]: Pattern): Quad[] {
    if (finished.aborted) return [];
    if (subject?.termType === 'Literal' || (predicate && predicate.termType !== 'NamedNode')) return [];
    const inGraph = (name: RDF.Term | undefined): Quad[] =>
      store.match(...([subject, predicate, object, name] as Oxigraph.Term[])).map(copied);
    if (graph && graph.termType !== 'DefaultGraph') return isNamed(graph) ? inGraph(graph) : [];
    const inDefault = inGraph(defaultGraph).map((quad) => DataFactory.quad(quad.subject, quad.predicate, quad.object));
    return graph ? inDefault : inDefault.concat(inGraph(undefined).filter((quad) => isNamed(quad.graph)));
  }

  return {
    match: (...pattern: Pattern) => Readable.from(find(pattern)),
    countQuads: (...pattern: Pattern) => find(pattern).length,
  };
}

/** Oxigraph's terms are handles on WebAssembly memory, which are slow to read and must be freed. */
function copied(handle: Oxigraph.Quad): Quad {
  const quad = DataFactory.fromQuad(handle as unknown as Quad) as Quad;
  (handle as Oxigraph.Quad & { free(): void }).free();
  return quad;
}
