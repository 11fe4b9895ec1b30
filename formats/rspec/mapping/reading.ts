import { asIri } from '../../../model/urn.ts';
import { GraphBuilder } from '../../../ontology/graph-builder.ts';

/** A `client_id` is its IRI's fragment, form-encoded. `localName` decodes it. */
export function encodeClientId(clientId: string): string {
  return new URLSearchParams({ id: clientId }).toString().slice('id='.length);
}

/** The graph that an RSpec is being read into. */
export class Reading extends GraphBuilder {
  readonly lines = new Map<string, number>();
  readonly #uses = new Map<string, number>();
  readonly #named = new Map<string, string>();
  readonly #deferred: (() => void)[] = [];

  /** `base` is what names are appended to. It ends in `#`. */
  constructor(readonly base: string) {
    super();
  }

  /** Puts off what needs the whole document, such as a reference to an element further down. */
  later(action: () => void): void {
    this.#deferred.push(action);
  }

  finish(): void {
    for (const action of this.#deferred) action();
  }

  /** The IRI that is wanted or, if the document has used it already, one beside it. */
  mint(wanted: string, scope = ''): string {
    const uses = (this.#uses.get(scope + wanted) ?? 0) + 1;
    this.#uses.set(scope + wanted, uses);
    return uses === 1 ? wanted : this.mint(`${wanted}~${uses}`, scope);
  }

  /** A full IRI, or `#fragment`. */
  resolve(reference: string): string {
    return asIri(reference.startsWith('#') ? this.base + reference.slice(1) : reference);
  }

  iriOf(clientId: string): string {
    return this.base + encodeClientId(clientId);
  }

  /** Records what a `client_id` names among elements of one kind. The first to have it keeps it, and is returned. */
  name(kind: string, clientId: string, id: string): string {
    if (!this.named(kind, clientId)) this.#named.set(`${kind} ${clientId}`, id);
    return this.named(kind, clientId) ?? id;
  }

  named(kind: string, clientId: string): string | undefined {
    return this.#named.get(`${kind} ${clientId}`);
  }
}
