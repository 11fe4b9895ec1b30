import { sum } from '../model/collections.ts';
import type { EmbeddingWorkload } from './embedding-workload.ts';

/** About how many of the latest requests the rate of refusals is taken over. Chosen by hand. */
const MEMORY = 100;
/** How many others a request of the mean size keeps out, per unit of that rate. Fitted on `bench/embedding/workloads.js`. */
const DISPLACEMENT = 2;

/**
 * In a full network, one large request that stays long keeps several others out. This declines a request that is likely
 * to keep out more than one. It goes only by the requests so far, and declines nothing while all of them fit.
 */
export class Admission {
  #requests = 0;
  #totalSize = 0;
  #refusalRate = 0;

  /** To be asked once for each request, in order. */
  admits({ nodes, links, lifetime }: EmbeddingWorkload['requests'][number]): boolean {
    const size = lifetime * (sum(nodes.map(({ cpu = 0 }) => cpu)) + sum(links.map(({ bandwidth }) => bandwidth)));
    this.#requests++;
    this.#totalSize += size;
    return DISPLACEMENT * this.#refusalRate * size <= this.#totalSize / this.#requests;
  }

  record(wasAccepted: boolean): void {
    this.#refusalRate += (Number(!wasAccepted) - this.#refusalRate) / MEMORY;
  }
}
