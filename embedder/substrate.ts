import { type Domain, type NodeKind, POOL_MEASURES, type Pool, type Port } from '../model/domain.ts';
import { ALL_TAGS, countTags, intersectTags, subtractTags, type TagSet, tagRange, uniteTags } from '../model/tags.ts';
import { Directory } from './directory.ts';

/** Two ports in different domains, each of which names the other. */
export interface Wire {
  readonly a: string;
  readonly b: string;
  readonly domains: readonly [string, string];
  /** The smaller of the two ports' figures; absent if neither states one. */
  readonly bandwidth?: number;
}

/** A port with the rules of its domain worked in. Sites, gates and scopes are positions in the substrate's arrays. */
export interface Gate {
  readonly index: number;
  readonly id: string;
  readonly port: Port;
  readonly site: number;
  /** Where its tags are held: the site, or a scope of its own if the domain translates. */
  readonly scope: number;
  readonly bandwidth: number;
  /** The most circuits that a translator's inner pool lets it carry. */
  readonly circuits: number;
  /** The tags that may pass, whatever is at the other end of the wire. */
  readonly tags: TagSet;
  readonly binds: boolean;
  /** The translator's inner pool, which supplies the tag only where nothing on the stretch binds. */
  readonly inner: TagSet;
}

/** A pool and its site. */
export interface Offer {
  readonly index: number;
  readonly pool: Pool;
  readonly site: number;
  /** In the order of `POOL_MEASURES`. */
  readonly capacity: readonly number[];
}

/** The federation as an immutable index for searching. Each wire is two arcs, one in each direction. */
export class Substrate {
  readonly gates: Gate[] = [];
  readonly offers: Offer[] = [];
  readonly wires: Wire[] = [];
  readonly offersOfKind: Record<NodeKind, Offer[]> = { vm: [], 'bare-metal': [], volume: [] };
  readonly multipointSites: number[] = [];
  /** The arcs that leave site `s` are those from `firstArc[s]` up to `firstArc[s + 1]`. */
  readonly firstArc: Int32Array;
  readonly arcSite: Int32Array;
  readonly arcExit: Int32Array;
  readonly arcEntry: Int32Array;
  readonly arcReverse: Int32Array;
  /** How many tags both ends of the wire let pass. */
  readonly arcTagCount: Int32Array;
  readonly #gatesOfSite: Gate[][] = [];
  readonly #offersOfSite: Offer[][] = [];
  readonly #siteById = new Map<string, number>();
  readonly #gateById = new Map<string, Gate>();
  readonly #offerById = new Map<string, Offer>();
  #directory: Directory | undefined;

