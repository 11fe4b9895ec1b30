import type { Quad, Quad_Object } from 'n3';
import { addTo, byId } from '../../../model/collections.ts';
import { localName } from '../../../model/names.ts';
import type { Graph } from '../../../ontology/description.ts';
import { GraphIndex } from '../../../ontology/graph-index.ts';
import { iri, type TermName } from '../../../ontology/terms.ts';
import type { Draft } from './draft.ts';

/** The graph that an RSpec is being written from. It notes each triple that a rule takes, so that none is lost. */
export class Writing extends GraphIndex {
  /** The element that each node, link and interface became. */
  readonly elements = new Map<string, Draft>();
  readonly #taken = new Set<Quad>();
  readonly #clientIds = new Map<string, string>();
  readonly #clientIdUses = new Map<string, number>();
  readonly #inverses = new Map<TermName, Map<string, Quad[]>>();

  constructor(
    readonly name: string,
    readonly graph: Graph,
    readonly base: string,
  ) {
    super(graph);
  }

  take(id: string, property: TermName, wanted: (object: Quad_Object) => boolean = () => true): Quad_Object[] {
    const predicate = iri(property);
    const quads = this.about(id).filter((quad) => quad.predicate.id === predicate && wanted(quad.object));
    for (const quad of quads) this.#taken.add(quad);
    return [...new Map(quads.map(({ object }) => [object.id, object])).values()];
  }

  /** Takes one value, the same whatever the order of the triples. */
  takeOne(id: string, property: TermName): Quad_Object | undefined {
    const [least] = this.objects(id, property).sort(byId);
    return least && this.take(id, property, (object) => object.equals(least))[0];
  }

  takeType(id: string, type: TermName): void {
    this.take(id, 'rdf:type', (object) => object.id === iri(type));
  }

  /** Takes the values that no rule has taken yet. */
  takeRest(id: string, property: TermName): Quad_Object[] {
    const rest = new Set(
      this.about(id).flatMap((quad) => (this.#taken.has(quad) ? [] : quad.predicate.id + quad.object.id)),
    );
    return this.take(id, property, (object) => rest.has(iri(property) + object.id));
  }

  takeAbout(id: string): void {
    for (const quad of this.about(id)) this.#taken.add(quad);
  }

  /** The resources whose `property` is `id`. */
  holders(id: string, property: TermName): string[] {
    let inverse = this.#inverses.get(property);
    if (!inverse) {
      inverse = new Map();
      for (const quad of this.graph) if (quad.predicate.id === iri(property)) addTo(inverse, quad.object.id, quad);
      this.#inverses.set(property, inverse);
    }
    return (inverse.get(id) ?? []).map(({ subject }) => subject.id);
  }

  untaken(): Quad[] {
    return this.graph.filter((quad) => !this.#taken.has(quad));
  }

  /** Distinct for distinct IRIs, unless the RSpec that they came from repeated it. */
  clientId(id: string): string {
    const known = this.#clientIds.get(id) ?? this.takeOne(id, 'sv:clientId')?.value;
    if (known !== undefined) return known;
    const name = localName(id);
    const uses = (this.#clientIdUses.get(name) ?? 0) + 1;
    const clientId = uses === 1 ? name : `${name}~${uses}`;
    this.#clientIdUses.set(name, uses);
    this.#clientIds.set(id, clientId);
    return clientId;
  }

  /** The inverse of `Reading.resolve`. */
  shorten(id: string): string {
    return id.startsWith(this.base) ? `#${id.slice(this.base.length)}` : id;
  }
}
