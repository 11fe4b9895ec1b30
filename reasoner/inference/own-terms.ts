import { DataFactory, type Quad, termFromId } from 'n3';
import { addTo, sortedSet } from '../../model/collections.ts';
import type { Domain } from '../../model/domain.ts';
import { localName } from '../../model/names.ts';
import type { Graph } from '../../ontology/description.ts';
import { iri, irisOf, PREFIXES } from '../../ontology/terms.ts';
import { isDefinedTerm } from '../../ontology/vocabulary.ts';
import { renamed } from '../short-forms/blank-names.ts';
import { entail, SIZES } from './infer.ts';
import { isAxiom, isOwnTerm } from './schema.ts';

const TYPE = iri('rdf:type');
const SUBCLASS = iri('rdfs:subClassOf');
const MEASURES = irisOf(...SIZES);
const DESCRIBES_CLASS = new Set([SUBCLASS, ...MEASURES]);

const isAboutTerm = ({ predicate, object }: Quad): boolean =>
  predicate.id === TYPE ? object.id.startsWith(PREFIXES.owl) : predicate.id.startsWith(PREFIXES.rdfs);

/** The classes of users' own that each thing is in, whether that is stated or follows. */
export function ownClassesIn(graph: Graph): Map<string, string[]> {
  const classes = new Map<string, string[]>();
  if (!graph.some((quad) => isAxiom(quad) || (quad.predicate.id === TYPE && isOwnTerm(quad.object.id)))) return classes;
  entail(graph, (subject, predicate, object) => {
    const isOwn = predicate.id === TYPE && object.termType === 'NamedNode' && isOwnTerm(object.id);
    if (isOwn) addTo(classes, subject.id, object.id);
  });
  return classes;
}

const EQUIVALENT_CLASS = iri('owl:equivalentClass');
const UNFOLLOWED = irisOf(
  'owl:unionOf',
  'owl:intersectionOf',
  'owl:complementOf',
  'owl:oneOf',
  'owl:propertyChainAxiom',
);

/** Whether a statement defines its subject by an OWL expression, which inference does not follow. */
export const isUnfollowed = ({ predicate, object }: Quad): boolean =>
  UNFOLLOWED.has(predicate.id) || (predicate.id === EQUIVALENT_CLASS && object.termType === 'BlankNode');

const KINDS_OF_CLASS = irisOf('owl:Class', 'rdfs:Class');
const BETWEEN_CLASSES = irisOf('rdfs:subClassOf', 'owl:equivalentClass');
const LEADS_TO_CLASS = irisOf('rdfs:domain', 'rdfs:range');

/**
 * The classes of users' own that a graph declares or uses. No advertised thing need be in them. One that an OWL
 * expression defines is left out: it would count as empty, so a request that avoids it would avoid nothing.
 */
export function declaredClassesIn(graph: Graph): string[] {
  const classesIn = ({ subject, predicate, object }: Quad): Quad['object'][] => {
    if (BETWEEN_CLASSES.has(predicate.id)) return [subject, object];
    if (LEADS_TO_CLASS.has(predicate.id)) return [object];
    if (predicate.id !== TYPE) return [];
    return [KINDS_OF_CLASS.has(object.id) ? subject : object];
  };
  const named = graph.flatMap(classesIn).flatMap(({ termType, id }) => (termType === 'NamedNode' ? id : []));
  const unfilled = new Set(graph.filter(isUnfollowed).map(({ subject }) => subject.id));
  return [...new Set(named)].filter((id) => isOwnTerm(id) && !unfilled.has(id));
}

