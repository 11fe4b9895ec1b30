import { DataFactory, type Quad, type Quad_Object, type Quad_Subject, termFromId } from 'n3';
import { addTo } from '../../model/collections.ts';
import type { Graph } from '../../ontology/description.ts';
import { GraphBuilder, type Statements } from '../../ontology/graph-builder.ts';
import { GraphIndex } from '../../ontology/graph-index.ts';
import { iri, type TermName } from '../../ontology/terms.ts';
import { type Schema, schemaOf } from '../inference/schema.ts';

/** A set of edits to a graph. Look-ups see the graph as it was. */
export class Rewrite extends GraphIndex {
  readonly #byPredicate = new Map<string, Quad[]>();
  readonly #added = new GraphBuilder();
  readonly #dropped = new Set<Quad>();
  readonly #minted = new Set<string>();
  readonly #schema: Schema;

  constructor(private readonly original: Graph) {
    super(original);
    for (const quad of original) addTo(this.#byPredicate, quad.predicate.id, quad);
    this.#schema = schemaOf(original);
  }

  uses(property: TermName): readonly Quad[] {
    return this.#byPredicate.get(iri(property)) ?? [];
  }

  /** Every resource that has the property, once. */
  holdersOf(property: TermName): string[] {
    return [...new Set(this.uses(property).map(({ subject }) => subject.id))];
  }

  /** Whether the resource is stated to be of one of the classes, or of a class below one. */
  isA(id: string, ...classes: readonly TermName[]): boolean {
    return this.objects(id, 'rdf:type').some(
      (type) =>
        type.termType === 'NamedNode' &&
        this.#schema.classesOf(type).some((above) => classes.some((name) => above.id === iri(name))),
    );
  }

  instancesOf(...classes: readonly TermName[]): string[] {
    return this.holdersOf('rdf:type').filter((id) => this.isA(id, ...classes));
  }

  add(id: string, statements: Statements): string {
    return this.#added.describe(id, statements);
  }

  /** Replaces all that is stated of these properties. One with no value is only dropped. */
  set(id: string, statements: Statements): void {
    for (const property in statements) this.dropAll(id, property as TermName);
    this.add(id, statements);
  }

  /** States of `id` what the quad states of its own subject. */
  restate(id: string, { predicate, object }: Quad): void {
    this.#added.quads.push(DataFactory.quad(termFromId(id) as Quad_Subject, predicate, object));
  }

  drop(quad: Quad): void {
    this.#dropped.add(quad);
  }

  dropAll(id: string, property: TermName): void {
    for (const quad of this.about(id)) if (quad.predicate.id === iri(property)) this.drop(quad);
  }

  /** Replaces each use of a property by what `longForm` states of its subject. A use that yields nothing stays. */
  replace(property: TermName, longForm: (subject: string, value: Quad_Object) => Statements | undefined): void {
    for (const quad of this.uses(property)) {
      const statements = longForm(quad.subject.id, quad.object);
      if (!statements) continue;
      this.drop(quad);
      this.add(quad.subject.id, statements);
    }
  }

  /** An id like the one wanted that nothing has yet. */
  fresh(wanted: string): string {
    let id = wanted;
    for (let n = 2; this.#minted.has(id) || this.about(id).length > 0; n++) id = `${wanted}-${n}`;
    this.#minted.add(id);
    return id;
  }

  get isEmpty(): boolean {
    return this.#dropped.size === 0 && this.#added.quads.length === 0;
  }

  get graph(): Graph {
    if (this.isEmpty) return this.original;
    return this.original.filter((quad) => !this.#dropped.has(quad)).concat(this.#added.quads);
  }
}

/** The id of something that belongs to `owner`, which may be a blank node. */
export const partOf = (owner: string, name: string | number): string =>
  owner.startsWith('_:') ? `${owner}_${name}` : /[#/]$/.test(owner) ? owner + name : `${owner}/${name}`;
