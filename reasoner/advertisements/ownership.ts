import { reachable } from '../../model/collections.ts';
import type { Fields } from '../sparql/fields.ts';
import { namespaceOf } from '../validation/names.ts';

export type DomainPiece = Fields<'whole' | 'device' | 'swaps' | 'coordinates'>;

/** Tells which of a group's domains a thing belongs to, although real files leave links in the chain out. */
export class Ownership {
  readonly #domains: ReadonlySet<string>;
  /** Null where several domains share a namespace. */
  readonly #byNamespace = new Map<string, string | null>();

  constructor(
    domains: readonly string[],
    private readonly parts: ReadonlyMap<string, DomainPiece>,
  ) {
    this.#domains = new Set(domains);
    for (const id of domains)
      this.#byNamespace.set(namespaceOf(id), this.#byNamespace.has(namespaceOf(id)) ? null : id);
  }

  /** The things, and all that they are parts of, nearest first. */
  wholesOf(ids: readonly string[]): string[] {
    return [...reachable(ids, (id) => (this.#domains.has(id) ? [] : (this.parts.get(id)?.whole ?? [])))];
  }

  /** The domain that contains the things, or else the only one in whose namespace they or their containers are named. */
  ownerOf(ids: readonly string[]): string | undefined {
    const wholes = this.wholesOf(ids);
    const container = wholes.find((id) => this.#domains.has(id));
    if (container) return container;
    for (const id of wholes.reverse()) {
      const namesake = this.#byNamespace.get(namespaceOf(id));
      if (namesake) return namesake;
    }
    return undefined;
  }

  /** The domain of a group that has just one, unless the things are on a device that the group does not describe. */
  onlyCandidate(ids: readonly string[]): string | undefined {
    const [only, other] = this.#domains;
    const wholes = this.wholesOf(ids).slice(ids.length);
    return !other && (wholes.length === 0 || wholes.some((id) => this.parts.get(id)?.device)) ? only : undefined;
  }

  isDomain(id: string): boolean {
    return this.#domains.has(id);
  }
}
