import { DataFactory, Parser, type Quad } from 'n3';
import { groupBy, reachable } from '../../model/collections.ts';
import type { Domain } from '../../model/domain.ts';
import type { Graph } from '../../ontology/description.ts';
import { type PackedGraph, packGraph, unpackGraph } from '../../ontology/packed-graph.ts';
import { iri } from '../../ontology/terms.ts';
import { openStore } from '../sparql/engine.ts';
import { Loader } from '../sparql/loader.ts';
import { type Needs, unionOfNeeds } from '../sparql/needs.ts';
import { infer } from './infer.ts';
import { ownClassesIn, withClasses } from './own-terms.ts';
import { isAxiom, isOwnTerm, schemaOf } from './schema.ts';

/** An operator's CONSTRUCT query, whose results hold as if they had been advertised. */
export interface Derivation {
  readonly form: 'derivation';
  readonly file: string;
  readonly query: string;
  readonly needs: Needs;
  /** The IRIs that its pattern names, and the classes and properties that it states. */
  readonly reads: ReadonlySet<string>;
  readonly states: readonly string[];
  readonly classes: readonly string[];
  /** The axioms that it states between named terms. */
  readonly axioms: PackedGraph;
  /** Whether more facts can only add to its results, and it makes no new values. Only then may it feed itself. */
  readonly onlyAdds: boolean;
}

const TYPE = iri('rdf:type');

/**
 * The rules in the order in which they run. Those that feed one another form one step, and every step comes after all
 * that feed it. So a rule that asks what is *not* in a class runs only once that class is complete.
 */
export function stepsOf(rules: readonly Derivation[], background: Graph): { rules: Derivation[]; repeats: boolean }[] {
  const schema = schemaOf(background.concat(rules.flatMap(({ axioms }) => unpackGraph(axioms))));
  const implied = (id: string): string[] => {
    const { forward = [], backward = [] } = schema.entailedBy({ id }) ?? {};
    const classes = [...schema.typesBy({ id }, 'subject'), ...schema.typesBy({ id }, 'object')];
    return [
      id,
      ...[...schema.classesOf(DataFactory.namedNode(id)), ...forward, ...backward, ...classes].map((term) => term.id),
    ];
  };
  const stating = rules.map((rule) => ({ rule, terms: rule.states.flatMap(implied) }));
  const feeding = new Map(
    rules.map((rule) => [
      rule,
      stating.filter(({ terms }) => rule.needs === 'everything' || terms.some((id) => rule.reads.has(id))),
    ]),
  );
  const feeders = (rule: Derivation): Derivation[] => feeding.get(rule)?.map((feeder) => feeder.rule) ?? [];
  const upstream = new Map(rules.map((rule) => [rule, reachable(feeders(rule), feeders)]));
  // The rules of one step have the same rules upstream, themselves included, and a later step has more.
  const placesOf = (rule: Derivation): number[] =>
    rules.flatMap((other, place) => (other === rule || upstream.get(rule)?.has(other) ? place : []));
  return groupBy(rules, (rule) => placesOf(rule).join())
    .sort(([a], [b]) => placesOf(a).length - placesOf(b).length)
    .map((step) => ({ rules: step, repeats: upstream.get(step[0])?.has(step[0]) === true }));
}

/** All that the rules derive from some named graphs, with what follows from it. It uses only users' own terms. */
export function derive(
  rules: readonly Derivation[],
  graphs: readonly (readonly [string, PackedGraph])[],
  name: string,
): Graph {
  const needs = unionOfNeeds(rules.map((rule) => rule.needs));
  const store = openStore(0);
  try {
    const loader = new Loader(store);
    for (const [name, graph] of graphs) loader.add(name, graph, needs);
    const background = backgroundOf(
      graphs.map(([, graph]) => graph),
      rules,
    );
    const derived = new Map<string, Quad>();
    const run = ({ query }: Derivation): Quad[] =>
      new Parser({ format: 'N-Triples' }).parse(loader.flush().query(query, { results_format: 'nt' }) as string);
    const grows = (step: readonly Derivation[]): boolean => {
      const known = derived.size;
      const added: Quad[] = [];
      const fresh = step.flatMap(run);
      // Nothing more follows from being in a class, until there is a new axiom.
      const hasNewAxiom = fresh.some(isAxiom);
      const earlier = [...derived.values()].filter(
        (quad) => hasNewAxiom || quad.predicate.id !== TYPE || isAxiom(quad),
      );
      for (const quad of infer([...background, ...earlier, ...fresh]).filter(isDerivable)) {
        const key = `${quad.subject.id} ${quad.predicate.id} ${quad.object.id}`;
        if (!derived.has(key)) added.push(quad);
        derived.set(key, quad);
      }
      loader.add(name, packGraph(added), 'everything');
      return derived.size > known;
    };
    grows([]);
    for (const step of stepsOf(rules, background)) {
      // A rule that may look at anything is in one step with those that read its results, even if it can run only once.
      const repeating = step.repeats ? step.rules.filter(({ onlyAdds }) => onlyAdds) : [];
      for (let due = step.rules; due.length > 0 && grows(due); ) due = repeating;
    }
    return [...derived.values()];
  } finally {
    store.free();
  }
}

/** The first term of a graph that the rules state. Whoever could use one could steer what other people's slices are given. */
export function ruledTermIn(graph: Graph, rules: readonly Derivation[]): string | undefined {
  const ruled = new Set(rules.flatMap(({ states, axioms }) => [...states, ...axioms.terms]).filter(isOwnTerm));
  if (ruled.size === 0) return undefined;
  return graph
    .flatMap(({ subject, predicate, object }) => [subject.id, predicate.id, object.id])
    .find((id) => ruled.has(id));
}

/** The domains, in the classes that were derived. The first also lists the `known` classes, so that an empty one has a name. */
export function classified(domains: readonly Domain[], derived: Graph, known: readonly string[]): Domain[] {
  const classesOf = ownClassesIn(derived);
  const empty = Object.fromEntries(known.map((id) => [id, []]));
  return domains.map((domain, index) =>
    withClasses(index === 0 ? { ...domain, classes: { ...empty, ...domain.classes } } : domain, classesOf),
  );
}

/** The embedder does not read our own terms from here, so SPARQL must not see them either. */
function isDerivable(quad: Quad): boolean {
  const { subject, predicate, object } = quad;
  if (subject.termType === 'BlankNode' || object.termType === 'BlankNode') return false;
  return isOwnTerm((isAxiom(quad) ? subject : predicate.id === TYPE ? object : predicate).id);
}

const ownStatements = new WeakMap<PackedGraph, Graph>();

/**
 * What a derived triple can combine with: the axioms of users' own terms, the steps of their transitive properties, and
 * the uses of terms that a rule states an axiom of.
 */
function backgroundOf(graphs: readonly PackedGraph[], rules: readonly Derivation[]): Graph {
  const stated = graphs.flatMap((graph) => {
    if (!ownStatements.has(graph)) ownStatements.set(graph, unpackGraph(graph).filter(isDerivable));
    return ownStatements.get(graph) ?? [];
  });
  const { transitive } = schemaOf(stated);
  const combining = new Set([...transitive, ...rules.flatMap(({ axioms }) => axioms.terms).filter(isOwnTerm)]);
  return stated.filter(
    (quad) => isAxiom(quad) || combining.has((quad.predicate.id === TYPE ? quad.object : quad.predicate).id),
  );
}
