import { type TagRule, tagRuleOf } from '../model/allowed-tags.ts';
import type { Domain, NodeKind, Pool, Port } from '../model/domain.ts';
import { countTags, intersectTags, subtractTags, type TagSet, tagRange, uniteTags } from '../model/tags.ts';
import { Wiring } from '../model/wiring.ts';
import { Directory } from './directory.ts';
import { HostIndex } from './hosts.ts';

/** Two ports in different domains, each of which names the other. */
export interface Wire {
  readonly a: string;
  readonly b: string;
  readonly domains: readonly [string, string];
  /** The smaller of the two ports' figures; absent if neither states one. */
  readonly bandwidth?: number;
}

/** A port with the rules of its domain worked in. Domains, ports and scopes are positions in the substrate's arrays. */
export interface IndexedPort extends TagRule {
  readonly index: number;
  readonly id: string;
  readonly advertised: Port;
  readonly domain: number;
  /** Where its tags are held: the domain, or a scope of its own if the domain translates. */
  readonly scope: number;
  readonly bandwidth: number;
  /** The most circuits that a translator's inner pool lets it carry. */
  readonly circuits: number;
}

/** A pool and its site. */
export interface IndexedPool {
  readonly index: number;
  readonly advertised: Pool;
  readonly site: number;
}

/** The federation as an immutable index for searching. Each wire is two arcs, one in each direction. */
export class Substrate {
  readonly ports: IndexedPort[] = [];
  readonly pools: IndexedPool[] = [];
  readonly hosts: HostIndex<IndexedPool>;
  readonly wires: Wire[] = [];
  readonly wiring = new Wiring(
    (id) => this.portOf(id),
    () => this.ports,
  );
  readonly poolsOfKind: Record<NodeKind, IndexedPool[]> = { vm: [], 'bare-metal': [], volume: [] };
  readonly multipointDomains: number[] = [];
  /** The arcs that leave domain `s` are those from `firstArc[s]` up to `firstArc[s + 1]`. */
  readonly firstArc: Int32Array;
  readonly arcHead: Int32Array;
  readonly arcExit: Int32Array;
  readonly arcEntry: Int32Array;
  readonly arcReverse: Int32Array;
  /** How many tags both ends of the wire let pass. */
  readonly arcTagCount: Int32Array;
  readonly #portsOfDomain: IndexedPort[][] = [];
  readonly #poolsOfSite: IndexedPool[][] = [];
  readonly #domainById = new Map<string, number>();
  readonly #portById = new Map<string, IndexedPort>();
  readonly #poolById = new Map<string, IndexedPool>();
  #directory: Directory<IndexedPort> | undefined;

