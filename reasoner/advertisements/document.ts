import { sortedSet } from '../../model/collections.ts';
import type { Description, Graph } from '../../ontology/description.ts';
import { iri, irisOf } from '../../ontology/terms.ts';
import { isDefinedTerm } from '../../ontology/vocabulary.ts';
import { isAxiom, schemaOf } from '../inference/schema.ts';
import { type DocumentKind, kindOf } from '../kind.ts';
import { expandAdvertisement } from '../short-forms/advertisement.ts';
import { isDeclaration } from '../sparql/facts.ts';

/** A published document. One that advertises no domain is a continuation of those that do. */
export interface Document {
  /** What it is published as. */
  readonly key: string;
  readonly description: Description;
  readonly kind: DocumentKind | undefined;
  /** The long form. */
  readonly graph: Graph;
  readonly domains: readonly string[];
  /** Set if this is only the part of a document that concerns one advertisement. */
  readonly whole?: Document;
}

export const wholeOf = (member: Document): Document => member.whole ?? member;

/** The names by which documents belong together. */
export interface Ties {
  /** What the document introduces: the things it types, and itself if it is a network, or else its own terms. */
  readonly defines: ReadonlySet<string>;
  /** What it adds facts to, or imports. */
  readonly extends: ReadonlySet<string>;
  /** What its facts refer to. */
  readonly uses: ReadonlySet<string>;
}

const TYPE = iri('rdf:type');
const DOMAIN = iri('topology:NetworkDomain');
const HAS_SERVICE = irisOf('domain:hasService');
const LINK_TO = irisOf('topology:linkTo');
export const ATTACHES = irisOf('topology:interfaceOf', 'topology:hasInterface');
const POINTS_AT_WHAT_IT_EXTENDS = irisOf('topology:interfaceOf', 'owl:imports');
const INTRODUCES = irisOf('rdf:type', 'rdfs:subClassOf', 'rdfs:subPropertyOf', 'compute:numCPUCores');
const BOTH_WAYS = irisOf('owl:equivalentClass', 'owl:equivalentProperty', 'owl:inverseOf');
/** Real advertisements say these of their peers' things. */
const HEARSAY = irisOf(
  'rdf:type',
  'rdfs:label',
  'rdfs:comment',
  'topology:hasURN',
  'topology:hasName',
  'geo:lat',
  'geo:long',
);

export function documentOf(key: string, description: Description): Document {
  const graph = expandAdvertisement(description.graph);
  const schema = schemaOf(graph);
  const [served, typed] = [new Set<string>(), new Set<string>()];
  for (const { subject, predicate, object } of graph) {
    if (predicate.id === TYPE) {
      if (object.termType === 'NamedNode' && schema.classesOf(object).some(({ id }) => id === DOMAIN))
        typed.add(subject.id);
    } else if (schema.isAmong(predicate, HAS_SERVICE)) {
      served.add(subject.id);
    }
  }
  const domains = [...typed].filter((id) => served.has(id));
  return { key, description, kind: kindOf(description.graph), graph, domains: sortedSet(domains) };
}

/** The ties that some of a document's statements make. Its own subproperties tie as those above them do. */
export function tiesOf({ graph, domains }: Document, statements: Graph = graph): Ties {
  const ties = { defines: new Set<string>(), extends: new Set<string>(), uses: new Set<string>() };
  const schema = schemaOf(graph);
  // Everyone imports the files that list brokers or terms, which makes nobody a part of them.
  const isNetwork = domains.length > 0 || graph.some(({ predicate }) => schema.isAmong(predicate, ATTACHES));
  // Nor are files parts of one another because each repeats the axioms that it needs.
  const ownTerms = new Set(graph.filter(isAxiom).map(({ subject }) => subject.id));
  const tie = (names: Set<string>, { id, termType }: { id: string; termType: string }): void => {
    if (ownTerms.has(id) && (isNetwork || names !== ties.defines)) return;
    if (termType === 'NamedNode' && !isDefinedTerm(id)) names.add(id);
  };
  for (const quad of statements) {
    const { subject, predicate, object } = quad;
    if (isDeclaration(quad)) {
      if (isNetwork && object.id === iri('owl:Ontology')) tie(ties.defines, subject);
      continue;
    }
    // A file of terms is wanted wherever one of its terms is used.
    if ((!isNetwork && isAxiom(quad)) || schema.isAmong(predicate, INTRODUCES)) tie(ties.defines, subject);
    if (!isNetwork && BOTH_WAYS.has(predicate.id)) tie(ties.defines, object);
    if (!schema.isAmong(predicate, HEARSAY)) tie(ties.extends, subject);
    if (schema.isAmong(predicate, POINTS_AT_WHAT_IT_EXTENDS)) tie(ties.extends, object);
    else if (!schema.isAmong(predicate, LINK_TO)) tie(ties.uses, object);
    tie(ties.uses, predicate);
  }
  return ties;
}
