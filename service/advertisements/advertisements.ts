import { parse } from 'node:path';
import { membersOf } from '../../embedder/indexing/classes.ts';
import { namesIn } from '../../embedder/indexing/directory.ts';
import type { Broker } from '../../leasing/broker.ts';
import { type Denial, deny, isDenial } from '../../leasing/denial.ts';
import type { AdvertisementChange, DomainOwner, StoredAdvertisement } from '../../leasing/records.ts';
import { compareText, sortedSet } from '../../model/collections.ts';
import { elementsOf } from '../../model/paths.ts';
import type { Reason } from '../../model/reason.ts';
import type { Graph, Source } from '../../ontology/description.ts';
import { ruledTermIn } from '../../reasoner/inference/derive.ts';
import type { Publication } from '../../reasoner/knowledge-base.ts';
import { derivationsIn } from '../../reasoner/validation/rules.ts';
import { type Caller, LOCAL_OPERATOR, maySeeSlice, requireRole } from '../caller.ts';
import { ServiceError } from '../errors.ts';
import type { Federation } from '../federation.ts';
import { DESCRIPTION_NAME } from '../files.ts';
import { requireSource } from '../source.ts';
import type { Mirror } from './mirror.ts';
import { domainsTouched, hostNamesIn } from './ownership.ts';
import { noAdvertisement } from './sources.ts';
import { FILES, fileChanges, isInForce, storedText, tombstone } from './stored.ts';

export interface Advertisement {
  readonly name: string;
  readonly owner: string;
  /** The ids of the domains that it defines or adds to. */
  readonly domains: readonly string[];
}

/** What a change did to live slices. They are kept, and the caller is shown those that it may see. */
export interface Impact {
  readonly affectedCount: number;
  readonly affected: readonly { readonly id: string; readonly owner: string; readonly reasons: readonly Reason[] }[];
}

export interface Published extends Advertisement, Impact {
  readonly created: boolean;
  readonly warnings: readonly Reason[];
}

/** The published advertisements: kept in the ledger, owned by their providers, and in force once acknowledged. */
export class Advertisements {
  constructor(
    private readonly broker: Broker,
    private readonly federation: Federation,
    private readonly mirror: Mirror,
  ) {}

