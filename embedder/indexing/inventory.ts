import { circuitRuleOf, type TagRule } from '../../model/allowed-tags.ts';
import { type Domain, type Pool, type Port, switchesOf } from '../../model/domain.ts';
import { countTags } from '../../model/tags.ts';
import { isGeniUrn } from '../../model/wiring.ts';

/** Domains, switches, ports and scopes are all known by their positions in the substrate's arrays. */
export interface IndexedSwitch {
  /** The device, or the domain if that is one switch. */
  readonly id: string;
  readonly domain: number;
  readonly translates: boolean;
}

/** A port with the rules of its switch worked in. */
export interface IndexedPort extends TagRule {
  readonly index: number;
  readonly id: string;
  readonly advertised: Port;
  readonly domain: number;
  readonly switch: number;
  /** Where its tags are held: its switch, or a scope of its own if the switch translates. */
  readonly scope: number;
  readonly bandwidth: number;
  /** The most circuits that it carries: one if it is untagged, or as many as a translator's inner pool has tags. */
  readonly circuits: number;
  readonly linksByUrn: boolean;
}

/** A pool, its site, and the switch that its nodes attach to. */
export interface IndexedPool {
  readonly index: number;
  readonly advertised: Pool;
  readonly site: number;
  readonly switch: number;
}

/**
 * Numbers the switches, ports and pools of a federation. Each domain's main switch has the domain's own number, and the
 * other switches follow. The numbers depend only on the domains, never on a `previous` inventory, which only saves work.
 */
export class Inventory {
  readonly switches: IndexedSwitch[] = [];
  readonly ports: IndexedPort[] = [];
  readonly pools: IndexedPool[] = [];
  readonly switchesByDomain: number[][] = [];
  readonly portsByDomain: (readonly IndexedPort[])[] = [];
  readonly portsBySwitch: (readonly IndexedPort[])[] = [];
  readonly poolsByDomain: IndexedPool[][] = [];
  readonly domainById = new Map<string, number>();
  readonly poolById = new Map<string, IndexedPool>();
  /** For each port, its index in the previous inventory, and the other way round. -1 if its domain has changed. */
  readonly formerIndex: Int32Array;
  readonly laterIndex: Int32Array;
  /** A number for each port id ever seen. Inventories hand this map on, because filling one anew is slow. */
  readonly #serials: Map<string, number>;
  readonly #serialOfPort: Int32Array;
  readonly #portOfSerial: Int32Array;

  constructor(
    readonly domains: readonly Domain[],
    previous?: Inventory,
  ) {
    // Ids that were withdrawn stay in the map, so it is started afresh once they are half of it.
    const reusable = previous && previous.#serials.size <= 2 * previous.ports.length ? previous : undefined;
    this.#serials = reusable ? reusable.#serials : new Map();
    this.laterIndex = new Int32Array(previous?.ports.length ?? 0).fill(-1);
    this.formerIndex = new Int32Array(domains.reduce((count, { ports }) => count + ports.length, 0));
    this.#serialOfPort = new Int32Array(this.formerIndex.length);
    this.#numberSwitches();
    for (const [position, domain] of domains.entries()) {
      const before = reusable?.domainById.get(domain.id) ?? -1;
      this.#addDomain(
        position,
        reusable?.domains[before] === domain ? reusable.portsByDomain[before] : undefined,
        reusable,
      );
    }
    this.#portOfSerial = new Int32Array(this.#serials.size).fill(-1);
    for (let index = 0; index < this.ports.length; index++) this.#portOfSerial[this.#serialOfPort[index]!] = index;
  }

  portOf(id: string): IndexedPort | undefined {
    const index = this.#portOfSerial[this.#serials.get(id) ?? this.#portOfSerial.length] ?? -1;
    return index < 0 ? undefined : this.ports[index];
  }

  #numberSwitches(): void {
    const further: IndexedSwitch[] = [];
    for (const [position, domain] of this.domains.entries()) {
      const own = switchesOf(domain).map(({ id, translates }, rank) => {
        const indexed = { id, domain: position, translates };
        return rank === 0 ? this.switches.push(indexed) - 1 : this.domains.length + further.push(indexed) - 1;
      });
      this.switchesByDomain.push(own);
    }
    for (const indexed of further) this.switches.push(indexed);
    for (const _ of this.switches) this.portsBySwitch.push([]);
  }

  #addDomain(position: number, formerPorts: readonly IndexedPort[] | undefined, previous: Inventory | undefined): void {
    const domain = this.domains[position]!;
    const own = this.switchesByDomain[position]!;
    const switchNamed = (id: string | undefined): number =>
      own.length === 1 ? position : (own.find((at) => this.switches[at]!.id === id) ?? position);
    this.domainById.set(domain.id, position);
    const first = this.ports.length;
    const former = formerPorts?.[0];
    const hasMoved =
      former?.index !== first ||
      former.domain !== position ||
      own.length > 1 ||
      previous?.switches.length !== this.switches.length;
    const ports =
      formerPorts && !hasMoved
        ? formerPorts
        : domain.ports.map((port, rank) =>
            this.#indexed(port, first + rank, switchNamed(port.device), formerPorts?.[rank]),
          );
    for (let rank = 0; rank < ports.length; rank++) {
      const formerIndex = former ? former.index + rank : -1;
      this.ports.push(ports[rank]!);
      this.formerIndex[first + rank] = formerIndex;
      if (former) this.laterIndex[formerIndex] = first + rank;
      this.#serialOfPort[first + rank] = former
        ? previous!.#serialOfPort[formerIndex]!
        : this.#serialOf(ports[rank]!.id);
    }
    for (const at of own)
      this.portsBySwitch[at] = own.length === 1 ? ports : ports.filter((port) => port.switch === at);
    const pools = domain.pools.map((pool) => {
      const at = switchNamed(domain.switches?.find(({ pools }) => pools.includes(pool.id))?.id);
      const indexed = { index: this.pools.length, advertised: pool, site: position, switch: at };
      this.pools.push(indexed);
      this.poolById.set(pool.id, indexed);
      return indexed;
    });
    this.portsByDomain.push(ports);
    this.poolsByDomain.push(pools);
  }

  #indexed(port: Port, index: number, at: number, former: IndexedPort | undefined): IndexedPort {
    const { domain, translates } = this.switches[at]!;
    const { tags, binds, inner, circuits, bandwidth, linksByUrn } = former ?? rulesOf(this.domains[domain]!, port);
    const scope = translates ? this.switches.length + index : at;
    const id = (former ?? port).id;
    return {
      index,
      id,
      advertised: port,
      domain,
      switch: at,
      scope,
      bandwidth,
      circuits,
      tags,
      binds,
      inner,
      linksByUrn,
    };
  }

  #serialOf(id: string): number {
    if (!this.#serials.has(id)) this.#serials.set(id, this.#serials.size);
    return this.#serials.get(id)!;
  }
}

function rulesOf(domain: Domain, port: Port): TagRule & Pick<IndexedPort, 'bandwidth' | 'circuits' | 'linksByUrn'> {
  const { tags, binds, inner } = circuitRuleOf(domain, port);
  const pooled = port.tags && !binds ? countTags(inner) : Number.POSITIVE_INFINITY;
  return {
    bandwidth: port.bandwidth ?? Number.POSITIVE_INFINITY,
    circuits: (port.untagged ? Math.min(1, pooled) : pooled) - (port.usedCircuits ?? 0),
    tags,
    binds,
    inner,
    linksByUrn: port.linkTo.some(isGeniUrn),
  };
}
