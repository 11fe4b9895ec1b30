import { DataFactory, type NamedNode, type Quad } from 'n3';
import { addTo, reachable } from '../../model/collections.ts';
import type { Graph } from '../../ontology/description.ts';
import { iri, ORCA, PREFIXES } from '../../ontology/terms.ts';
import { isDefinedTerm, vocabulary } from '../../ontology/vocabulary.ts';

const SUBCLASS = iri('rdfs:subClassOf');
const SUBPROPERTY = iri('rdfs:subPropertyOf');
const INVERSE = iri('owl:inverseOf');
const EQUIVALENT = new Set([iri('owl:equivalentClass'), iri('owl:equivalentProperty')]);

const SIDES = new Map([
  [iri('rdfs:domain'), 'subject'],
  [iri('rdfs:range'), 'object'],
]);
const TYPE = iri('rdf:type');
const TRANSITIVE = iri('owl:TransitiveProperty');
const SYMMETRIC = iri('owl:SymmetricProperty');
const STANDARD = [ORCA, PREFIXES.sv, 'http://www.w3.org/'];

/** Whether a term is a user's own, rather than one of NDL-OWL, of Selvedge or of the W3C. */
export const isOwnTerm = (id: string): boolean => !STANDARD.some((start) => id.startsWith(start)) && !isDefinedTerm(id);

const isBetweenTerms = (id: string): boolean =>
  id === SUBCLASS || id === SUBPROPERTY || id === INVERSE || EQUIVALENT.has(id);

export const isAxiomProperty = (id: string): boolean => isBetweenTerms(id) || SIDES.has(id);

/** Real files copy whole ontologies in, whose domains and ranges are too loose to follow. So only own terms have any. */
export function isAxiom({ subject, predicate: { id }, object }: Quad): boolean {
  if (isBetweenTerms(id)) return true;
  const describesProperty = id === TYPE ? object.id === TRANSITIVE || object.id === SYMMETRIC : SIDES.has(id);
  return describesProperty && isOwnTerm(subject.id);
}

/** What one statement with a property amounts to: the same with each `forward` property, and reversed with each `backward`. */
export interface Entailed {
  readonly forward: readonly NamedNode[];
  readonly backward: readonly NamedNode[];
}

/** The closures of a set of axioms, each computed once, so that a graph's inference takes one pass. */
export class Schema {
  readonly transitive = new Set<string>();
  /** By side and property, the classes of the things on that side. */
  readonly #sides = new Map<string, NamedNode[]>();
  readonly #broader = new Map<string, string[]>();
  readonly #inverses = new Map<string, string[]>();
  readonly #classes = new Map<string, NamedNode[]>();
  readonly #properties = new Map<string, Entailed>();

  constructor(readonly axioms: Graph) {
    for (const { subject, predicate, object } of axioms) {
      if (subject.termType !== 'NamedNode' || object.termType !== 'NamedNode') continue;
      const side = SIDES.get(predicate.id);
      if (side) addTo(this.#sides, `${side} ${subject.id}`, object);
      else if (object.id === TRANSITIVE) this.transitive.add(subject.id);
      else if (object.id === SYMMETRIC) addTo(this.#inverses, subject.id, subject.id);
      else this.#relate(subject.id, predicate.id, object.id);
    }
  }

  #relate(term: string, relation: string, other: string): void {
    const edges = relation === INVERSE ? this.#inverses : this.#broader;
    addTo(edges, term, other);
    if (relation === INVERSE || EQUIVALENT.has(relation)) addTo(edges, other, term);
  }

  /** Whether any property has a domain or a range. */
  get givesTypes(): boolean {
    return this.#sides.size > 0;
  }

  /** The classes that a statement with the property puts its subject or its object in. */
  typesBy(property: { readonly id: string }, side: 'subject' | 'object'): NamedNode[] {
    const { forward = [property], backward = [] } = this.entailedBy(property) ?? {};
    const other = side === 'subject' ? 'object' : 'subject';
    const keys = [...forward.map(({ id }) => `${side} ${id}`), ...backward.map(({ id }) => `${other} ${id}`)];
    return keys.flatMap((key) => this.#sides.get(key) ?? []).flatMap((type) => this.classesOf(type));
  }

  /** The class and those above it, nearest first. */
  classesOf(type: NamedNode): readonly NamedNode[] {
    if (!this.#broader.has(type.id)) return [type];
    let classes = this.#classes.get(type.id);
    if (!classes) {
      classes = [...reachable([type.id], (id) => this.#broader.get(id) ?? [])].map((id) => DataFactory.namedNode(id));
      this.#classes.set(type.id, classes);
    }
    return classes;
  }

  /** Whether the property is one of these, or below one. */
  isAmong(property: { readonly id: string }, properties: ReadonlySet<string>): boolean {
    return (this.entailedBy(property)?.forward ?? [property]).some(({ id }) => properties.has(id));
  }

  /** Undefined for a property that entails nothing but itself. */
  entailedBy({ id: property }: { readonly id: string }): Entailed | undefined {
    if (!this.#broader.has(property) && !this.#inverses.has(property)) return undefined;
    let entailed = this.#properties.get(property);
    if (!entailed) {
      // A leading sign tells the direction, which an inverse turns round.
      const signed = reachable([`+${property}`], (step) => [
        ...(this.#broader.get(step.slice(1)) ?? []).map((id) => step[0] + id),
        ...(this.#inverses.get(step.slice(1)) ?? []).map((id) => (step[0] === '+' ? '-' : '+') + id),
      ]);
      const having = (sign: string): NamedNode[] =>
        [...signed].filter((step) => step[0] === sign).map((step) => DataFactory.namedNode(step.slice(1)));
      entailed = { forward: having('+'), backward: having('-') };
      this.#properties.set(property, entailed);
    }
    return entailed;
  }
}

let bundled: Schema | undefined;

/** The ontology's axioms, and those that a graph states of its own terms. It cannot redefine ours. */
export function schemaOf(graph: Graph): Schema {
  bundled ??= new Schema(vocabulary().filter(isAxiom));
  const own = graph.filter((quad) => isAxiom(quad) && !isDefinedTerm(quad.subject.id));
  return own.length === 0 ? bundled : new Schema(bundled.axioms.concat(own));
}
