import { POOL_MEASURES } from '../../model/domain.ts';
import { subtractTags, type TagSet } from '../../model/tags.ts';
import type { Booked } from '../load.ts';
import { type IndexedPool, type IndexedPort, prebuiltTags, type Substrate } from '../substrate.ts';
import { Tariff } from './prices.ts';
import { scratchFloats } from './scratch.ts';

const MEASURES = POOL_MEASURES.length;

/** What is free as the search goes. It reads the booked load only for the ports and pools that the search reaches. */
export class Availability {
  /** Per port: the bandwidth that one more circuit may take, -1 if there can be none, NaN until first asked. */
  readonly spares: Float64Array;
  /** Per port: its free bandwidth, then its free circuits. */
  readonly #left: Float64Array;
  readonly #pools: Float64Array;
  readonly tariff: Tariff;
  readonly #tags = new Map<number, TagSet>();

  constructor(
    readonly substrate: Substrate,
    readonly booked: Booked,
    readonly failed: ReadonlySet<string>,
  ) {
    this.tariff = Tariff.of(substrate);
    const ports = substrate.ports.length;
    this.spares = scratchFloats(ports).fill(Number.NaN);
    this.#left = scratchFloats(2 * ports);
    this.#pools = scratchFloats(substrate.pools.length * MEASURES).fill(Number.NaN);
  }

  spare(port: number): number {
    const spare = this.spares[port]!;
    return Number.isNaN(spare) ? this.#readPort(this.substrate.port(port)) : spare;
  }

  /** Takes a circuit's bandwidth from a port, or with `count` -1 gives it back. */
  carry(port: number, bandwidth: number, count: 1 | -1): void {
    this.spare(port);
    this.#settle(port, this.#left[2 * port]! - count * bandwidth, this.#left[2 * port + 1]! - count);
  }

  /** The tags that the port lets pass and that no other slice holds in its scope. */
  freeTags(port: IndexedPort): TagSet {
    let tags = this.#tags.get(port.index);
    if (!tags) {
      tags = subtractTags(port.tags, this.booked.tags(this.substrate.scopeId(port.scope)));
      this.#tags.set(port.index, tags);
    }
    return tags;
  }

  freeLocalTags(site: number): TagSet {
    const domain = this.substrate.domain(site);
    return subtractTags(subtractTags(domain.localTags, prebuiltTags(domain)), this.booked.tags(domain.id));
  }

  /** What is left of a pool in the `measure`th of `POOL_MEASURES`. */
  free(pool: IndexedPool, measure: number): number {
    const at = pool.index * MEASURES + measure;
    if (Number.isNaN(this.#pools[at])) {
      const capacity = pool.capacity[measure]!;
      const used = Number.isFinite(capacity) ? this.booked.amount(POOL_MEASURES[measure]!, pool.advertised.id) : 0;
      this.#pools[at] = Math.max(0, capacity - used);
    }
    return this.#pools[at]!;
  }

  charge(pool: IndexedPool, measure: number, amount: number): void {
    this.#pools[pool.index * MEASURES + measure] = this.free(pool, measure) - amount;
  }

  #readPort({ index, id, domain, bandwidth, circuits }: IndexedPort): number {
    const { booked, failed } = this;
    if (failed.size > 0 && (failed.has(id) || failed.has(this.substrate.domain(domain).id))) {
      return this.#settle(index, 0, 0);
    }
    return this.#settle(
      index,
      Math.max(0, bandwidth - booked.amount('bandwidth', id)),
      Number.isFinite(circuits) ? circuits - booked.amount('circuits', id) : circuits,
    );
  }

  #settle(port: number, bandwidth: number, circuits: number): number {
    this.#left[2 * port] = bandwidth;
    this.#left[2 * port + 1] = circuits;
    this.spares[port] = circuits > 0 ? bandwidth : -1;
    return this.spares[port];
  }
}
