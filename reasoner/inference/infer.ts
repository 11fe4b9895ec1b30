import { DataFactory, type NamedNode, type Quad, type Quad_Object, type Quad_Predicate, type Quad_Subject } from 'n3';
import type { Graph } from '../../ontology/description.ts';
import { GraphIndex } from '../../ontology/graph-index.ts';
import { iri, term } from '../../ontology/terms.ts';
import { isDefinedTerm, vocabularyIndex } from '../../ontology/vocabulary.ts';
import { isAxiom, type Schema, schemaOf } from './schema.ts';
import { transitiveClosure } from './transitive.ts';

const TYPE = iri('rdf:type');
export const SIZES = ['compute:numCPUCores', 'compute:memoryCapacity', 'storage:storageCapacity'] as const;

export type Emit = (subject: Quad_Subject, predicate: Quad_Predicate, object: Quad_Object) => void;

/** The graph and all that the ontology and its own axioms entail: classes, properties, transitive steps and sizes. */
export function infer(graph: Graph): Graph {
  const quads = new Map<string, Quad>();
  entail(graph, (subject, predicate, object) => {
    quads.set(`${subject.id} ${predicate.id} ${object.id}`, DataFactory.quad(subject, predicate, object));
  });
  return [...quads.values()];
}

/** Emits every stated and entailed triple, some more than once. */
export function entail(graph: Graph, emit: Emit): void {
  const schema = schemaOf(graph);
  const ownClasses = new Map<string, NamedNode>();
  const { givesTypes } = schema;
  for (const quad of schema.transitive.size > 0 ? graph.concat(transitiveClosure(graph, schema)) : graph) {
    const { subject, predicate, object } = quad;
    if (givesTypes) emitTypes(quad, schema, emit);
    const entailed = schema.entailedBy(predicate);
    if (predicate.id === TYPE && object.termType === 'NamedNode') {
      for (const type of schema.classesOf(object)) emit(subject, predicate, type);
    } else if (entailed) {
      for (const property of entailed.forward) emit(subject, property, object);
      if (object.termType !== 'Literal') for (const property of entailed.backward) emit(object, property, subject);
    } else {
      emit(subject, predicate, object);
      if (isAxiom(quad) && subject.termType === 'NamedNode') ownClasses.set(subject.id, subject);
    }
  }
  if (ownClasses.size > 0) describeClasses(ownClasses.values(), new GraphIndex(graph), schema, emit);
}

function emitTypes({ subject, predicate, object }: Quad, schema: Schema, emit: Emit): void {
  for (const type of schema.typesBy(predicate, 'subject')) emit(subject, term('rdf:type'), type);
  if (object.termType === 'Literal') return;
  for (const type of schema.typesBy(predicate, 'object')) emit(object, term('rdf:type'), type);
}

/** Gives a document's own classes all their superclasses, and the size of the nearest one that has a size. */
function describeClasses(classes: Iterable<NamedNode>, graph: GraphIndex, schema: Schema, emit: Emit): void {
  for (const own of classes) {
    if (isDefinedTerm(own.id)) continue;
    const lineage = schema.classesOf(own);
    if (graph.objects(own.id, 'rdfs:subPropertyOf').length > 0) continue;
    for (const above of lineage.slice(1)) emit(own, term('rdfs:subClassOf'), above);
    for (const measure of SIZES) {
      const stated = lineage.map(({ id }) => [
        ...(isDefinedTerm(id) ? vocabularyIndex() : graph).objects(id, measure),
        // ORCA's way to state a size is a restriction.
        ...graph
          .resources(id, 'rdfs:subClassOf')
          .filter((restriction) => graph.resource(restriction, 'owl:onProperty') === iri(measure))
          .flatMap((restriction) => graph.objects(restriction, 'owl:hasValue')),
      ]);
      for (const value of stated.find((values) => values.length > 0) ?? []) emit(own, term(measure), value);
    }
  }
}
