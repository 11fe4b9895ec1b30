import { Parser, type Quad } from 'n3';
import { sortedSet } from '../../model/collections.ts';
import { bundledQuery, prunedQuery, termsIn } from './bundled-queries.ts';
import { openStore, type Store } from './engine.ts';
import type { Facts } from './facts.ts';
import type { Fields } from './fields.ts';
import { readTable, type Table } from './table.ts';
import { termFacts } from './term-facts.ts';

/** One solution: the text of each bound variable. */
export type Row = Readonly<Record<string, string | undefined>>;

/** A short-lived SPARQL store of some facts, and of what the ontology says about the terms they use. */
export class FactStore {
  readonly terms = new Set<string>();
  /** The text of what was added to the facts: the ontology's statements, and the queries that derived more. */
  #added = '';

  private constructor(private readonly store: Store) {}

  /** The store lives in WebAssembly memory, which no collector sees, so it exists only during `use`. */
  static over<T>(facts: readonly Facts[], use: (store: FactStore) => T): T {
    const store = openStore(facts.reduce((sum, { size }) => sum + size, 0));
    try {
      return use(new FactStore(store).#load(facts));
    } finally {
      store.free();
    }
  }

  #load(facts: readonly Facts[]): this {
    for (const { terms } of facts) for (const id of terms) this.terms.add(id);
    this.#added = [...this.terms].map((id) => termFacts(id)?.text).join('');
    const ontology = Buffer.from(this.#added);
    for (const chunk of [...facts.flatMap(({ chunks }) => chunks), ontology]) {
      // The bulk loader (`no_transaction`) is no faster, and claims 320 MiB of memory at each call.
      this.store.load(chunk, { format: 'nt', lenient: true });
    }
    return this;
  }

  /** Only the ontology's terms are tracked, so any other may occur. */
  #mayOccur(id: string): boolean {
    return this.terms.has(id) || !termFacts(id) || this.#added.includes(id);
  }

  #run(query: string): Table {
    return readTable(this.store.query(query, { results_format: 'tsv' }) as string);
  }

  /** All that it holds. */
  graph(): Quad[] {
    const text = this.store.query('CONSTRUCT WHERE { ?s ?p ?o }', { results_format: 'nt' }) as string;
    return new Parser({ format: 'N-Triples' }).parse(text);
  }

  variablesOf(query: string): readonly string[] {
    return this.#run(query).variables;
  }

  select(query: string): Row[] {
    const { variables, rows } = this.#run(query);
    return Array.from(rows, (row) => Object.fromEntries(variables.map((name, column) => [name, row[column]])));
  }

  /** Runs a bundled query whose solutions each say something of an `?id`. */
  records<Name extends string>(name: string): Map<string, Fields<Name>> {
    const { variables, rows } = this.#run(prunedQuery(name, (id) => this.#mayOccur(id)));
    const idColumn = variables.indexOf('id');
    const records = new Map<string, Partial<Record<string, string[]>>>();
    for (const row of rows) {
      const id = row[idColumn] as string;
      const record = records.get(id) ?? {};
      records.set(id, record);
      for (let column = 0; column < row.length; column++) {
        const value = row[column];
        if (value === undefined || column === idColumn) continue;
        const field = variables[column] as string;
        if (record[field]) record[field].push(value);
        else record[field] = [value];
      }
    }
    for (const record of records.values()) {
      for (const field in record) if (record[field]?.[1] !== undefined) record[field] = sortedSet(record[field]);
    }
    return records as ReadonlyMap<string, unknown> as Map<string, Fields<Name>>;
  }

  /** Adds what a bundled CONSTRUCT query yields. */
  derive(name: string): void {
    this.#added += termsIn(bundledQuery(name)).join(' ');
    this.store.update(bundledQuery(name).replace(/^CONSTRUCT/m, 'INSERT'));
  }
}
