import { createRequire } from 'node:module';
import type * as Oxigraph from 'oxigraph';

export type Store = Oxigraph.Store & { free(): void };

const require = createRequire(import.meta.url);
let oxigraph: typeof Oxigraph | undefined;

/** About what a store and its queries need for each byte of N-Triples. */
const ROOM_PER_BYTE = 4;
const MOST_RESERVED = 2 ** 30;
let reserved = 2 ** 21;

/** An empty store with room for `bytes` of N-Triples. The engine is loaded on first use. */
export function openStore(bytes: number): Store {
  oxigraph ??= require('oxigraph') as typeof Oxigraph;
  const store = new oxigraph.Store() as Store;
  if (bytes * ROOM_PER_BYTE <= reserved || reserved === MOST_RESERVED) return store;
  reserved = Math.min(Math.ceil(bytes * ROOM_PER_BYTE * 1.25), MOST_RESERVED);
  makeRoom(store, reserved);
  return store;
}

/**
 * The engine grows its memory 64 KiB at a time, and each step invites a full garbage collection, which made large
 * documents ten times slower. Handing it one big input grows the memory in one step, and the room stays free for reuse.
 */
export function makeRoom(store: Oxigraph.Store, bytes: number): void {
  try {
    store.load(new Uint8Array(bytes), { format: 'nt' });
  } catch {
    // As intended: the input is refused at its first byte.
  }
}
