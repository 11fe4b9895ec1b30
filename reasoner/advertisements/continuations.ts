import type { Quad } from 'n3';
import { addTo, compareText, reachable } from '../../model/collections.ts';
import { type Document, type Ties, tiesOf } from './document.ts';
import type { Members } from './group.ts';

/** The documents that advertise no domain, indexed so as to find those that belong to one that does. */
export class Continuations {
  private readonly ties = new Map<Document, Ties>();
  readonly #defining = new Map<string, Document[]>();
  readonly #extending = new Map<string, Document[]>();

  constructor(
    readonly documents: readonly Document[],
    previous?: Continuations,
  ) {
    for (const document of documents) {
      const ties = previous?.ties.get(document) ?? tiesOf(document);
      this.ties.set(document, ties);
      for (const id of ties.defines) addTo(this.#defining, id, document);
      for (const id of ties.extends) addTo(this.#extending, id, document);
    }
  }

  /** The head, then by name whatever adds to its things or describes what it uses, and so on from those. */
  groupOf(head: Document): Members {
    if (this.documents.length === 0) return [head];
    // A head may be very large, and only what it says with the continuations' names can tie it to them.
    const graph = head.graph.filter((quad) => mentions(quad, this.#defining) || mentions(quad, this.#extending));
    const [, ...others] = reachable([head], (member) => {
      const ties = this.ties.get(member) ?? tiesOf(head, graph);
      return [
        ...[...ties.defines].flatMap((id) => this.#extending.get(id) ?? []),
        ...[...ties.uses, ...ties.extends].flatMap((id) => this.#defining.get(id) ?? []),
        ...(member === head ? [...ties.uses].flatMap((id) => this.#extending.get(id) ?? []) : []),
      ];
    });
    return [head, ...others.sort((a, b) => compareText(a.key, b.key))];
  }
}

/** A cheap test that rules out most documents: whether the graph mentions any of the names. */
export function mentionsAny({ graph }: Document, names: ReadonlySet<string>): boolean {
  return graph.some((quad) => mentions(quad, names));
}

function mentions({ subject, predicate, object }: Quad, names: { has(id: string): boolean }): boolean {
  return names.has(subject.id) || names.has(object.id) || names.has(predicate.id);
}
