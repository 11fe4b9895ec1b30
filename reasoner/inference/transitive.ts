import { DataFactory, type Quad, type Quad_Object, type Quad_Subject } from 'n3';
import { addTo, reachable } from '../../model/collections.ts';
import type { Graph } from '../../ontology/description.ts';
import { UnreadableError } from '../../ontology/unreadable.ts';
import type { Schema } from './schema.ts';

/** A chain of n things implies n²/2 triples, so a small file could ask for any amount. */
const MOST_IMPLIED = 1_000_000;

/** The triples that follow from a graph because a property is transitive. */
export function transitiveClosure(graph: Graph, schema: Schema): Quad[] {
  const implied: Quad[] = [];
  // One property's closure may add to another's, through a superproperty or an inverse.
  for (let before = -1; before < implied.length && schema.transitive.size > 0; ) {
    before = implied.length;
    for (const property of schema.transitive)
      close(property, stepsOf(property, graph.concat(implied), schema), implied);
  }
  return implied;
}

type Steps = Map<string, (readonly [from: Quad_Subject, to: Quad_Object])[]>;

function stepsOf(property: string, graph: Graph, schema: Schema): Steps {
  const steps: Steps = new Map();
  for (const { subject, predicate, object } of graph) {
    const { forward = [predicate], backward = [] } = schema.entailedBy(predicate) ?? {};
    if (forward.some(({ id }) => id === property)) addTo(steps, subject.id, [subject, object]);
    if (object.termType === 'Literal') continue;
    if (backward.some(({ id }) => id === property)) addTo(steps, object.id, [object, subject]);
  }
  return steps;
}

function close(property: string, steps: Steps, implied: Quad[]): void {
  const predicate = DataFactory.namedNode(property);
  const nodes = new Map([...steps.values()].flat().map(([, to]) => [to.id, to]));
  const next = new Map([...steps].map(([id, own]) => [id, new Set(own.map(([, to]) => to.id))]));
  for (const [id, [[from] = []]] of steps) {
    const direct = next.get(id) as Set<string>;
    for (const to of reachable(direct, (at) => next.get(at) ?? [])) {
      if (!direct.has(to))
        implied.push(DataFactory.quad(from as Quad_Subject, predicate, nodes.get(to) as Quad_Object));
    }
    if (implied.length <= MOST_IMPLIED) continue;
    throw new UnreadableError(
      property,
      `being transitive, it implies over ${MOST_IMPLIED} triples`,
      undefined,
      'too-large',
    );
  }
}
