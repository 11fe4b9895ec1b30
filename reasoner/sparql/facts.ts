import type { Quad, Term } from 'n3';
import type { Description } from '../../ontology/description.ts';
import { iri, PREFIXES, type TermName, term } from '../../ontology/terms.ts';
import { entail } from '../inference/infer.ts';
import { isAxiom, isOwnTerm } from '../inference/schema.ts';
import { literalWithId, textLiteral } from './literals.ts';
import { iriTerm } from './table.ts';
import { type TermFacts, termFacts } from './term-facts.ts';
import { TripleChunks } from './triple-chunks.ts';

/** A graph as queries see it: inferred, with one spelling for each value and an IRI for each blank node. */
export interface Facts {
  /** N-Triples, in pieces, and how many bytes they have in all. */
  readonly chunks: readonly Uint8Array[];
  readonly size: number;
  /** The ontology's terms that occur. */
  readonly terms: ReadonlySet<string>;
  readonly subjects: ReadonlySet<string>;
  /** The resources that are referred to, but for the far ends of links. */
  readonly objects: ReadonlySet<string>;
}

export interface FactOptions {
  /** Keeps the blank nodes of this graph apart from those of others in the same store. */
  readonly scope?: string;
  /** The only classes and properties that will be asked for, besides the properties that the ontology limits. */
  readonly wanted?: ReadonlySet<string>;
}

/** What is known of one resource while a graph's facts are written. */
interface Resource {
  readonly id: string;
  readonly text: string;
  readonly definition: TermFacts | undefined;
  readonly isWanted: boolean;
  /** The most that has been said of it: nothing, what cannot be read, what nobody asks for, or a fact in the store. */
  said: 'nothing' | 'unreadable' | 'unwanted' | 'stored';
  isObject: boolean;
}

export const BLANK = 'urn:selvedge:blank:';

const TYPE = iri('rdf:type');
const FAR_END = new Set([iri('topology:linkTo'), iri('topology:connectedTo')]);

/** What editors add to every name in a file, as in `a owl:NamedIndividual`. It says nothing about the thing. */
export const isDeclaration = (quad: Quad): boolean =>
  quad.predicate.id === TYPE && quad.object.id.startsWith(PREFIXES.owl) && !isAxiom(quad);

export function factsOf({ name, graph }: Description, { scope = '', wanted }: FactOptions = {}): Facts {
  const triples = new TripleChunks(name);
  const resources = new Map<string, Resource>();
  const subjects: Resource[] = [];
  const resourceOf = (node: Term): Resource => {
    let resource = resources.get(node.id);
    if (!resource) {
      const id = node.termType === 'BlankNode' ? BLANK + scope + node.value : node.id;
      const definition = termFacts(id);
      const isWanted = !wanted || wanted.has(id) || definition?.isLimited === true;
      resource = { id, text: iriTerm(id), definition, isWanted, said: 'nothing', isObject: false };
      resources.set(node.id, resource);
    }
    return resource;
  };

  let unreadable = 0;
  const stateUnreadable = (subject: Resource, property: Resource, value: string): void => {
    const standIn = `<${BLANK}${scope}unreadable${unreadable++}>`;
    const statements: [TermName, string][] = [
      ['rdf:type', resourceOf(term('sv:UnreadableValue')).text],
      ['rdf:subject', subject.text],
      ['rdf:predicate', property.text],
      ['rdf:object', textLiteral(value)],
      ['sv:expects', textLiteral(property.definition?.expects ?? 'a number or a text')],
    ];
    for (const [name, part] of statements) triples.add(standIn, `<${iri(name)}>`, part);
  };

  const stated = graph.filter((quad) => !isDeclaration(quad) && !(isAxiom(quad) && termFacts(quad.subject.id)));
  entail(stated, (subjectTerm, predicate, objectTerm) => {
    const subject = resourceOf(subjectTerm);
    const property = resourceOf(predicate);
    const object = objectTerm.termType === 'Literal' || property.definition?.read ? undefined : resourceOf(objectTerm);
    const value = object ? object.text : literalOf(objectTerm, property);
    if (subject.said === 'nothing') subjects.push(subject);
    if (value === undefined) {
      if (subject.said === 'nothing') subject.said = 'unreadable';
      stateUnreadable(subject, property, objectTerm.value);
    } else if ((object && property.id === TYPE ? object : property).isWanted) {
      subject.said = 'stored';
      if (object) object.isObject ||= !FAR_END.has(property.id);
      triples.add(subject.text, property.text, value);
    } else if (subject.said !== 'stored') subject.said = 'unwanted';
  });
  // So that a query can still tell these from things that are not described at all.
  for (const { text, said } of subjects) {
    if (said === 'unwanted') triples.add(text, `<${TYPE}>`, `<${iri('rdfs:Resource')}>`);
  }

  const [terms, objects] = [new Set<string>(), new Set<string>()];
  for (const { id, definition, isObject } of resources.values()) {
    if (definition) terms.add(id);
    else if (isObject) objects.add(id);
  }
  return { ...triples.finish(), terms, subjects: new Set(subjects.map(({ id }) => id)), objects };
}

/** Undefined if the property cannot have that value. */
function literalOf({ termType, value, id }: Term, { id: name, definition: property }: Resource): string | undefined {
  if (termType !== 'Literal') return undefined;
  // The ontology says nothing of a user's own property, so its values keep the types that they were given.
  if (!property && isOwnTerm(name)) return literalWithId(id);
  return property?.read ? property.read(value) : property?.expects ? undefined : textLiteral(value);
}
