import { readFileSync } from 'node:fs';
import { Store } from 'oxigraph';
import { packageFile } from '../../ontology/package-file.ts';
import type { Facts } from './facts.ts';
import type { Fields } from './fields.ts';
import { termFacts } from './term-facts.ts';

/** One solution: the text of each bound variable. */
export type Row = Readonly<Record<string, string | undefined>>;

interface Results {
  readonly head: { readonly vars?: readonly string[] };
  readonly results?: { readonly bindings: readonly Record<string, { readonly value: string }>[] };
}

const queries = new Map<string, string>();

function bundledQuery(name: string): string {
  let query = queries.get(name);
  if (query === undefined) {
    query = readFileSync(packageFile(`reasoner/queries/${name}.rq`), 'utf8').replace(/^\s*#.*\n/gm, '');
    queries.set(name, query);
  }
  return query;
}

/** About what a store and its queries need for each character of N-Triples. */
const BYTES_PER_CHARACTER = 4;
const MOST_RESERVED = 2 ** 30;
let reserved = 2 ** 21;

/**
 * Oxigraph grows its memory 64 KiB at a time, and each step invites a full garbage collection, which made large
 * documents ten times slower. Handing it one big input grows the memory in one step, and the room stays free for reuse.
 */
function reserve(store: Store, bytes: number): void {
  if (bytes <= reserved || reserved === MOST_RESERVED) return;
  reserved = Math.min(Math.ceil(bytes * 1.25), MOST_RESERVED);
  try {
    store.load(new Uint8Array(reserved), { format: 'nt' });
  } catch {
    // As intended: the input is refused at its first byte.
  }
}

/** A short-lived SPARQL store of some facts, and of what the ontology says about the terms they use. */
export class FactStore {
  readonly terms = new Set<string>();
  readonly #store = new Store();

  /** The store lives in WebAssembly memory, which no collector sees, so it exists only during `use`. */
  static over<T>(facts: readonly Facts[], use: (store: FactStore) => T): T {
    const store = new FactStore();
    try {
      store.#load(facts);
      return use(store);
    } finally {
      (store.#store as Store & { free(): void }).free();
    }
  }

  #load(facts: readonly Facts[]): void {
    reserve(this.#store, facts.reduce((sum, { size }) => sum + size, 0) * BYTES_PER_CHARACTER);
    for (const { terms } of facts) for (const id of terms) this.terms.add(id);
    const ontology = [...this.terms].map((id) => termFacts(id)?.text).join('');
    for (const text of facts.flatMap(({ chunks }) => chunks).concat(ontology)) {
      this.#store.load(Buffer.from(text), { format: 'nt', lenient: true, no_transaction: true });
    }
  }

  #run(query: string): Results {
    return JSON.parse(this.#store.query(query, { results_format: 'json' }) as string);
  }

  variablesOf(query: string): readonly string[] {
    return this.#run(query).head.vars ?? [];
  }

  select(query: string): Row[] {
    return (this.#run(query).results?.bindings ?? []).map((binding) =>
      Object.fromEntries(Object.entries(binding).map(([name, { value }]) => [name, value])),
    );
  }

  /** Runs a bundled query whose solutions each say something of an `?id`. */
  records<Name extends string>(name: string): Map<string, Fields<Name>> {
    const records = new Map<string, Partial<Record<string, string[]>>>();
    for (const binding of this.#run(bundledQuery(name)).results?.bindings ?? []) {
      const id = binding.id?.value as string;
      const record = records.get(id) ?? {};
      records.set(id, record);
      for (const field in binding) {
        if (field === 'id') continue;
        const value = binding[field]?.value as string;
        if (record[field]) record[field].push(value);
        else record[field] = [value];
      }
    }
    for (const record of records.values()) {
      for (const field in record)
        if (record[field]?.[1] !== undefined) record[field] = [...new Set(record[field])].sort();
    }
    return records as ReadonlyMap<string, unknown> as Map<string, Fields<Name>>;
  }

  /** Adds what a bundled CONSTRUCT query yields. */
  derive(name: string): void {
    this.#store.update(bundledQuery(name).replace(/^CONSTRUCT/m, 'INSERT'));
  }
}
