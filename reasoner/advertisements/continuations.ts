import type { Quad } from 'n3';
import { addTo, compareText, reachable } from '../../model/collections.ts';
import { type Document, type Ties, tiesOf } from './document.ts';
import type { Members } from './group.ts';
import { isNotes, Notes } from './notes.ts';

/** The documents that advertise no domain, indexed so as to find those that belong to one that does. */
export class Continuations {
  private readonly ties = new Map<Document, Ties>();
  readonly #defining = new Map<string, Document[]>();
  readonly #extending = new Map<string, Document[]>();
  readonly #notes: Notes;

  constructor(
    readonly documents: readonly Document[],
    previous?: Continuations,
  ) {
    const notes = new Set(documents.filter((document) => !previous?.ties.has(document) && isNotes(document)));
    this.#notes = new Notes([...notes]);
    for (const document of documents.filter((document) => !notes.has(document))) {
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
    const tiedTo = (member: Document): Document[] => {
      const ties = this.ties.get(member) ?? tiesOf(head, graph);
      return [
        ...[...ties.defines].flatMap((id) => this.#extending.get(id) ?? []),
        ...[...ties.uses, ...ties.extends].flatMap((id) => this.#defining.get(id) ?? []),
        ...(member === head ? [...ties.uses].flatMap((id) => this.#extending.get(id) ?? []) : []),
      ];
    };
    // Notes may use a term that another continuation defines, of whose things further notes may speak.
    for (let members = [...reachable([head], tiedTo)]; ; ) {
      const notes = this.#notes.partsFor(members);
      const used = notes.flatMap(({ graph }) => graph.flatMap(({ predicate, object }) => [predicate.id, object.id]));
      const grown = [...reachable([...members, ...used.flatMap((id) => this.#defining.get(id) ?? [])], tiedTo)];
      if (grown.length === members.length) {
        return [
          head,
          ...members
            .slice(1)
            .concat(notes)
            .sort((a, b) => compareText(a.key, b.key)),
        ];
      }
      members = grown;
    }
  }
}

/** A cheap test that rules out most documents: whether the graph mentions any of the names. */
export function mentionsAny({ graph }: Document, names: ReadonlySet<string>): boolean {
  return graph.some((quad) => mentions(quad, names));
}

function mentions({ subject, predicate, object }: Quad, names: { has(id: string): boolean }): boolean {
  return names.has(subject.id) || names.has(object.id) || names.has(predicate.id);
}
