import { addTo } from '../model/collections.ts';
import type { Domain, Port } from '../model/domain.ts';
import { nearestPlace } from '../model/nearest.ts';
import { interfaceUrn, managerUrn, portLabel } from '../model/urn.ts';

/** What a manifest appends to a domain's IRI. */
const RESOURCE_SUFFIX = /\/(vm|vlan|lun|\w*baremetalce)$/;
/** What a bare name becomes in a document that states no base. */
const DEFAULT_BASE = /^selvedge:\/(request#)?/;
/** The short name inside ORCA's IRI for a domain, or inside a component manager's URN. */
const NAME_BY_RULE =
  /^http:\/\/geni-orca\.renci\.org\/owl\/[^#]+#([^/]+)\/domain$|^urn:publicid:idn\+([^+]+)\+authority\+cm$/;
const IS_COMPOUND = /[:/]/;
const MOST_SHOWN = 10;

/** GENI spells one aggregate with `am` and with `cm`. */
export const fold = (name: string): string =>
  name
    .trim()
    .normalize()
    .replace(DEFAULT_BASE, '')
    .toLowerCase()
    .replace(/\+authority\+am$/, '+authority+cm');

const domainNames = ({ id, name, aliases }: Domain): string[] => [id, name, managerUrn(id), ...aliases].map(fold);
const portNames = ({ id, aliases }: Port): string[] => [id, interfaceUrn(id), ...aliases].map(fold);

/** Every name that a domain, its ports and its pools answer to, in the form in which names are compared. */
export function namesIn(domain: Domain): string[] {
  return [...domainNames(domain), ...domain.ports.flatMap(portNames), ...domain.pools.map(({ id }) => fold(id))];
}

type Kind = 'domain' | 'port';

export interface Named {
  readonly kind: Kind;
  readonly id: string;
}

/** Finds domains and ports by their other spellings: aliases, short names, the wrong case. Never guesses between two. */
export class Directory<P extends { readonly advertised: Port; readonly domain: number }> {
  readonly #domains = new Map<string, number[]>();
  readonly #ports = new Map<string, P[]>();
  /** By the names that follow from ports' IRIs. Built on first need, and asked only about a name that nobody states. */
  #impliedPorts: Map<string, P[]> | undefined;

  constructor(
    private readonly domains: readonly Domain[],
    private readonly ports: readonly P[],
  ) {
    for (const [index, domain] of domains.entries()) enter(this.#domains, domainNames(domain), index);
    for (const port of ports) enter(this.#ports, portNames(port.advertised), port);
  }

  domain(name: string): number | undefined {
    return only(this.#domainsNamed(name));
  }

  port(name: string): P | undefined {
    return only(this.#portsNamed(name));
  }

  /** The handiest of the names that lead to this port and to no other. */
  nameOf(port: P): string {
    const { id, aliases, linkTo } = port.advertised;
    const [qualified = id, alone] = this.#impliedNames(port);
    // A wired port's nickname is often that of its neighbour.
    const nicknames = linkTo.length > 0 ? [] : aliases.filter((alias) => !/^urn:|:\/\//i.test(alias));
    return [alone ?? [], nicknames, qualified].flat().find((name) => this.port(name) === port) ?? id;
  }

  /** All that answers to the name. */
  candidates(name: string, kinds: readonly Kind[] = ['domain', 'port']): Named[] {
    const things = [...this.#domainsNamed(name), ...this.#portsNamed(name)];
    return things.map((thing) => this.#named(thing)).filter(({ kind }) => kinds.includes(kind));
  }

  /** The domain or port whose name is nearest to a mistyped one, if any is near. */
  nearest(name: string, kinds: readonly Kind[]): Named | undefined {
    const known = kinds.flatMap((kind) => [...(kind === 'domain' ? this.#domains : this.#ports)]);
    const thing = nearestPlace(
      fold(name),
      known.flatMap(([spelling, things]) => (things.length === 1 ? [[spelling, things[0]] as const] : [])),
    );
    return thing === undefined ? undefined : this.#named(thing);
  }

  #portsNamed(name: string): P[] {
    const stated = this.#ports.get(fold(name));
    // Every implied name has a colon or a slash, so most names need no index of them.
    if (stated || !IS_COMPOUND.test(name)) return stated ?? [];
    if (!this.#impliedPorts) {
      this.#impliedPorts = new Map();
      for (const port of this.ports) enter(this.#impliedPorts, this.#impliedNames(port).map(fold), port);
    }
    return this.#impliedPorts.get(fold(name)) ?? [];
  }

  /** `summit:storage`. A label that names its device too, such as `albq-cr5:3_1_1`, also does without the domain. */
  #impliedNames({ advertised, domain }: P): string[] {
    const label = portLabel(advertised.id);
    return [`${this.domains[domain]?.name}:${label}`, ...(IS_COMPOUND.test(label) ? [label] : [])];
  }

  #domainsNamed(name: string): number[] {
    const folded = fold(name);
    const spellings = [folded, folded.replace(RESOURCE_SUFFIX, ''), NAME_BY_RULE.exec(folded)?.slice(1).join('')];
    return spellings.map((spelling) => this.#domains.get(spelling ?? '')).find(Boolean) ?? [];
  }

  #named(thing: number | P): Named {
    if (typeof thing === 'number') return { kind: 'domain', id: (this.domains[thing] as Domain).id };
    return { kind: 'port', id: thing.advertised.id };
  }
}

/** What to say of a name that several things answer to. */
export function ambiguityOf(candidates: readonly { readonly kind: string; readonly id: string }[]): string {
  const shown = candidates.slice(0, MOST_SHOWN).map(({ kind, id }) => `the ${kind} <${id}>`);
  const more = candidates.length > MOST_SHOWN ? `, or ${candidates.length - MOST_SHOWN} more` : '';
  return `could mean ${shown.join(' or ')}${more}. Give the IRI of one.`;
}

const only = <T>(things: readonly T[]): T | undefined => (things.length === 1 ? things[0] : undefined);

function enter<T>(index: Map<string, T[]>, names: readonly string[], thing: T): void {
  for (const name of names) if (index.get(name)?.at(-1) !== thing) addTo(index, name, thing);
}
