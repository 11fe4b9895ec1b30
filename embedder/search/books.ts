import { POOL_MEASURES } from '../../model/domain.ts';
import { subtractTags, type TagSet } from '../../model/tags.ts';
import type { Booked } from '../load.ts';
import { type Gate, type Offer, prebuiltTags, type Substrate } from '../substrate.ts';
import { Tariff } from './prices.ts';
import { scratchFloats } from './scratch.ts';

const MEASURES = POOL_MEASURES.length;

/** What is free as the search goes. It reads the booked load only for the ports and pools that the search reaches. */
export class Books {
  /** Per gate: the bandwidth that one more circuit may take, -1 if there can be none, NaN until first asked. */
  readonly spares: Float64Array;
  /** Per gate: its free bandwidth, then its free circuits. */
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
    const gates = substrate.gates.length;
    this.spares = scratchFloats(gates).fill(Number.NaN);
    this.#left = scratchFloats(2 * gates);
    this.#pools = scratchFloats(substrate.offers.length * MEASURES).fill(Number.NaN);
  }

  spare(gate: number): number {
    const spare = this.spares[gate]!;
    return Number.isNaN(spare) ? this.#readGate(this.substrate.gate(gate)) : spare;
  }

  /** Takes a circuit's bandwidth from a gate, or with `count` -1 gives it back. */
  carry(gate: number, bandwidth: number, count: 1 | -1): void {
    this.spare(gate);
    this.#settle(gate, this.#left[2 * gate]! - count * bandwidth, this.#left[2 * gate + 1]! - count);
  }

  /** The tags that the gate lets pass and that no other slice holds in its scope. */
  freeTags(gate: Gate): TagSet {
    let tags = this.#tags.get(gate.index);
    if (!tags) {
      tags = subtractTags(gate.tags, this.booked.tags(this.substrate.scopeId(gate.scope)));
      this.#tags.set(gate.index, tags);
    }
    return tags;
  }

  freeLocalTags(site: number): TagSet {
    const domain = this.substrate.domain(site);
    return subtractTags(subtractTags(domain.localTags, prebuiltTags(domain)), this.booked.tags(domain.id));
  }

  /** What is left of a pool in the `measure`th of `POOL_MEASURES`. */
  free(offer: Offer, measure: number): number {
    const at = offer.index * MEASURES + measure;
    if (Number.isNaN(this.#pools[at])) {
      const capacity = offer.capacity[measure]!;
      const used = Number.isFinite(capacity) ? this.booked.amount(POOL_MEASURES[measure]!, offer.pool.id) : 0;
      this.#pools[at] = Math.max(0, capacity - used);
    }
    return this.#pools[at]!;
  }

  charge(offer: Offer, measure: number, amount: number): void {
    this.#pools[offer.index * MEASURES + measure] = this.free(offer, measure) - amount;
  }

  #readGate({ index, id, site, bandwidth, circuits }: Gate): number {
    const { booked, failed } = this;
    if (failed.size > 0 && (failed.has(id) || failed.has(this.substrate.domain(site).id))) {
      return this.#settle(index, 0, 0);
    }
    return this.#settle(
      index,
      Math.max(0, bandwidth - booked.amount('bandwidth', id)),
      Number.isFinite(circuits) ? circuits - booked.amount('circuits', id) : circuits,
    );
  }

  #settle(gate: number, bandwidth: number, circuits: number): number {
    this.#left[2 * gate] = bandwidth;
    this.#left[2 * gate + 1] = circuits;
    this.spares[gate] = circuits > 0 ? bandwidth : -1;
    return this.spares[gate];
  }
}
