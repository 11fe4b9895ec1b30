import { Parser } from 'n3';
import type { Graph } from '../../ontology/description.ts';
import { writeNTriples } from '../../ontology/write.ts';

/** A graph, or the N-Triples in which it crosses to a worker thread and rests in the ledger. */
export type Triples = Graph | string;

export function graphOf(triples: Triples): Graph {
  // With no prefix, blank nodes keep their names, so a manifest is the same whichever thread writes it.
  return typeof triples === 'string'
    ? new Parser({ format: 'N-Triples', blankNodePrefix: '' }).parse(triples)
    : triples;
}

export function textOf(triples: Triples): string {
  return typeof triples === 'string' ? triples : writeNTriples(triples);
}

/** A task's input or result in the form that can cross between threads. */
export function portable<T>(value: T): T {
  const { triples } = value as { triples?: Triples };
  return triples === undefined ? value : { ...value, triples: textOf(triples) };
}
