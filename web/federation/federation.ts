import type { DomainView, FederationView, PoolView, PortView } from '../api/types.ts';
import { type Sketch, textWidth } from '../graph/sketch.ts';
import { clipped, shortName } from '../text/names.ts';

/** All the wires between two domains, which are drawn as one line. */
export interface Bundle {
  readonly id: string;
  readonly ends: readonly [string, string];
  /** That of its fullest port. */
  readonly load: number;
}

const shareOf = (booked = 0, capacity = 0): number => (capacity > 0 ? booked / capacity : 0);
const highest = (shares: readonly number[]): number => shares.reduce((a, b) => Math.max(a, b), 0);

export const portLoad = ({ booked, bandwidth }: PortView): number => shareOf(booked.bandwidth, bandwidth);

export type Measure = keyof PoolView['capacity'];

export const measuresOf = ({ capacity }: PoolView): Measure[] => Object.keys(capacity) as Measure[];

export const poolLoad = ({ booked, capacity }: PoolView, measure: Measure): number =>
  shareOf(booked[measure], capacity[measure]);

/** The share that is booked of whatever the domain has least left of. */
export function domainLoad({ pools, ports }: DomainView): number {
  const ofPools = pools.flatMap((pool) => measuresOf(pool).map((measure) => poolLoad(pool, measure)));
  return highest(ofPools.concat(ports.map(portLoad)));
}

/** IRIs hold no spaces, so this is no domain's id. */
export const pairId = (a: string, b: string): string => (a < b ? `${a} ${b}` : `${b} ${a}`);

export const drawnName = (name: string): string => clipped(name, 24);

/** The server's view of the federation, indexed. */
export class Federation {
  readonly domains: readonly DomainView[];
  readonly wireCount: number;
  readonly bundles: readonly Bundle[];
  readonly sketch: Sketch;
  readonly #domains: ReadonlyMap<string, DomainView>;
  readonly #ports: ReadonlyMap<string, PortView>;
  readonly #peers = new Map<string, string>();

  constructor(private readonly view: FederationView) {
    const { domains, wires } = view;
    this.domains = domains.toSorted((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true }));
    this.wireCount = wires.length;
    this.#domains = new Map(domains.map((domain) => [domain.id, domain]));
    this.#ports = new Map(domains.flatMap(({ ports }) => ports.map((port) => [port.id, port])));
    const bundles = new Map<string, Bundle>();
    for (const {
      a,
      b,
      domains: [from = '', to = ''],
    } of wires) {
      this.#peers.set(a, to).set(b, from);
      const id = pairId(from, to);
      const loads = [a, b].flatMap((port) => this.#ports.get(port) ?? []).map(portLoad);
      bundles.set(id, { id, ends: [from, to], load: highest([...loads, bundles.get(id)?.load ?? 0]) });
    }
    this.bundles = [...bundles.values()];
    this.sketch = {
      kind: 'network',
      boxes: domains.map(({ id, name }) => ({ id, width: Math.max(56, textWidth(drawnName(name)) + 10), height: 44 })),
      edges: this.bundles.map(({ ends }) => ends),
    };
  }

  /** Only these domains, with as many of their neighbours as there is room for. */
  around(ids: readonly string[], most: number): Federation {
    const [core, kept] = [new Set(ids), new Set(ids)];
    for (const { ends } of this.bundles) {
      if (kept.size < most && ends.some((end) => core.has(end))) kept.add(ends[0]).add(ends[1]);
    }
    const { at, domains, wires } = this.view;
    return new Federation({
      at,
      domains: domains.filter(({ id }) => kept.has(id)),
      wires: wires.filter((wire) => wire.domains.every((id) => kept.has(id))),
    });
  }

  domain(id: string | undefined): DomainView | undefined {
    return this.#domains.get(id ?? '');
  }

  /** Also of a domain that has been withdrawn. */
  nameOf(id: string): string {
    return this.domain(id)?.name ?? shortName(id);
  }

  /** The domain at the other end of a port's wire. */
  peerOf(port: string | undefined): string | undefined {
    return this.#peers.get(port ?? '');
  }
}
