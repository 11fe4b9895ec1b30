import type { Store } from 'oxigraph';
import type { PackedGraph } from '../../ontology/packed-graph.ts';
import { makeRoom } from './engine.ts';
import { literalWithId } from './literals.ts';
import type { Needs } from './needs.ts';

/** Real advertisements hold IRIs that a strict reader refuses. `no_transaction` would reserve 160 MiB for each load. */
export const N_TRIPLES = { format: 'nt', lenient: true } as const;

/** Characters in one load: enough to make the cost of starting it negligible. */
const BATCH_SIZE = 2 ** 20;
/** The engine's memory is grown in steps of this many loads. */
const LOADS_PER_STEP = 8;

/** Puts graphs into a store, each under its name and also into the default graph. Small ones share a load. */
export class Loader {
  #text = '';
  #empty: string[] = [];
  #graphs = 0;
  #fullLoads = 0;

  constructor(private readonly store: Store) {}

  /** Adds the triples that are `wanted` and were not `held` after an earlier call, and returns their number. */
  add(name: string, { terms, triples }: PackedGraph, wanted: Needs, held?: Needs): number {
    // A load makes its blank nodes anew, so all the triples that have one go into the first.
    const isAmong = (needs: Needs | undefined): boolean[] =>
      terms.map((id) => needs !== undefined && (needs === 'everything' || needs.has(id) || id.startsWith('_:')));
    const [isWanted, isHeld] = [isAmong(wanted), isAmong(held)];
    const scope = `g${this.#graphs++}`;
    const written: string[] = [];
    const write = (place: number): string => (written[place] ??= spelled(terms[place] as string, `${scope}n${place}`));
    const graph = ` <${name}> .\n`;
    let count = 0;
    for (let at = 0; at < triples.length; at += 3) {
      const [s, p, o] = [triples[at] as number, triples[at + 1] as number, triples[at + 2] as number];
      if (!(isWanted[s] || isWanted[p] || isWanted[o]) || isHeld[s] || isHeld[p] || isHeld[o]) continue;
      const triple = `${write(s)} ${write(p)} ${write(o)}`;
      this.#text += `${triple}${graph}${triple} .\n`;
      count++;
    }
    if (count === 0 && !held) this.#empty.push(name);
    if (this.#text.length < BATCH_SIZE) return count;
    if (this.#fullLoads++ % LOADS_PER_STEP === 0) makeRoom(this.store, 2 * BATCH_SIZE * LOADS_PER_STEP);
    this.flush();
    return count;
  }

  /** The store, with all that has been added. */
  flush(): Store {
    const [text, empty] = [this.#text, this.#empty];
    [this.#text, this.#empty] = ['', []];
    if (text) this.store.load(text, { ...N_TRIPLES, format: 'nq' });
    for (const name of empty) this.store.update(`CREATE SILENT GRAPH <${name}>`);
    return this.store;
  }
}

function spelled(id: string, blank: string): string {
  if (id.startsWith('_:')) return `_:${blank}`;
  return id.startsWith('"') ? literalWithId(id) : `<${id}>`;
}