  async list(): Promise<Advertisement[]> {
    await this.broker.sync();
    const inForce = this.broker.advertisements.list().filter(isInForce);
    return inForce.sort((a, b) => compareText(a.name, b.name)).map(({ name, owner }) => this.#summary(name, owner));
  }

  async get(spelling: string): Promise<Advertisement & { content: string }> {
    const stored = this.#stored(await this.resolve(spelling));
    if (!stored) throw new ServiceError('not-found', `No advertisement is named ${spelling}.`);
    return { ...this.#summary(stored.name, stored.owner), content: stored.content };
  }

  /** An advertisement of what nobody holds in these domains at a moment, in milliseconds since 1970. */
  async freeAt(domainIds: readonly string[], at: number): Promise<Graph> {
    const { freeAdvertisement } = await import('../../formats/algebra/stock-graph.ts');
    const domains = domainIds.flatMap((id) => this.federation.substrate.findDomain(id) ?? []);
    return freeAdvertisement(domains, this.broker.booked({ start: at, end: at + 1 }));
  }

  /** An invalid advertisement changes nothing. Only an operator may name the `owner`. */
  async publish(caller: Caller, spelling: string, source: Source, owner?: string): Promise<Published | Denial> {
    requireRole(caller, owner === undefined || owner === caller.name ? 'provider' : 'operator');
    requireSource(source);
    const name = await this.resolve(spelling);
    const document = await this.federation.read(name, { ...source, name });
    if (document.kind && document.kind !== 'advertisement') {
      const message = 'The document is no advertisement: it describes no domain.';
      return deny('invalid', { code: 'not-an-advertisement', message, element: name });
    }
    const current = await this.federation.prepare(new Map([[name, document]]));
    const advertisement = { name, owner: caller.name, content: storedText(source) };
    let created = true;
    // Who owns it is read under the ledger's lock, since another call may be changing that.
    const underLock = (): Publication => {
      const before = this.#stored(name);
      advertisement.owner = owner ?? (before && before.owner !== FILES ? before.owner : caller.name);
      created = !before;
      return current();
    };
    const impact = await this.#apply(caller, [{ name, advertisement }], underLock, document.description.graph);
    if (isDenial(impact)) return impact;
    const warnings = this.federation.knowledge.check([name]);
    return { ...this.#summary(name, advertisement.owner), created, warnings, ...impact };
  }

  async withdraw(caller: Caller, spelling: string): Promise<(Advertisement & Impact) | Denial> {
    requireRole(caller, 'provider');
    const { content: _, ...advertisement } = await this.get(spelling);
    const { name } = advertisement;
    const current = await this.federation.prepare(new Map([[name, undefined]]));
    const impact = await this.#apply(caller, [{ name, advertisement: tombstone(name) }], current);
    return isDenial(impact) ? impact : { ...advertisement, ...impact };
  }

  /** Publishes the files that a service opens with. Gives the names of those that callers have since overruled. */
  async adoptFiles(files: ReadonlyMap<string, Source>): Promise<string[] | Denial> {
    const { changes, documents, overruled } = await fileChanges(this.broker.advertisements.list(), files);
    const advertises = (name: string): boolean =>
      documents.has(name)
        ? documents.get(name)?.kind === 'advertisement'
        : this.#summary(name, FILES).domains.length > 0;
    if (overruled.length === 0 && ![...files.keys()].some(advertises))
      throw noAdvertisement([...files.values()].slice(0, 3).map(({ name }) => name));
    if (changes.length === 0) return overruled;
    // Nobody is calling yet, so a worker would only cost its start.
    const current = await this.federation.prepare(documents, { inline: true });
    const impact = await this.#apply(LOCAL_OPERATOR, changes, current);
    return isDenial(impact) ? impact : overruled;
  }

  /** `current` has done the slow part already, so the ledger is locked only briefly. `graph` is what is being said. */
  async #apply(
    caller: Caller,
    changes: readonly AdvertisementChange[],
    current: () => Publication,
    graph: Graph = [],
  ): Promise<Impact | Denial> {
    const result = await this.broker.advertisements.apply(changes, () => {
      const publication = current();
      if (caller.role !== 'operator') this.#requireOwnership(caller, changes, publication, graph);
      if (publication.reasons.length > 0) return { outcome: 'invalid', reasons: publication.reasons, warnings: [] };
      this.mirror.expect(changes, publication);
      return this.#ownersToRemember(changes);
    });
    if (isDenial(result)) return result;
    const visible = result.affected.filter(({ owner }) => maySeeSlice(caller, owner));
    const affected = visible.map(({ id, owner, reasons }) => ({ id, owner, reasons }));
    return { affectedCount: result.affected.length, affected };
  }

  #requireOwnership(
    caller: Caller,
    changes: readonly AdvertisementChange[],
    publication: Publication,
    graph: Graph,
  ): void {
    const { knowledge, substrate } = this.federation;
    const isOwn = (name: string): boolean => (this.#stored(name)?.owner ?? caller.name) === caller.name;
    for (const { name } of changes) {
      if (!isOwn(name)) throw new ServiceError('forbidden', `The advertisement ${name} belongs to someone else.`);
    }
    for (const [id, deed] of domainsTouched(substrate, publication, graph)) {
      if (id === undefined || knowledge.documentsOf(id).every(isOwn)) continue;
      throw new ServiceError('forbidden', `It ${deed} the domain <${id}>, which is someone else's.`);
    }
    const ruled = ruledTermIn(graph, derivationsIn(knowledge.rules));
    if (ruled) throw new ServiceError('forbidden', `It uses <${ruled}>, which only the operator's rules may state.`);
    // A place comes before a class of the same name, so a request that avoids the class would avoid only that place.
    const places = publication.extracted.flatMap((domain) => [...namesIn(domain), ...hostNamesIn(domain)]);
    const shadowing = places.find((name) => membersOf(substrate, name));
    if (shadowing) throw new ServiceError('forbidden', `It takes the name "${shadowing}" from a class.`);
    const wanted = new Set(publication.extracted.flatMap(namesIn));
    for (const { domain, owner, names } of this.broker.advertisements.owners()) {
      const taken = owner !== caller.name && names.find((name) => wanted.has(name));
      if (!taken || !this.#elementsInUse().has(domain)) continue;
      const message = `It takes the name "${taken}" from the domain <${domain}>, which still carries slices.`;
      throw new ServiceError('forbidden', message);
    }
  }

  /** The owners of the domains that these changes may take away from under live slices. */
  #ownersToRemember(changes: readonly AdvertisementChange[]): DomainOwner[] {
    const { knowledge, substrate } = this.federation;
    const replaced = changes.flatMap(({ name, advertisement }) => {
      const owner = (isInForce(advertisement) ? advertisement : this.#stored(name))?.owner ?? FILES;
      return knowledge.domainsOf(name).map((id) => ({ id, owner }));
    });
    const inUse = replaced.length > 0 ? this.#elementsInUse() : undefined;
    return replaced.flatMap(({ id, owner }) => {
      const domain = inUse?.has(id) && substrate.domainOf(id);
      return domain ? { domain: id, owner, names: sortedSet(namesIn(domain)) } : [];
    });
  }

  #elementsInUse(): Set<string> {
    return new Set([...this.broker.liveSlices()].flatMap(({ plan }) => elementsOf(plan)));
  }

  /** `metro` also names `metro.ttl`, so a file is found without its extension. */
  async resolve(spelling: string): Promise<string> {
    await this.broker.sync();
    if (this.broker.advertisements.get(spelling)) return spelling;
    const isStem = ({ name }: { name: string }): boolean =>
      name.startsWith(spelling) && parse(name).name === spelling && DESCRIPTION_NAME.test(name);
    const [only, other] = this.broker.advertisements.list().filter(isStem);
    return only && !other ? only.name : spelling;
  }

  #stored(name: string): StoredAdvertisement | undefined {
    const stored = this.broker.advertisements.get(name);
    return isInForce(stored) ? stored : undefined;
  }

  #summary(name: string, owner: string): Advertisement {
    return { name, owner, domains: this.federation.knowledge.domainsOf(name) };
  }
}
