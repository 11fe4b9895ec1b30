import { prebuiltTags } from '../../model/domain.ts';
import { bookedRates } from '../../model/paths.ts';
import { subtractTags, type TagSet } from '../../model/tags.ts';
import { type Booked, IDLE } from '../load.ts';
import type { IndexedPort, Substrate } from '../substrate.ts';
import { Tariff } from './prices.ts';
import type { Limits } from './routing/limits.ts';
import { leavesBy, type Route } from './routing/route.ts';
import { scratchFloats } from './scratch.ts';

/**
 * The bandwidth and tags that are free at each port as the search goes. A search reaches few ports of a large
 * federation, so the booked load of a port is read only when the search first asks about it.
 */
export class Availability {
  /** Per port: the bandwidth that one more circuit may take both ways, -1 if there can be none, NaN until first asked. */
  readonly spares: Float64Array;
  /** Per port: its free bandwidth outwards, then inwards, then its free circuits. */
  readonly #left: Float64Array;
  readonly tariff: Tariff;
  readonly #tags = new Map<number, TagSet>();
  /** Zero only while nothing is booked, failed or carried. */
  #departures: number;

  constructor(
    readonly substrate: Substrate,
    readonly booked: Booked,
    readonly failed: ReadonlySet<string>,
  ) {
    this.tariff = Tariff.of(substrate);
    this.#departures = booked === IDLE && failed.size === 0 ? 0 : 1;
    const ports = substrate.ports.length;
    this.spares = scratchFloats(ports).fill(Number.NaN);
    this.#left = scratchFloats(3 * ports);
  }

  spare(port: number): number {
    const spare = this.spares[port]!;
    return Number.isNaN(spare) ? this.#readPort(this.substrate.port(port)) : spare;
  }

  /** The free bandwidth of one direction, or -1 if the port can carry no more circuits. */
  spareOneWay(port: number, direction: 'outbound' | 'inbound'): number {
    return this.spare(port) < 0 ? -1 : this.#left[3 * port + (direction === 'inbound' ? 1 : 0)]!;
  }

  freeCircuits(port: number): number {
    return this.spare(port) < 0 ? 0 : this.#left[3 * port + 2]!;
  }

  hasRoom(port: number, outbound: number, inbound: number, circuits = 1): boolean {
    const spare = this.spare(port);
    if (outbound === inbound && circuits === 1) return spare >= outbound;
    const left = this.#left;
    return left[3 * port]! >= outbound && left[3 * port + 1]! >= inbound && left[3 * port + 2]! >= circuits;
  }

  /** What crossing an arc costs in resources that others may want. It orders routes of equal cost. */
  priceOf(arc: number, bandwidth: number): number {
    return this.tariff.price(arc, bandwidth, bandwidth === 0 ? 0 : this.spareOn(arc));
  }

  /** What both ends of an arc can spare in both directions. */
  spareOn(arc: number): number {
    const { arcExit, arcEntry, arcBandwidth } = this.substrate;
    return this.#departures === 0
      ? arcBandwidth[arc]!
      : Math.min(this.spare(arcExit[arc]!), this.spare(arcEntry[arc]!));
  }

  /** Takes a circuit's bandwidth from a port, or with `count` -1 gives it back. */
  carry(port: number, outbound: number, count: 1 | -1, inbound = outbound): void {
    this.#departures += count;
    this.spare(port);
    const left = this.#left;
    this.#settle(
      port,
      left[3 * port]! - count * outbound,
      left[3 * port + 1]! - count * inbound,
      left[3 * port + 2]! - count,
    );
  }

  carryRoute(route: Route, limits: Limits, count: 1 | -1): void {
    const [forward, back] = bookedRates(limits);
    for (const [position, port] of route.ports.entries()) {
      if (leavesBy(route, position)) this.carry(port, forward, count, back);
      else this.carry(port, back, count, forward);
    }
  }

  /** The tags that the port lets pass and that no other slice holds in its scope. */
  freeTags(port: IndexedPort): TagSet {
    if (this.booked === IDLE) return port.tags;
    let tags = this.#tags.get(port.index);
    if (!tags) {
      tags = subtractTags(port.tags, this.booked.tags(this.substrate.scopeId(port.scope)));
      this.#tags.set(port.index, tags);
    }
    return tags;
  }

  /** The tags for a link that stays on one switch. */
  freeLocalTags(at: number): TagSet {
    const { substrate } = this;
    const domain = substrate.domain(substrate.switch(at).domain);
    return subtractTags(subtractTags(domain.localTags, prebuiltTags(domain)), this.booked.tags(substrate.scopeId(at)));
  }

  /** Whether the port is out of service, or its switch or its domain is. */
  hasFailed({ id, domain, switch: at }: IndexedPort): boolean {
    const { failed, substrate } = this;
    return failed.size > 0 && [id, substrate.switch(at).id, substrate.domain(domain).id].some((id) => failed.has(id));
  }

  #readPort(port: IndexedPort): number {
    const { booked } = this;
    const { index, id, bandwidth, circuits } = port;
    if (this.hasFailed(port)) return this.#settle(index, 0, 0, 0);
    const free = bandwidth - booked.amount('bandwidth', id);
    return this.#settle(
      index,
      Math.max(0, free - booked.amount('outbound', id)),
      Math.max(0, free - booked.amount('inbound', id)),
      Number.isFinite(circuits) ? circuits - booked.amount('circuits', id) : circuits,
    );
  }

  #settle(port: number, outbound: number, inbound: number, circuits: number): number {
    this.#left[3 * port] = outbound;
    this.#left[3 * port + 1] = inbound;
    this.#left[3 * port + 2] = circuits;
    this.spares[port] = circuits > 0 ? Math.min(outbound, inbound) : -1;
    return this.spares[port];
  }
}
