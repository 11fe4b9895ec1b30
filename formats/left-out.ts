import type { Domain } from '../model/domain.ts';
import type { Description } from '../ontology/description.ts';
import { GraphBuilder, literal } from '../ontology/graph-builder.ts';
import { UnreadableError } from '../ontology/unreadable.ts';
import { advertisementGraph } from '../reasoner/advertisement-graph.ts';

/**
 * What a reader could not use of a topology. One bad port should not cost a whole network, so each fault is stated in
 * the graph, where validation finds it and warns.
 */
export class LeftOut {
  readonly #notes = new GraphBuilder();
  readonly #lines = new Map<string, number>();

  constructor(readonly file: string) {}

  note(owner: string, what: string, problem: string, line: number | undefined): void {
    const id = `${owner}/left-out/${this.#notes.quads.length / 2}`;
    this.#notes.describe(id, { 'sv:leftOut': literal(what), 'sv:because': literal(problem) });
    if (line !== undefined) this.#lines.set(id, line);
  }

  /** What `read` gives, or nothing if it finds a fault. Passing a limit still ends the whole reading. */
  tolerate<T>(owner: string, what: string, read: () => T): T | undefined {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof UnreadableError) || error.code === 'too-large') throw error;
      this.note(owner, what, error.problem, error.line);
      return undefined;
    }
  }

  /** The advertisement of the domains, with the notes. */
  advertise(domains: readonly Domain[]): Description {
    return { name: this.file, graph: advertisementGraph(domains).concat(this.#notes.quads), lines: this.#lines };
  }
}
