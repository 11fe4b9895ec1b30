import type { Quad_Object } from 'n3';
import { iri, term } from '../../ontology/terms.ts';
import { vocabularyIndex } from '../../ontology/vocabulary.ts';
import { schemaOf } from '../inference/schema.ts';
import { LITERAL_READERS, textLiteral } from './literals.ts';

/** What the ontology says of one term, ready for a store. */
export interface TermFacts {
  /** N-Triples: its limits, superclasses and size. */
  readonly text: string;
  /** The properties of those triples, and the classes that they give. */
  readonly uses: ReadonlySet<string>;
  /** Whether validation works it out, so that no document may state it. */
  readonly isDerived: boolean;
  /** Whether rules find this property through what the ontology says of it, without naming it. */
  readonly isLimited: boolean;
  /** For a property with a range: what its values must be, and how to read one. */
  readonly expects?: string;
  readonly read?: (text: string) => string | undefined;
}

const FOR_PEOPLE = new Set([iri('rdfs:label'), iri('rdfs:comment'), iri('rdfs:range'), iri('rdfs:subClassOf')]);
const KINDS_THAT_RULES_USE = new Set([iri('owl:Class'), iri('owl:FunctionalProperty')]);
const LIMITS = ['sv:minimum', 'sv:maximum'] as const;
const cache = new Map<string, TermFacts>();

/** Undefined for what the ontology does not define. */
export function termFacts(id: string): TermFacts | undefined {
  let facts = cache.get(id);
  const ontology = vocabularyIndex();
  if (facts || ontology.about(id).length === 0) return facts;
  const written = (object: Quad_Object): string =>
    object.termType === 'Literal'
      ? (LITERAL_READERS.get(object.datatype.id)?.(object.value) ?? textLiteral(object.value))
      : `<${object.id}>`;
  let text = '';
  const uses = new Set([iri('rdfs:subClassOf')]);
  for (const { subject, predicate, object } of ontology.about(id)) {
    if (FOR_PEOPLE.has(predicate.id) || object.termType === 'BlankNode') continue;
    if (predicate.equals(term('rdf:type')) && !KINDS_THAT_RULES_USE.has(object.id)) continue;
    text += `<${id}> <${predicate.id}> ${written(object)} .\n`;
    uses.add(predicate.equals(term('rdf:type')) ? object.id : predicate.id);
    if (object.id !== iri('owl:Class') || subject.termType !== 'NamedNode') continue;
    for (const above of schemaOf([]).classesOf(subject).slice(1)) {
      text += `<${id}> <${iri('rdfs:subClassOf')}> <${above.id}> .\n`;
    }
  }
  const range = ontology.resource(id, 'rdfs:range');
  const isLimited = ontology.is(id, 'owl:FunctionalProperty') || LIMITS.some((limit) => ontology.text(id, limit));
  const common = { text, uses, isLimited, isDerived: ontology.objects(id, 'sv:derived').length > 0 };
  facts = ontology.is(id, 'owl:ObjectProperty')
    ? { ...common, expects: 'the IRI of a resource' }
    : { ...common, expects: ontology.text(range, 'sv:expects'), read: LITERAL_READERS.get(range ?? '') };
  cache.set(id, facts);
  return facts;
}