  constructor(readonly domains: readonly Domain[]) {
    for (const [site, domain] of domains.entries()) this.#index(domain, site);
    const targets = this.gates.map((gate) => this.targetsOf(gate));
    const exits: Gate[] = [];
    const entries: Gate[] = [];
    /** Where each gate's arcs begin. */
    const firstOfGate: number[] = [];
    this.firstArc = new Int32Array(domains.length + 1);
    for (const [site, gates] of this.#gatesOfSite.entries()) {
      for (const exit of gates) {
        firstOfGate.push(exits.length);
        for (const entry of targets[exit.index] ?? []) {
          const isMutual = entry.site !== site && targets[entry.index]?.includes(exit);
          if (!isMutual || entries.includes(entry, firstOfGate[exit.index])) continue;
          exits.push(exit);
          entries.push(entry);
          if (exit.index < entry.index) this.wires.push(this.#wire(exit, entry));
        }
      }
      this.firstArc[site + 1] = exits.length;
    }
    const perArc = (value: (exit: Gate, entry: Gate) => number): Int32Array =>
      new Int32Array(exits.map((exit, arc) => value(exit, entries[arc] as Gate)));
    this.arcSite = perArc((_, entry) => entry.site);
    this.arcExit = perArc((exit) => exit.index);
    this.arcEntry = perArc((_, entry) => entry.index);
    this.arcReverse = perArc((exit, entry) => entries.indexOf(exit, firstOfGate[entry.index]));
    this.arcTagCount = perArc((exit, entry) => countTags(intersectTags(exit.tags, entry.tags)));
  }

  /** Every spelling by which a request may name a domain or a port. */
  get directory(): Directory {
    this.#directory ??= new Directory(this.domains, this.gates);
    return this.#directory;
  }

  findDomain(name: string): Domain | undefined {
    return this.domains[this.findSite(name) ?? -1];
  }

  findPort(name: string): { domain: Domain; port: Port } | undefined {
    const gate = this.findGate(name);
    return gate && { domain: this.domain(gate.site), port: gate.port };
  }

  findSite(name: string): number | undefined {
    return this.siteOf(name) ?? this.directory.site(name);
  }

  findGate(name: string): Gate | undefined {
    return this.gateOf(name) ?? this.directory.gate(name);
  }

  siteOf(id: string): number | undefined {
    return this.#siteById.get(id);
  }

  gateOf(id: string): Gate | undefined {
    return this.#gateById.get(id);
  }

  offerOf(id: string): Offer | undefined {
    return this.#offerById.get(id);
  }

  domain(site: number): Domain {
    return this.domains[site] as Domain;
  }

  gate(index: number | undefined): Gate {
    return this.gates[index as number] as Gate;
  }

  gatesAt(site: number): readonly Gate[] {
    return this.#gatesOfSite[site] ?? [];
  }

  offersAt(site: number): readonly Offer[] {
    return this.#offersOfSite[site] ?? [];
  }

  /** The ports that a port states a link to: by IRI, or by URN as GENI does. */
  targetsOf({ port }: Gate): Gate[] {
    return port.linkTo
      .map((id) => this.gateOf(id) ?? (id.startsWith('urn:publicid:') ? this.directory.gate(id) : undefined))
      .filter((gate) => gate !== undefined);
  }

  /** The IRI on which a scope's tags are claimed. */
  scopeId(scope: number): string {
    return scope < this.domains.length ? this.domain(scope).id : this.gate(scope - this.domains.length).id;
  }

  #index(domain: Domain, site: number): void {
    this.#siteById.set(domain.id, site);
    if (domain.multipoint) this.multipointSites.push(site);
    const prebuilt = prebuiltTags(domain);
    const gates = domain.ports.map((port) => {
      const index = this.gates.length;
      const stated = port.fixedTag === undefined ? port.tags : tagRange(port.fixedTag);
      const binds = stated !== undefined && (!domain.translates || port.bindsWire || port.fixedTag !== undefined);
      const gate: Gate = {
        index,
        id: port.id,
        port,
        site,
        scope: domain.translates ? this.domains.length + index : site,
        bandwidth: port.bandwidth ?? Number.POSITIVE_INFINITY,
        circuits: stated && !binds ? countTags(stated) - (port.usedCircuits ?? 0) : Number.POSITIVE_INFINITY,
        tags: subtractTags(
          binds ? stated : ALL_TAGS,
          uniteTags(domain.translates ? [] : prebuilt, port.usedTags ?? []),
        ),
        binds,
        inner: binds ? ALL_TAGS : (stated ?? ALL_TAGS),
      };
      this.gates.push(gate);
      this.#gateById.set(port.id, gate);
      return gate;
    });
    const offers = domain.pools.map((pool) => {
      const capacity = POOL_MEASURES.map((measure) => pool.capacity[measure] ?? Number.POSITIVE_INFINITY);
      const offer: Offer = { index: this.offers.length, pool, site, capacity };
      this.offers.push(offer);
      this.offersOfKind[pool.kind].push(offer);
      this.#offerById.set(pool.id, offer);
      return offer;
    });
    this.#gatesOfSite.push(gates);
    this.#offersOfSite.push(offers);
  }

  #wire(a: Gate, b: Gate): Wire {
    const bandwidth = Math.min(a.bandwidth, b.bandwidth);
    const domains = [this.domain(a.site).id, this.domain(b.site).id] as const;
    return { a: a.port.id, b: b.port.id, domains, ...(Number.isFinite(bandwidth) && { bandwidth }) };
  }
}

/** The fixed VLAN on which a site's volumes are reached. */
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
