import { distance } from 'fastest-levenshtein';
import type { Domain } from '../reasoner/domain.ts';
import { interfaceUrn, managerUrn } from '../reasoner/rspec/urn.ts';
import type { Gate } from './substrate.ts';

/** What a manifest appends to a domain's IRI. */
const RESOURCE_SUFFIX = /\/(vm|vlan|lun|\w*baremetalce)$/;
/** What a bare name becomes in a document that states no base. */
const DEFAULT_BASE = /^selvedge:\/(request#)?/;
/** The short name inside ORCA's IRI for a domain, or inside a component manager's URN. */
const NAME_BY_RULE =
  /^http:\/\/geni-orca\.renci\.org\/owl\/[^#]+#([^/]+)\/domain$|^urn:publicid:idn\+([^+]+)\+authority\+cm$/;
const LONGEST_COMPARED = 300;

/** GENI spells one aggregate with `am` and with `cm`. */
const fold = (name: string): string =>
  name
    .trim()
    .replace(DEFAULT_BASE, '')
    .toLowerCase()
    .replace(/\+authority\+am$/, '+authority+cm');

/** Finds domains and ports by their other spellings: aliases, short names, the wrong case. Never guesses between two. */
export class Directory {
  readonly #sites = new Map<string, number | null>();
  readonly #gates = new Map<string, Gate | null>();

  constructor(
    private readonly domains: readonly Domain[],
    private readonly gates: readonly Gate[],
  ) {
    for (const [site, { id, name, aliases }] of domains.entries())
      enter(this.#sites, [id, name, managerUrn(id), ...aliases], site);
    for (const gate of gates)
      enter(this.#gates, [gate.port.id, interfaceUrn(gate.port.id), ...gate.port.aliases], gate);
  }

  site(name: string): number | undefined {
    const folded = fold(name);
    const spellings = [folded, folded.replace(RESOURCE_SUFFIX, ''), NAME_BY_RULE.exec(folded)?.slice(1).join('')];
    return spellings.map((spelling) => this.#sites.get(spelling ?? '')).find((site) => site !== undefined) ?? undefined;
  }

  gate(name: string): Gate | undefined {
    return this.#gates.get(fold(name)) ?? undefined;
  }

  /** The IRI of the domain whose name is nearest to a mistyped one. */
  nearestDomain(name: string): string | undefined {
    return nearest(name, this.domains, ({ id, name, aliases }) => [id, name, ...aliases])?.id;
  }

  nearestPort(name: string): string | undefined {
    return nearest(name, this.gates, ({ port }) => [port.id, ...port.aliases])?.port.id;
  }
}

function enter<T>(index: Map<string, T | null>, names: readonly string[], thing: T): void {
  for (const name of names.map(fold)) index.set(name, index.has(name) && index.get(name) !== thing ? null : thing);
}

function nearest<T>(name: string, things: readonly T[], namesOf: (thing: T) => string[]): T | undefined {
  const typed = fold(name).slice(0, LONGEST_COMPARED);
  let best: T | undefined;
  let least = Math.max(3, typed.length / 3);
  for (const thing of things) {
    for (const known of namesOf(thing)) {
      if (Math.abs(known.length - typed.length) >= least) continue;
      const edits = distance(typed, known.toLowerCase());
      if (edits < least) [best, least] = [thing, edits];
    }
  }
  return best;
}
