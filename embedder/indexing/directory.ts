import { addTo } from '../../model/collections.ts';
import type { Domain, Port } from '../../model/domain.ts';
import { nearestPlace } from '../../model/nearest.ts';
import { interfaceUrn, managerUrn, portLabel } from '../../model/urn.ts';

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

interface Entry extends Named {
  readonly owner: Domain;
}

/** `summit:storage`. A label that names its device too, such as `albq-cr5:3_1_1`, also does without the domain. */
function impliedNames({ id }: Port, domain: Domain): string[] {
  const label = portLabel(id);
  return [`${domain.name}:${label}`, ...(IS_COMPOUND.test(label) ? [label] : [])];
}

/** The names that domains and ports state, and those that follow from ports' IRIs. */
type Shelf = Kind | 'implied';

/** What answers to each name, among some domains. Each shelf is filled on first need. */
export class NameTable {
  readonly owners: ReadonlySet<Domain>;
  readonly #shelves: Partial<Record<Shelf, Map<string, Entry[]>>> = {};

  constructor(domains: readonly Domain[]) {
    this.owners = new Set(domains);
  }

  shelf(shelf: Shelf): ReadonlyMap<string, readonly Entry[]> {
    if (this.#shelves[shelf]) return this.#shelves[shelf];
    const entries = new Map<string, Entry[]>();
    for (const owner of this.owners) {
      if (shelf === 'domain') enter(entries, domainNames(owner), { kind: 'domain', id: owner.id, owner });
      for (const port of shelf === 'domain' ? [] : owner.ports) {
        const names = shelf === 'port' ? portNames(port) : impliedNames(port, owner).map(fold);
        enter(entries, names, { kind: 'port', id: port.id, owner });
      }
    }
    this.#shelves[shelf] = entries;
    return entries;
  }
}

/** Past this share of changed domains, one new table is better than an old one and a table of the changes. */
const MOST_CHANGED = 0.02;

/** Finds domains and ports by their other spellings: aliases, short names, the wrong case. Never guesses between two. */
export class Directory {
  /** Slow to make in a large federation, so later directories use it too, and pass over the domains that have gone. */
  readonly table: NameTable;
  readonly #changed: NameTable;
  #whole: NameTable | undefined;

  constructor(
    private readonly domains: readonly Domain[],
    private readonly indexOf: (domain: string) => number | undefined,
    earlier?: NameTable,
  ) {
    const changed = domains.filter((domain) => !earlier?.owners.has(domain));
    const isClose = earlier && changed.length <= MOST_CHANGED * domains.length;
    this.table = isClose ? earlier : new NameTable(domains);
    this.#changed = new NameTable(isClose ? changed : []);
    this.#whole = isClose ? undefined : this.table;
  }

  /** The id of the one domain or port that answers to the name. */
  find(name: string, kind: Kind): string | undefined {
    const [only, other] = this.candidates(name, [kind]);
    return other ? undefined : only?.id;
  }

  /** The handiest of the names that lead to this port and to no other. */
  nameOf({ advertised, domain }: { readonly advertised: Port; readonly domain: number }): string {
    const { id, aliases, linkTo } = advertised;
    const [qualified = id, alone] = impliedNames(advertised, this.domains[domain] as Domain);
    // A wired port's nickname is often that of its neighbour.
    const nicknames = linkTo.length > 0 ? [] : aliases.filter((alias) => !/^urn:|:\/\//i.test(alias));
    return [alone ?? [], nicknames, qualified].flat().find((name) => this.find(name, 'port') === id) ?? id;
  }

  /** All that answers to the name. */
  candidates(name: string, kinds: readonly Kind[] = ['domain', 'port']): Named[] {
    const domains = kinds.includes('domain') ? this.#domainsNamed(fold(name)) : [];
    const ports = kinds.includes('port') ? this.#portsNamed(fold(name)) : [];
    return [...domains, ...ports].map(({ kind, id }) => ({ kind, id }));
  }

  /** The domain or port whose name is nearest to a mistyped one, if any is near. */
  nearest(name: string, kinds: readonly Kind[]): Named | undefined {
    // Refusals show a port by its label alone, so people type that. It is no name, since any provider could repeat it.
    const ports = kinds.includes('port') ? this.domains.flatMap(({ ports }) => ports) : [];
    const [labelled, other] = ports.filter(({ id }) => id.endsWith(name) && portLabel(id) === name);
    if (labelled && !other) return { kind: 'port', id: labelled.id };
    this.#whole ??= new NameTable(this.domains);
    const known = kinds.flatMap((kind) => [...(this.#whole as NameTable).shelf(kind)]);
    const entry = nearestPlace(
      fold(name),
      known.flatMap(([spelling, entries]) => (entries.length === 1 ? [[spelling, entries[0]] as const] : [])),
    );
    return entry && { kind: entry.kind, id: entry.id };
  }

  #domainsNamed(folded: string): readonly Entry[] {
    const spellings = [folded, folded.replace(RESOURCE_SUFFIX, ''), NAME_BY_RULE.exec(folded)?.slice(1).join('')];
    return spellings.map((spelling) => this.#entries('domain', spelling ?? '')).find(({ length }) => length > 0) ?? [];
  }

  #portsNamed(folded: string): readonly Entry[] {
    const stated = this.#entries('port', folded);
    // Every implied name has a colon or a slash, so most names need no index of them.
    return stated.length > 0 || !IS_COMPOUND.test(folded) ? stated : this.#entries('implied', folded);
  }

  #entries(shelf: Shelf, spelling: string): readonly Entry[] {
    const known = this.table.shelf(shelf).get(spelling) ?? [];
    if (this.#whole === this.table) return known;
    const positionOf = ({ owner }: Entry): number => this.indexOf(owner.id) ?? -1;
    return [...known, ...(this.#changed.shelf(shelf).get(spelling) ?? [])]
      .filter((entry) => this.domains[positionOf(entry)] === entry.owner)
      .sort((a, b) => positionOf(a) - positionOf(b));
  }
}

/** What to say of a name that several things answer to. */
export function ambiguityOf(candidates: readonly { readonly kind: string; readonly id: string }[]): string {
  const shown = candidates.slice(0, MOST_SHOWN).map(({ kind, id }) => `the ${kind} <${id}>`);
  const more = candidates.length > MOST_SHOWN ? `, or ${candidates.length - MOST_SHOWN} more` : '';
  return `could mean ${shown.join(' or ')}${more}. Give the IRI of one.`;
}

function enter<T>(index: Map<string, T[]>, names: readonly string[], thing: T): void {
  for (const name of names) if (index.get(name)?.at(-1) !== thing) addTo(index, name, thing);
}
