import type { Quad } from 'n3';
import type { Graph } from '../../ontology/description.ts';
import { infer } from '../inference/infer.ts';
import { expandAdvertisement } from '../short-forms/advertisement.ts';
import { blankIdsOf, renamed } from '../short-forms/blank-names.ts';

/** What is published under one name, as stated. */
export interface View<G = Graph> {
  readonly graph: G;
  /** Present if it defines domains. */
  readonly continuations?: readonly G[];
}

const subjectsOf = (graph: Graph): Set<string> => new Set(graph.map(({ subject }) => subject.id));

/** A document and its continuations in the long form, read as if they were one document. */
export function longFormOf(head: Graph, continuations: readonly Graph[]): Graph {
  // Each document has blank nodes of its own.
  const apart = continuations.flatMap((graph, index) =>
    renamed(graph, new Map([...blankIdsOf(graph)].map((id) => [id, `${id}_in${index + 1}`]))),
  );
  if (apart.length === 0) return expandAdvertisement(head);
  // A continuation may describe what the head's short forms make. Expansion would take those names to be in use.
  const made = subjectsOf(expandAdvertisement(head));
  for (const id of subjectsOf(head)) made.delete(id);
  const together = head.concat(apart.filter(({ subject }) => !made.has(subject.id)));
  return expandAdvertisement(together).concat(expandAdvertisement(apart.filter(({ subject }) => made.has(subject.id))));
}

const keyOf = ({ subject, predicate, object }: Quad): string => `${subject.id} ${predicate.id} ${object.id}`;

/**
 * The graph that queries see under a document's name. What follows only from a document and its continuations together
 * goes into the graph of that document, so between them the graphs hold all that the domains were extracted from.
 */
export function entailedGraphOf({ graph, continuations }: View): Graph {
  if (!continuations) return infer(graph);
  const whole = infer(longFormOf(graph, continuations));
  if (continuations.length === 0) return whole;
  const own = new Set(infer(graph).map(keyOf));
  const others = new Set(continuations.flatMap(infer).map(keyOf));
  const hasTheirBlank = ({ subject, object }: Quad): boolean =>
    [subject, object].some(({ id }) => /^_:.*_in\d+$/.test(id));
  return whole.filter((quad) => own.has(keyOf(quad)) || !(others.has(keyOf(quad)) || hasTheirBlank(quad)));
}
