import { UnreadableError } from '../../ontology/unreadable.ts';

/** Small enough that the pieces of text are collected while they are young. */
const CHUNK_SIZE = 2 ** 16;
const MAX_SIZE = 2 ** 29;

/** N-Triples for a store, kept as bytes outside the heap. */
export class TripleChunks {
  readonly #chunks: Uint8Array[] = [];
  #size = 0;
  #text = '';

  /** `name` is the document's, for when it grows too large. */
  constructor(private readonly name: string) {}

  add(subject: string, predicate: string, object: string): void {
    this.#text += `${subject} ${predicate} ${object} .\n`;
    if (this.#text.length >= CHUNK_SIZE) this.#flush();
  }

  finish(): { chunks: Uint8Array[]; size: number } {
    this.#flush();
    return { chunks: this.#chunks, size: this.#size };
  }

  #flush(): void {
    const chunk = Buffer.from(this.#text);
    this.#chunks.push(chunk);
    this.#text = '';
    this.#size += chunk.length;
    if (this.#size <= MAX_SIZE) return;
    const problem = `with what it implies, it is over ${MAX_SIZE / 2 ** 20} MiB of triples`;
    throw new UnreadableError(this.name, problem, undefined, 'too-large');
  }
}
