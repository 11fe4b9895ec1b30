/** A map whose changes hide those of a base map without touching it, until they are merged into it. */
export class Overlay<V> {
  readonly #own = new Map<string, V | undefined>();

  constructor(private readonly base?: Overlay<V>) {}

  get(key: string): V | undefined {
    return this.#own.has(key) ? this.#own.get(key) : this.base?.get(key);
  }

  /** Undefined deletes. */
  set(key: string, value: V | undefined): void {
    if (value === undefined && !this.base) this.#own.delete(key);
    else this.#own.set(key, value);
  }

  entries(): [string, V][] {
    const inherited = this.base?.entries().filter(([key]) => !this.#own.has(key)) ?? [];
    return inherited.concat([...this.#own].filter((entry): entry is [string, V] => entry[1] !== undefined));
  }

  values(): V[] {
    return this.entries().map(([, value]) => value);
  }

  merge(): void {
    for (const [key, value] of this.#own) this.base?.set(key, value);
  }
}
