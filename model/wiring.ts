import type { Domain, Port } from './domain.ts';
import { interfaceUrn, parseUrn } from './urn.ts';

/** An advertised port and whatever stands for its domain. */
interface PortInDomain {
  readonly advertised: Port;
  readonly domain: unknown;
}

export interface OwnedPort extends PortInDomain {
  readonly domain: Domain;
}

export const ownedPorts = (domain: Domain): OwnedPort[] => domain.ports.map((advertised) => ({ advertised, domain }));

export const isGeniUrn = (name: string): boolean => name.startsWith('urn:publicid:');

/** A name for whichever port of another document takes it as its own. It is no fault if none does. */
export const openEndUrn = (authority: string, name: string): string =>
  `urn:publicid:IDN+${authority}+open-end+${encodeURIComponent(name)}`;

export const isOpenEnd = (name: string): boolean => parseUrn(name)?.type === 'open-end';

/** Says which ports are wired together. A wire is two ports on different switches, each of which names the other. */
export class Wiring<P extends PortInDomain> {
  /** Null where two ports have the same URN. Built on first need, because most federations link by IRI alone. */
  #idsByUrn: Map<string, string | null> | undefined;

  constructor(
    private readonly portOf: (id: string) => P | undefined,
    private readonly allPorts: () => Iterable<P>,
  ) {}

  /** The port that a `linkTo` names: by its IRI, or by a URN as GENI does. */
  named(name: string): P | undefined {
    const port = this.portOf(name);
    if (port || !isGeniUrn(name)) return port;
    this.#idsByUrn ??= this.#indexUrns();
    return this.portOf(this.#idsByUrn.get(name.toLowerCase()) ?? name);
  }

  /** The ports that a port names, whether or not they name it back. */
  targetsOf({ advertised }: P): P[] {
    return advertised.linkTo.map((name) => this.named(name)).filter((port) => port !== undefined);
  }

  isWire(a: P, b: P): boolean {
    const names = (near: P, far: P): boolean =>
      near.advertised.linkTo.some((name) => this.named(name)?.advertised === far.advertised);
    return (a.domain !== b.domain || a.advertised.device !== b.advertised.device) && names(a, b) && names(b, a);
  }

  /** The far ends of a port's wires. */
  peersOf(port: P): P[] {
    return this.targetsOf(port).filter((far, index, all) => all.indexOf(far) === index && this.isWire(port, far));
  }

  #indexUrns(): Map<string, string | null> {
    const ids = new Map<string, string | null>();
    for (const { advertised } of this.allPorts()) {
      const { id, aliases } = advertised;
      for (const urn of [interfaceUrn(id), ...aliases].map((name) => name.toLowerCase()))
        ids.set(urn, ids.has(urn) && ids.get(urn) !== id ? null : id);
    }
    return ids;
  }
}
