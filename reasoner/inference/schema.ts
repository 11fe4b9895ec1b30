import { DataFactory, type NamedNode, type Quad } from 'n3';
import { addTo, reachable } from '../../model/collections.ts';
import type { Graph } from '../../ontology/description.ts';
import { iri } from '../../ontology/terms.ts';
import { isDefinedTerm, vocabulary } from '../../ontology/vocabulary.ts';

const SUBCLASS = iri('rdfs:subClassOf');
const SUBPROPERTY = iri('rdfs:subPropertyOf');
const INVERSE = iri('owl:inverseOf');
const EQUIVALENT = new Set([iri('owl:equivalentClass'), iri('owl:equivalentProperty')]);

export const isAxiom = ({ predicate: { id } }: Quad): boolean =>
  id === SUBCLASS || id === SUBPROPERTY || id === INVERSE || EQUIVALENT.has(id);

/** What one statement with a property amounts to: the same with each `forward` property, and reversed with each `backward`. */
export interface Entailed {
  readonly forward: readonly NamedNode[];
  readonly backward: readonly NamedNode[];
}

/** The closures of a set of axioms, each computed once, so that a graph's inference takes one pass. */
export class Schema {
  readonly #broader = new Map<string, string[]>();
  readonly #inverses = new Map<string, string[]>();
  readonly #classes = new Map<string, NamedNode[]>();
  readonly #properties = new Map<string, Entailed>();

  constructor(readonly axioms: Graph) {
    for (const { subject, predicate, object } of axioms) {
      if (subject.termType !== 'NamedNode' || object.termType !== 'NamedNode') continue;
      const edges = predicate.id === INVERSE ? this.#inverses : this.#broader;
      addTo(edges, subject.id, object.id);
      if (predicate.id === INVERSE || EQUIVALENT.has(predicate.id)) addTo(edges, object.id, subject.id);
    }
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
