import { subtractTags, type TagSet } from '../../model/tags.ts';
import type { Booked } from '../load.ts';
import { type IndexedPort, prebuiltTags, type Substrate } from '../substrate.ts';
import { Tariff } from './prices.ts';
import { scratchFloats } from './scratch.ts';

/**
 * The bandwidth and tags that are free at each port as the search goes. A search reaches few ports of a large
 * federation, so the booked load of a port is read only when the search first asks about it.
 */
export class Availability {
  /** Per port: the bandwidth that one more circuit may take, -1 if there can be none, NaN until first asked. */
  readonly spares: Float64Array;
  /** Per port: its free bandwidth, then its free circuits. */
  readonly #left: Float64Array;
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
