import type { Domain, Port } from '../model/domain.ts';
import { nearest } from '../model/nearest.ts';
import { interfaceUrn, managerUrn } from '../model/urn.ts';

/** What a manifest appends to a domain's IRI. */
const RESOURCE_SUFFIX = /\/(vm|vlan|lun|\w*baremetalce)$/;
/** What a bare name becomes in a document that states no base. */
const DEFAULT_BASE = /^selvedge:\/(request#)?/;
/** The short name inside ORCA's IRI for a domain, or inside a component manager's URN. */
const NAME_BY_RULE =
  /^http:\/\/geni-orca\.renci\.org\/owl\/[^#]+#([^/]+)\/domain$|^urn:publicid:idn\+([^+]+)\+authority\+cm$/;

/** GENI spells one aggregate with `am` and with `cm`. */
export const fold = (name: string): string =>
  name
    .trim()
    .normalize()
    .replace(DEFAULT_BASE, '')
    .toLowerCase()
    .replace(/\+authority\+am$/, '+authority+cm');

/** Finds domains and ports by their other spellings: aliases, short names, the wrong case. Never guesses between two. */
export class Directory<P extends { readonly advertised: Port }> {
  readonly #domains = new Map<string, number | null>();
  readonly #ports = new Map<string, P | null>();

  constructor(
    private readonly domains: readonly Domain[],
    ports: readonly P[],
  ) {
    for (const [domain, { id, name, aliases }] of domains.entries())
      enter(this.#domains, [id, name, managerUrn(id), ...aliases], domain);
    for (const port of ports) {
      const { id, aliases } = port.advertised;
      enter(this.#ports, [id, interfaceUrn(id), ...aliases], port);
    }
  }

  domain(name: string): number | undefined {
    const folded = fold(name);
    const spellings = [folded, folded.replace(RESOURCE_SUFFIX, ''), NAME_BY_RULE.exec(folded)?.slice(1).join('')];
    return (
      spellings.map((spelling) => this.#domains.get(spelling ?? '')).find((domain) => domain !== undefined) ?? undefined
    );
  }

  port(name: string): P | undefined {
    return this.#ports.get(fold(name)) ?? undefined;
  }

  /** The domain or port whose name is nearest to a mistyped one, if any is near. */
  nearest(name: string, kinds: readonly ('domain' | 'port')[]): { kind: 'domain' | 'port'; id: string } | undefined {
    const known = kinds.flatMap((kind) => [...(kind === 'domain' ? this.#domains : this.#ports)]);
    const thing = nearest(
      fold(name),
      known.filter(([, thing]) => thing !== null),
      ([spelling]) => spelling,
    )?.[1];
    if (typeof thing === 'number') return { kind: 'domain', id: (this.domains[thing] as Domain).id };
    return thing ? { kind: 'port', id: thing.advertised.id } : undefined;
  }
}

function enter<T>(index: Map<string, T | null>, names: readonly string[], thing: T): void {
  for (const name of names.map(fold)) index.set(name, index.has(name) && index.get(name) !== thing ? null : thing);
}
