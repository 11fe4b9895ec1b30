import { defaultGraph, type NamedNode, namedNode, Store } from 'oxigraph';
import type { Graph } from '../../../ontology/description.ts';
import type { PackedGraph } from '../../../ontology/packed-graph.ts';
import { writeNTriples } from '../../../ontology/write.ts';
import { Loader, N_TRIPLES } from '../../../reasoner/sparql/loader.ts';
import type { Needs } from '../../../reasoner/sparql/needs.ts';

/** Oxigraph never frees what is deleted. Past this many triples, and more than it holds, a fresh store is better. */
const MOST_DELETED = 250_000;

/** Named graphs, and a default graph that holds each of their triples once. Oxigraph's own union would repeat them. */
export class QuadStore {
  readonly #loader = new Loader(new Store());
  /** The number of triples in each named graph. */
  readonly #sizes = new Map<string, number>();
  readonly #parts = new Map<string, ReadonlySet<string>>();
  #deleted = 0;
  #scratches = 0;

  get store(): Store {
    return this.#loader.flush();
  }

  /** Loads now what has been added, so that no query spends its time on that. */
  flush(): void {
    this.#loader.flush();
  }

  get isBloated(): boolean {
    return this.#deleted > MOST_DELETED && this.#deleted > [...this.#sizes.values()].reduce((a, b) => a + b, 0);
  }

  has(name: string): boolean {
    return this.#sizes.has(name);
  }

  /** Adds those triples of a graph that are `wanted`, and were not among those `held` already. */
  add(name: string, graph: PackedGraph, wanted: Needs = 'everything', held?: Needs): void {
    this.#sizes.set(name, (this.#sizes.get(name) ?? 0) + this.#loader.add(name, graph, wanted, held));
  }

  remove(name: string): void {
    if (this.has(name)) this.#forget(namedNode(name), this.#sizes.get(name) ?? 0);
    this.#sizes.delete(name);
  }

  /** Sets parts of a graph, by their keys, and touches only what differs. Parts share no triple and have no blank node. */
  patch(name: string, parts: Iterable<readonly [key: string, part: Graph]>): void {
    const [added, removed]: [string[], string[]] = [[], []];
    for (const [key, part] of parts) {
      const before = this.#parts.get(`${name} ${key}`);
      const after = new Set(writeNTriples(part).match(/[^\n]+\n/g));
      for (const line of before ?? []) if (!after.has(line)) removed.push(line);
      for (const line of after) if (!before?.has(line)) added.push(line);
      if (after.size > 0) this.#parts.set(`${name} ${key}`, after);
      else this.#parts.delete(`${name} ${key}`);
    }
    const graph = namedNode(name);
    if (removed.length > 0) {
      const scratch = this.#scratch();
      this.store.load(removed.join(''), { ...N_TRIPLES, to_graph_name: scratch });
      this.store.update(`DELETE { GRAPH ${graph} { ?s ?p ?o } } WHERE { GRAPH ${scratch} { ?s ?p ?o } }`);
      this.#forget(scratch, removed.length);
    }
    if (!this.has(name)) this.store.update(`CREATE GRAPH ${graph}`);
    for (const to_graph_name of [graph, defaultGraph()])
      this.store.load(added.join(''), { ...N_TRIPLES, to_graph_name });
    this.#sizes.set(name, (this.#sizes.get(name) ?? 0) + added.length - removed.length);
  }

  /** Lends one graph that holds each triple of some named graphs once. */
  async withMerged<T>(names: readonly string[], use: (merged: NamedNode) => Promise<T>): Promise<T> {
    if (names.length === 1) return use(namedNode(names[0] as string));
    const merged = this.#scratch();
    for (const name of names) {
      this.store.update(`ADD ${namedNode(name)} TO ${merged}`);
      this.#deleted += this.#sizes.get(name) ?? 0;
    }
    try {
      return await use(merged);
    } finally {
      this.store.update(`DROP SILENT GRAPH ${merged}`);
    }
  }

  /** A new name each time, since reading a graph also walks over all that it ever held. */
  #scratch(): NamedNode {
    return namedNode(`urn:selvedge:scratch:${this.#scratches++}`);
  }

  /** Drops a graph, and takes from the default graph the triples that no other graph holds. */
  #forget(graph: NamedNode, size: number): void {
    this.store.update(`
      DELETE { ?s ?p ?o } WHERE {
        GRAPH ${graph} { ?s ?p ?o }
        FILTER NOT EXISTS { GRAPH ?other { ?s ?p ?o } FILTER (!sameTerm(?other, ${graph})) }
      };
      DROP SILENT GRAPH ${graph}`);
    this.#deleted += size;
  }
}
