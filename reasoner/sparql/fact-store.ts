import { Parser, type Quad } from 'n3';
import { sortedSet } from '../../model/collections.ts';
import { bundledQuery, termsIn } from './bundled-queries.ts';
import { openStore, type Store } from './engine.ts';
import type { Facts } from './facts.ts';
import type { Fields } from './fields.ts';
import { pruned } from './pruning.ts';
import { readTable, type Table } from './table.ts';
import { type TermFacts, termFacts } from './term-facts.ts';

/** One solution: the text of each bound variable. */
export type Row = Readonly<Record<string, string | undefined>>;

/** A short-lived SPARQL store of some facts, and of what the ontology says about the terms they use. */
export class FactStore {
  readonly terms = new Set<string>();
  /** The terms of what was added to the facts: the ontology's statements, and what queries derived. */
  readonly #added = new Set<string>();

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
    let text = '';
    for (const id of this.terms) {
      const definition = termFacts(id) as TermFacts;
      text += definition.text;
      for (const used of definition.uses) this.#added.add(used);
    }
    const ontology = Buffer.from(text);
    for (const chunk of [...facts.flatMap(({ chunks }) => chunks), ontology]) {
      // The bulk loader (`no_transaction`) is no faster, and claims 320 MiB of memory at each call.
      this.store.load(chunk, { format: 'nt', lenient: true });
    }
    return this;
  }

  /** A bundled query, less what cannot match here. Users' terms and derived ones are not tracked, so they may occur. */
  pruned(query: string): string {
    return pruned(query, (id) => this.terms.has(id) || this.#added.has(id) || termFacts(id)?.isDerived !== false);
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
    const { variables, rows } = this.#run(this.pruned(bundledQuery(name)));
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
    const query = bundledQuery(name);
    for (const id of termsIn(query.slice(0, query.indexOf('WHERE')))) this.#added.add(id);
    this.store.update(this.pruned(query).replace(/^CONSTRUCT/m, 'INSERT'));
  }
}
