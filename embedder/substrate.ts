import { compact } from '../model/collections.ts';
import type { Domain, NodeKind, Port } from '../model/domain.ts';
import { wireFigures } from '../model/metrics.ts';
import { Wiring } from '../model/wiring.ts';
import { Arcs } from './indexing/arcs.ts';
import { Directory, type NameTable } from './indexing/directory.ts';
import { HostIndex } from './indexing/hosts.ts';
import { type IndexedPool, type IndexedPort, type IndexedSwitch, Inventory } from './indexing/inventory.ts';

export type { IndexedPool, IndexedPort, IndexedSwitch };

/** Two ports on different switches, each of which names the other. */
export interface Wire extends Pick<Port, 'metric' | 'latency'> {
  readonly a: string;
  readonly b: string;
  readonly domains: readonly [string, string];
  /** The smaller of the two ports' figures; absent if neither states one. */
  readonly bandwidth?: number;
}

/** The federation as an immutable index for searching: a graph whose vertices are switches. */
export class Substrate extends Arcs {
  readonly switches: readonly IndexedSwitch[];
  readonly ports: readonly IndexedPort[];
  readonly pools: readonly IndexedPool[];
  readonly hosts: HostIndex<IndexedPool>;
  readonly wiring: Wiring<IndexedPort>;
  readonly poolsOfKind: Record<NodeKind, IndexedPool[]> = { vm: [], 'bare-metal': [], volume: [] };
  readonly #inventory: Inventory;
  #names: NameTable | undefined;
  #switchById: Map<string, IndexedSwitch> | undefined;
  #wires: Wire[] | undefined;
  #directory: Directory | undefined;

  /** What a `previous` substrate has worked out for the very same `Domain` objects is not worked out again. */
  constructor(
    readonly domains: readonly Domain[],
    previous?: Substrate,
  ) {
    const inventory = new Inventory(domains, previous ? previous.#inventory : undefined);
    const wiring = wiringOf(inventory);
    super(inventory, wiring, previous);
    this.#inventory = inventory;
    this.#names = previous ? previous.#names : undefined;
    this.wiring = wiring;
    this.switches = inventory.switches;
    this.ports = inventory.ports;
    this.pools = inventory.pools;
    this.hosts = new HostIndex(this.pools);
    for (const pool of this.pools) this.poolsOfKind[pool.advertised.kind].push(pool);
  }

  /** The wires between domains. */
  get wires(): readonly Wire[] {
    this.#wires ??= [...this.arcExit.keys()]
      .filter((arc) => !this.isInner(arc) && (this.arcExit[arc] as number) < (this.arcEntry[arc] as number))
      .map((arc) => this.#wire(this.port(this.arcExit[arc]), this.port(this.arcEntry[arc])));
    return this.#wires;
  }

  /** Every spelling by which a request may name a domain or a port. */
  get directory(): Directory {
    this.#directory ??= new Directory(this.domains, (id) => this.domainIndexOf(id), this.#names);
    this.#names = this.#directory.table;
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
    return this.domainIndexOf(name) ?? this.domainIndexOf(this.directory.find(name, 'domain') ?? name);
  }

  resolvePort(name: string): IndexedPort | undefined {
    return this.portOf(name) ?? this.portOf(this.directory.find(name, 'port') ?? name);
  }

  domainIndexOf(id: string): number | undefined {
    return this.#inventory.domainById.get(id);
  }

  domainOf(id: string): Domain | undefined {
    return this.domains[this.domainIndexOf(id) ?? -1];
  }

  portOf(id: string): IndexedPort | undefined {
    return this.#inventory.portOf(id);
  }

  switchOf(id: string): IndexedSwitch | undefined {
    this.#switchById ??= new Map(this.switches.map((device) => [device.id, device]));
    return this.#switchById.get(id);
  }

  poolOf(id: string): IndexedPool | undefined {
    return this.#inventory.poolById.get(id);
  }

  domain(domain: number): Domain {
    return this.domains[domain] as Domain;
  }

  port(index: number | undefined): IndexedPort {
    return this.ports[index as number] as IndexedPort;
  }

  portsAt(domain: number): readonly IndexedPort[] {
    return this.#inventory.portsByDomain[domain] ?? [];
  }

  poolsAt(domain: number): readonly IndexedPool[] {
    return this.#inventory.poolsByDomain[domain] ?? [];
  }

  switch(index: number | undefined): IndexedSwitch {
    return this.switches[index as number] as IndexedSwitch;
  }

  /** Whether a tree may branch at the switch. */
  canBranch(at: number): boolean {
    return this.domain(this.switch(at).domain).multipoint;
  }

  /** The arc from one port to another, by their ids. */
  arcBetween(exit: string, entry: string): number | undefined {
    const [near, far] = [this.portOf(exit), this.portOf(entry)];
    if (!near || !far) return undefined;
    const first = this.firstAtPort[near.index] as number;
    const offset = this.arcEntry.subarray(first, first + (this.countAtPort[near.index] as number)).indexOf(far.index);
    return offset < 0 ? undefined : first + offset;
  }

  /** Whether the switch that has this port can change a circuit's tag. */
  translatesAt(port: string): boolean {
    return this.switches[this.portOf(port)?.switch ?? -1]?.translates ?? false;
  }

  /** Whether tags can be claimed on this IRI. */
  hasScope(id: string): boolean {
    if ((this.domainIndexOf(id) ?? this.portOf(id)) !== undefined) return true;
    const device = this.switchOf(id);
    return device !== undefined && device !== this.switches[device.domain];
  }

  /** The main one first. */
  switchesAt(domain: number): readonly number[] {
    return this.#inventory.switchesByDomain[domain] ?? [];
  }

  /** The arcs that leave a domain's switches, inner ones included. */
  arcsFrom(domain: number): number[] {
    return this.switchesAt(domain).flatMap((at) => {
      const first = this.firstArc[at] as number;
      return Array.from({ length: (this.firstArc[at + 1] as number) - first }, (_, offset) => first + offset);
    });
  }

  /** What could cut a wire together with others: what its ends state, and running between the same two switches. */
  risksOf(arc: number): string[] {
    const ends = [this.port(this.arcExit[arc]), this.port(this.arcEntry[arc])];
    const switches = ends.map((end) => this.switch(end.switch).id).sort();
    return [...new Set(ends.flatMap(({ advertised }) => advertised.risks ?? [])), switches.join(' ')];
  }

  /** The IRI on which a scope's tags are claimed. For a domain's main switch that is the domain's own. */
  scopeId(scope: number): string {
    return (this.domains[scope] ?? this.switches[scope] ?? this.port(scope - this.switches.length)).id;
  }

  #wire(a: IndexedPort, b: IndexedPort): Wire {
    const bandwidth = Math.min(a.bandwidth, b.bandwidth);
    const domains = [this.domain(a.domain).id, this.domain(b.domain).id] as const;
    const figures = wireFigures(a.advertised, b.advertised);
    return compact({
      a: a.id,
      b: b.id,
      domains,
      bandwidth: Number.isFinite(bandwidth) ? bandwidth : undefined,
      ...figures,
    });
  }
}

/** Apart from the constructor, whose closures would keep every previous substrate alive. */
function wiringOf(inventory: Inventory): Wiring<IndexedPort> {
  return new Wiring(
    (id) => inventory.portOf(id),
    () => inventory.ports,
  );
}
