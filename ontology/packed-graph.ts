import { DataFactory, type Quad_Object, type Quad_Predicate, type Quad_Subject, termFromId } from 'n3';
import type { Graph } from './description.ts';

/** A graph in a form that crosses between threads, and is unpacked far faster than any text is parsed. */
export interface PackedGraph {
  readonly terms: readonly string[];
  /** Each triple's subject, predicate and object, as places in `terms`. */
  readonly triples: Uint32Array;
}

export function packGraph(graph: Graph): PackedGraph {
  const places = new Map<string, number>();
  const triples = new Uint32Array(graph.length * 3);
  let end = 0;
  const add = (id: string): void => {
    const place = places.get(id) ?? places.size;
    if (place === places.size) places.set(id, place);
    triples[end++] = place;
  };
  for (const { subject, predicate, object } of graph) {
    add(subject.id);
    add(predicate.id);
    add(object.id);
  }
  return { terms: [...places.keys()], triples };
}

export function unpackGraph({ terms, triples }: PackedGraph): Graph {
  const nodes = terms.map((id) => termFromId(id));
  const at = <T>(index: number): T => nodes[triples[index] as number] as T;
  return Array.from({ length: triples.length / 3 }, (_, n) =>
    DataFactory.quad(at<Quad_Subject>(3 * n), at<Quad_Predicate>(3 * n + 1), at<Quad_Object>(3 * n + 2)),
  );
}
