import type { DomainView, FederationView, HostView, PortView } from '../api/types.ts';
import { type Sketch, textWidth } from '../graph/sketch.ts';
import { type Outage, TROUBLES, type Trouble, troubleOf } from '../outages/outages.ts';
import { clipped, matches, shortName } from '../text/names.ts';

/** All the wires between two domains, which are drawn as one line. */
export interface Bundle {
  readonly id: string;
  readonly ends: readonly [string, string];
  readonly ports: readonly PortView[];
}

/** IRIs hold no spaces, so this is no domain's id. */
export const pairId = (a: string, b: string): string => (a < b ? `${a} ${b}` : `${b} ${a}`);

export const drawnName = (name: string): string => clipped(name, 24);

export function sketchOf(nodes: readonly { id: string; name: string }[], bundles: readonly Bundle[]): Sketch {
  return {
    kind: 'network',
    boxes: nodes.map(({ id, name }) => ({ id, width: Math.max(56, textWidth(drawnName(name)) + 10), height: 44 })),
    edges: bundles.map(({ ends }) => ends),
  };
}

/** The server's view of the federation, indexed. */
export class Federation {
  readonly at: string;
  readonly domains: readonly DomainView[];
  readonly wireCount: number;
  readonly bundles: readonly Bundle[];
  readonly sketch: Sketch;
  readonly #domains: ReadonlyMap<string, DomainView>;
  readonly #ports: ReadonlyMap<string, PortView>;
  readonly #portsByName: ReadonlyMap<string, PortView>;
  readonly #outagesOf: ReadonlyMap<string, readonly Outage[]>;
  readonly #homes: ReadonlyMap<string, DomainView>;

  constructor(
    private readonly view: FederationView,
    readonly outages: readonly Outage[],
  ) {
    const { domains, wires } = view;
    this.at = view.at;
    this.#outagesOf = Map.groupBy(outages, ({ element }) => element);
    this.domains = domains.toSorted((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true }));
    this.wireCount = wires.length;
    this.#domains = new Map(domains.map((domain) => [domain.id, domain]));
    this.#ports = new Map(domains.flatMap(({ ports }) => ports.map((port) => [port.id, port])));
    this.#portsByName = new Map(
      [...this.#ports.values()].flatMap((port) =>
        [port.name, ...port.aliases.filter((alias) => alias.includes(':'))].map((name) => [name, port]),
      ),
    );
    this.#homes = new Map(domains.flatMap((domain) => partsOf(domain).map(({ id }) => [id, domain])));
    const bundles = new Map<string, Bundle & { ports: PortView[] }>();
    for (const {
      a,
      b,
      domains: [from = '', to = ''],
    } of wires) {
      const id = pairId(from, to);
      const bundle = bundles.get(id) ?? { id, ends: [from, to], ports: [] };
      bundle.ports.push(...[a, b].flatMap((port) => this.#ports.get(port) ?? []));
      bundles.set(id, bundle);
    }
    this.bundles = [...bundles.values()];
    this.sketch = sketchOf(domains, this.bundles);
  }

  /** Only these domains, with as many of their neighbours as there is room for. */
  around(ids: readonly string[], most: number): Federation {
    const [core, kept] = [new Set(ids), new Set(ids)];
    for (const { ends } of this.bundles) {
      if (kept.size < most && ends.some((end) => core.has(end))) kept.add(ends[0]).add(ends[1]);
    }
    const { at, domains, wires } = this.view;
    return new Federation(
      {
        at,
        domains: domains.filter(({ id }) => kept.has(id)),
        wires: wires.filter((wire) => wire.domains.every((id) => kept.has(id))),
      },
      this.outages,
    );
  }

  domain(id: string | undefined): DomainView | undefined {
    return this.#domains.get(id ?? '');
  }

  port(id: string | undefined): PortView | undefined {
    return this.#ports.get(id ?? '');
  }

  /** The domain that has this port, host or switch, or that has this id itself. */
  homeOf(id: string | undefined): DomainView | undefined {
    return this.domain(id) ?? this.#homes.get(id ?? '');
  }

  /** Of a domain, port, host or switch, even if it has been withdrawn. */
  nameOf(id: string): string {
    return (this.domain(id) ?? this.port(id))?.name ?? shortName(id);
  }

  /** The ports whose names, or whose domain's, have every word of the search. */
  findPorts(search: string): PortView[] {
    return this.domains.flatMap((domain) =>
      domain.ports.filter(({ id, name, aliases }) => matches([domain.name, name, id, ...aliases].join(' '), search)),
    );
  }

  /** The hosts that have every word of the search in their names, their domain's, or those of their hardware. */
  findHosts(search: string): HostView[] {
    return this.domains.flatMap(({ name, pools }) =>
      pools
        .flatMap(({ hosts = [] }) => hosts)
        .filter(({ id, hardwareTypes = [], components = [] }) => {
          const hardware = components.flatMap(({ kind, model = '' }) => [kind, model]);
          return matches([name, shortName(id), ...hardwareTypes, ...hardware].join(' '), search);
        }),
    );
  }

  /** The port that has this shown name, URN or IRI. */
  portNamed(name: string): PortView | undefined {
    return this.#portsByName.get(name.trim()) ?? this.port(name);
  }

  /** The worst that is the matter with any of these domains, switches, ports or hosts themselves. */
  troubleAmong(parts: readonly { id: string; failed?: true }[]): Trouble | undefined {
    if (parts.some(({ failed }) => failed)) return 'failed';
    const troubles = parts
      .flatMap(({ id }) => this.#outagesOf.get(id) ?? [])
      .map((outage) => troubleOf(outage, this.at));
    return TROUBLES.find((trouble) => troubles.includes(trouble));
  }

  troubleAt(domain: DomainView): Trouble | undefined {
    const ofParts = this.troubleAmong(partsOf(domain));
    const troubles = [this.troubleAmong([domain]), ofParts === 'maintenance-due' ? ofParts : ofParts && 'impaired'];
    return TROUBLES.find((trouble) => troubles.includes(trouble));
  }

  /** The other domain that a port is wired to. */
  peerOf(port: string | undefined): string | undefined {
    const homes = this.port(port)?.wiredTo.map((far) => this.homeOf(far));
    return homes?.find((home) => home !== this.homeOf(port))?.id;
  }
}

function partsOf({ ports, pools, switches = [] }: DomainView): { id: string; failed?: true }[] {
  return [...ports, ...switches, ...pools.flatMap(({ hosts = [] }) => hosts)];
}

/** A port at which a customer's circuit can end. */
export const isEdgePort = ({ wiredTo, fixedTag }: PortView): boolean => wiredTo.length === 0 && fixedTag === undefined;
