import type { Quad, Quad_Object } from 'n3';
import { addTo } from '../model/collections.ts';
import type { Graph } from './description.ts';
import { iri, type TermName } from './terms.ts';

/** Looks up what a graph states about a resource, with no inference. Ids are IRIs, or `_:name`. */
export class GraphIndex {
  readonly #bySubject = new Map<string, Quad[]>();

  constructor(graph: Graph) {
    for (const quad of graph) addTo(this.#bySubject, quad.subject.id, quad);
  }

  about(id: string | undefined): readonly Quad[] {
    return (id !== undefined && this.#bySubject.get(id)) || [];
  }

  objects(id: string | undefined, property: TermName): Quad_Object[] {
    const predicate = iri(property);
    const objects: Quad_Object[] = [];
    for (const quad of this.about(id)) if (quad.predicate.id === predicate) objects.push(quad.object);
    return objects;
  }

  resources(id: string | undefined, property: TermName): string[] {
    return this.objects(id, property).flatMap((object) => (object.termType === 'Literal' ? [] : object.id));
  }

  resource(id: string | undefined, property: TermName): string | undefined {
    return this.resources(id, property)[0];
  }

  text(id: string | undefined, property: TermName): string | undefined {
    return this.objects(id, property)[0]?.value;
  }

  /** Undefined unless the text is a number, whatever its datatype. */
  number(id: string | undefined, property: TermName): number | undefined {
    const text = this.text(id, property)?.trim();
    return text && Number.isFinite(Number(text)) ? Number(text) : undefined;
  }

  is(id: string | undefined, type: TermName): boolean {
    return this.resources(id, 'rdf:type').includes(iri(type));
  }

  subjects(): string[] {
    return [...this.#bySubject.keys()];
  }
}