/** The domain, with itself and its switches, ports, pools and hosts entered in their classes. The same object if none has one. */
export function withClasses(domain: Domain, classesOf: ReadonlyMap<string, readonly string[]>): Domain {
  if (classesOf.size === 0) return domain;
  const hosts = domain.pools.flatMap((pool) => pool.hosts ?? []);
  const members = new Map<string, string[]>();
  for (const { id } of [domain, ...(domain.switches ?? []), ...domain.ports, ...domain.pools, ...hosts]) {
    for (const type of classesOf.get(id) ?? []) addTo(members, type, id);
  }
  if (members.size === 0) return domain;
  const classes = { ...domain.classes };
  for (const [type, ids] of members) classes[type] = sortedSet(ids.concat(classes[type] ?? []));
  return { ...domain, classes };
}

/** For each of a provider's own sizes, and own classes below one of ours: its superclasses and size, as term ids. */
export type ProviderClasses = Readonly<Record<string, readonly (readonly [property: string, value: string])[]>>;

export function providerClassesIn(graph: Graph): ProviderClasses | undefined {
  const own = new Set(graph.filter(isAxiom).map(({ subject }) => subject.id));
  // A size may have no axiom. Unlike a pool or a host, it is then nothing but its measures.
  const sizes = new Set(graph.filter(({ predicate }) => MEASURES.has(predicate.id)).map(({ subject }) => subject.id));
  for (const quad of sizes.size > 0 ? graph : []) {
    if (!MEASURES.has(quad.predicate.id) && !isAboutTerm(quad)) sizes.delete(quad.subject.id);
  }
  for (const id of sizes) own.add(id);
  if (own.size === 0) return undefined;
  const facts = new Map<string, [string, string][]>();
  entail(graph, (subject, predicate, object) => {
    const isAboutClass = own.has(subject.id) && !isDefinedTerm(subject.id) && DESCRIBES_CLASS.has(predicate.id);
    if (isAboutClass && object.termType !== 'BlankNode') addTo(facts, subject.id, [predicate.id, object.id]);
  });
  const isOfUse = ([property, value]: [string, string]): boolean => property !== SUBCLASS || isDefinedTerm(value);
  const usable = [...facts].filter(([id, stated]) => !id.startsWith('_:') && stated.some(isOfUse));
  return usable.length > 0 ? Object.fromEntries(usable) : undefined;
}

/** A request's graph, and what providers say of the classes that it uses without describing them. */
export function withProviderClasses(written: Graph, classes: ProviderClasses): Graph {
  const graph = withShortNamesResolved(written, classes);
  const wanted = new Set(graph.map(({ object }) => object.id).filter((id) => Object.hasOwn(classes, id)));
  if (wanted.size === 0) return graph;
  for (const quad of graph) if (isAxiom(quad) || MEASURES.has(quad.predicate.id)) wanted.delete(quad.subject.id);
  return graph.concat(classesGraph(classes, wanted));
}

const NAMES_CLASS = irisOf('domain:hasResourceType', 'compute:specificCE');
/** What JSON-LD makes of a word that its context does not define. */
const BARE_WORD = /^selvedge:\/[^/#]+$/;

/** The last part of a class's IRI is enough, if no other class has it and the request does not describe it itself. */
function withShortNamesResolved(graph: Graph, classes: ProviderClasses): Graph {
  const words = graph.flatMap(({ predicate, object: { id } }) =>
    NAMES_CLASS.has(predicate.id) && BARE_WORD.test(id) ? id : [],
  );
  const names = new Map<string, string>();
  for (const word of new Set(words)) {
    const [only, other] = Object.keys(classes).filter((id) => localName(id) === localName(word));
    if (only && !other && !graph.some(({ subject }) => subject.id === word)) names.set(word, only);
  }
  return names.size > 0 ? renamed(graph, names) : graph;
}

/** What providers say of some of their classes. */
export function classesGraph(classes: ProviderClasses, ids: Iterable<string>): Graph {
  const { namedNode, quad } = DataFactory;
  return [...ids].flatMap((id) =>
    (classes[id] ?? []).map(([property, value]) =>
      quad(namedNode(id), namedNode(property), termFromId(value) as Quad['object']),
    ),
  );
}