  constructor(readonly domains: readonly Domain[]) {
    for (const [position, domain] of domains.entries()) this.#index(domain, position);
    this.hosts = new HostIndex(this.pools);
    const exits: IndexedPort[] = [];
    const entries: IndexedPort[] = [];
    /** Where each port's arcs begin. */
    const firstOfPort: number[] = [];
    this.firstArc = new Int32Array(domains.length + 1);
    for (const [domain, ports] of this.#portsOfDomain.entries()) {
      for (const exit of ports) {
        firstOfPort.push(exits.length);
        for (const entry of this.wiring.peersOf(exit)) {
          exits.push(exit);
          entries.push(entry);
          if (exit.index < entry.index) this.wires.push(this.#wire(exit, entry));
        }
      }
      this.firstArc[domain + 1] = exits.length;
    }
    const perArc = (value: (exit: IndexedPort, entry: IndexedPort) => number): Int32Array =>
      new Int32Array(exits.map((exit, arc) => value(exit, entries[arc] as IndexedPort)));
    this.arcHead = perArc((_, entry) => entry.domain);
    this.arcExit = perArc((exit) => exit.index);
    this.arcEntry = perArc((_, entry) => entry.index);
    this.arcReverse = perArc((exit, entry) => entries.indexOf(exit, firstOfPort[entry.index]));
    this.arcTagCount = perArc((exit, entry) => countTags(intersectTags(exit.tags, entry.tags)));
  }

  /** Every spelling by which a request may name a domain or a port. */
  get directory(): Directory<IndexedPort> {
    this.#directory ??= new Directory(this.domains, this.ports);
    return this.#directory;
  }

  findDomain(name: string): Domain | undefined {
    return this.domains[this.findDomainIndex(name) ?? -1];
  }

  findPort(name: string): { domain: Domain; port: Port } | undefined {
    const port = this.resolvePort(name);
    return port && { domain: this.domain(port.domain), port: port.advertised };
  }

  findDomainIndex(name: string): number | undefined {
    return this.domainIndexOf(name) ?? this.directory.domain(name);
  }

  resolvePort(name: string): IndexedPort | undefined {
    return this.portOf(name) ?? this.directory.port(name);
  }

  domainIndexOf(id: string): number | undefined {
    return this.#domainById.get(id);
  }

  domainOf(id: string): Domain | undefined {
    return this.domains[this.domainIndexOf(id) ?? -1];
  }

  portOf(id: string): IndexedPort | undefined {
    return this.#portById.get(id);
  }

  poolOf(id: string): IndexedPool | undefined {
    return this.#poolById.get(id);
  }

  domain(domain: number): Domain {
    return this.domains[domain] as Domain;
  }

  port(index: number | undefined): IndexedPort {
    return this.ports[index as number] as IndexedPort;
  }

  portsAt(domain: number): readonly IndexedPort[] {
    return this.#portsOfDomain[domain] ?? [];
  }

  poolsAt(domain: number): readonly IndexedPool[] {
    return this.#poolsOfSite[domain] ?? [];
  }

  /** The IRI on which a scope's tags are claimed. */
  scopeId(scope: number): string {
    return scope < this.domains.length ? this.domain(scope).id : this.port(scope - this.domains.length).id;
  }

  #index(domain: Domain, position: number): void {
    this.#domainById.set(domain.id, position);
    if (domain.multipoint) this.multipointDomains.push(position);
    const prebuilt = prebuiltTags(domain);
    const ports = domain.ports.map((port) => {
      const index = this.ports.length;
      const { tags, binds, inner } = tagRuleOf(domain, port);
      const indexed: IndexedPort = {
        index,
        id: port.id,
        advertised: port,
        domain: position,
        scope: domain.translates ? this.domains.length + index : position,
        bandwidth: port.bandwidth ?? Number.POSITIVE_INFINITY,
        circuits: port.tags && !binds ? countTags(inner) - (port.usedCircuits ?? 0) : Number.POSITIVE_INFINITY,
        tags: subtractTags(tags, uniteTags(domain.translates ? [] : prebuilt, port.usedTags ?? [])),
        binds,
        inner,
      };
      this.ports.push(indexed);
      this.#portById.set(port.id, indexed);
      return indexed;
    });
    const pools = domain.pools.map((pool) => {
      const indexed: IndexedPool = { index: this.pools.length, advertised: pool, site: position };
      this.pools.push(indexed);
      this.poolsOfKind[pool.kind].push(indexed);
      this.#poolById.set(pool.id, indexed);
      return indexed;
    });
    this.#portsOfDomain.push(ports);
    this.#poolsOfSite.push(pools);
  }

  #wire(a: IndexedPort, b: IndexedPort): Wire {
    const bandwidth = Math.min(a.bandwidth, b.bandwidth);
    const domains = [this.domain(a.domain).id, this.domain(b.domain).id] as const;
    return { a: a.id, b: b.id, domains, ...(Number.isFinite(bandwidth) && { bandwidth }) };
  }
}

/** The fixed VLAN on which a domain's volumes are reached. */
export function storageTag({ pools, ports }: Domain): number | undefined {
  const volumes = pools.filter(({ kind }) => kind === 'volume');
  return ports.find((port) => port.fixedTag !== undefined && volumes.some(({ id }) => port.pools.includes(id)))
    ?.fixedTag;
}

/** Real pools overlap these tags, and a private circuit given one would be joined to strangers. */
export function prebuiltTags(domain: Domain): TagSet {
  const storage = storageTag(domain);
  return storage === undefined ? domain.sharedTags : uniteTags(domain.sharedTags, tagRange(storage));
}
