import { byId, compareText, sortedSet } from '../model/collections.ts';
import type { Domain } from '../model/domain.ts';
import type { Reason } from '../model/reason.ts';
import type { Description } from '../ontology/description.ts';
import { Catalogue, type Changes } from './advertisements/catalogue.ts';
import { type Document, documentOf } from './advertisements/document.ts';
import { type Extraction, extractGroups, type GroupSource } from './advertisements/extract-groups.ts';
import { areSameMembers, type Group, groupsFrom, sourceOf } from './advertisements/group.ts';
import type { View } from './advertisements/view.ts';
import { declaredClassesIn, type ProviderClasses } from './inference/own-terms.ts';
import { verdictOf } from './validation/findings.ts';
import { namespaceOf } from './validation/names.ts';
import { loadRules, type Rules } from './validation/rules.ts';

/** Changes that have been checked, and that take effect only when committed. */
export interface Publication {
  /** Why the changes cannot be committed. */
  readonly reasons: readonly Reason[];
  /** The ids of the domains that they define, add to, change or remove. */
  readonly domains: readonly string[];
  /** Those of them that would still exist, as they would be. */
  readonly extracted: readonly Domain[];
  /** The warnings about the changed documents, as if they were published. */
  warnings(): readonly Reason[];
  commit(): void;
}

const domainIdsOf = (groups: readonly Group[]): string[] =>
  sortedSet(groups.flatMap(({ domains }) => domains.map(({ id }) => id)));

/** The published advertisements, a named graph each, and the domains that they describe. */
export class KnowledgeBase {
  readonly #catalogue = new Catalogue();
  #domains: readonly Domain[] | undefined;
  #classes: ProviderClasses | undefined;
  readonly #views = new WeakMap<object, View>();
  #version = 0;

  constructor(readonly rules: Rules = loadRules()) {}

  /** Sorted by id. The same array until something changes. */
  get domains(): readonly Domain[] {
    this.#domains ??= this.#catalogue.groups
      .values()
      .flatMap(({ domains }) => domains)
      .sort(byId);
    return this.#domains;
  }

  /** What requests may ask for by a provider's own names. Where two providers describe one class, its namesake wins. */
  get classes(): ProviderClasses {
    if (this.#classes) return this.#classes;
    const groups = this.#catalogue.groups.values().filter(({ classes }) => classes);
    const classes: Record<string, ProviderClasses[string]> = {};
    for (const group of groups.sort((a, b) => compareText(a.members[0].key, b.members[0].key))) {
      for (const [id, facts] of Object.entries(group.classes ?? {})) {
        if (!classes[id] || group.domains.some((domain) => namespaceOf(domain.id) === namespaceOf(id)))
          classes[id] = facts;
      }
    }
    this.#classes = classes;
    return classes;
  }

  /** The classes that continuations declare, which a request may name even while they are empty. */
  get declaredClasses(): string[] {
    return this.#catalogue.continuations.flatMap(({ graph }) => declaredClassesIn(graph));
  }

  /** What each name's graph is made from. A view stays the same object until one of its documents changes. */
  views(): Map<string, View> {
    const { documents, groups } = this.#catalogue;
    return new Map(
      documents.entries().map(([name, document]) => {
        const group = groups.get(name);
        const continuations = group?.members.slice(1).map(({ description }) => description.graph);
        const view = this.#views.get(group ?? document) ?? { graph: document.description.graph, continuations };
        this.#views.set(group ?? document, view);
        return [name, view];
      }),
    );
  }

  get names(): string[] {
    return sortedSet(this.#catalogue.documents.values().map(({ key }) => key));
  }

  get groups(): readonly Group[] {
    return this.#catalogue.groups.values();
  }

  document(name: string): Document | undefined {
    return this.#catalogue.documents.get(name);
  }

  description(name: string): Description | undefined {
    return this.document(name)?.description;
  }

  /** The ids of the domains that a document defines or adds to. */
  domainsOf(name: string): string[] {
    return domainIdsOf([...this.#catalogue.groupsOf([name]).values()].flat());
  }

  /** The names of the documents that describe a domain, the one that defines it first. */
  documentsOf(domain: string): string[] {
    return this.#catalogue.groupOfDomain.get(domain)?.members.map(({ key }) => key) ?? [];
  }

  /** A dry run of publishing some documents, and of withdrawing those given as undefined. Many at once are cheaper. */
  prepare(changes: Iterable<readonly [name: string, description: Description | undefined]>): Publication {
    const documents = [...changes].map(([name, read]) => [name, read && documentOf(name, read)] as const);
    return this.#prepare(new Map(documents), []);
  }

  /**
   * As `prepare`, with the slow part left to `extract`, which may use another thread. Other changes may be committed
   * meanwhile, so the result is a function that gives the publication as of its call, extracting only what they touched.
   */
  async prepareAhead(
    changes: Changes,
    extract: (sources: readonly GroupSource[]) => Promise<Extraction[]>,
  ): Promise<() => Publication> {
    const { memberships } = new Catalogue(this.#catalogue).stage(changes);
    const groups = groupsFrom(memberships, await extract(memberships.map(sourceOf)));
    return () => this.#prepare(changes, groups);
  }

  extract(sources: readonly GroupSource[]): Extraction[] {
    return extractGroups(sources, this.rules);
  }

  #prepare(changes: Changes, extracted: readonly Group[]): Publication {
    const version = this.#version;
    const draft = new Catalogue(this.#catalogue);
    const { before, memberships, errors } = draft.stage(changes);
    const byHead = new Map(extracted.map((group) => [group.members[0], group]));
    const missing = memberships.filter((members) => !areSameMembers(members, byHead.get(members[0])?.members));
    for (const group of groupsFrom(missing, this.extract(missing.map(sourceOf)))) {
      byHead.set(group.members[0], group);
    }
    const after = memberships.flatMap(([head]) => byHead.get(head) ?? []);
    const { reasons } = verdictOf(errors.concat(after.flatMap((group) => draft.admit(group))));
    return {
      reasons,
      domains: domainIdsOf(before.concat(after)),
      extracted: after.flatMap(({ domains }) => domains),
      warnings: () => verdictOf(draft.warningsOf(changes.keys())).warnings,
      commit: () => {
        if (reasons[0]) throw new Error(`The advertisements are invalid: ${reasons[0].message}`);
        if (version !== this.#version)
          throw new Error('The knowledge base has changed since these changes were prepared.');
        draft.merge();
        this.#version++;
        [this.#domains, this.#classes] = [undefined, undefined];
      },
    };
  }

  /** Publishes or replaces a document, unless the result has reasons. */
  publish(name: string, description: Description): Publication {
    return this.#commitIfValid(this.prepare([[name, description]]));
  }

  withdraw(name: string): Publication {
    return this.#commitIfValid(this.prepare([[name, undefined]]));
  }

  #commitIfValid(publication: Publication): Publication {
    if (publication.reasons.length === 0) publication.commit();
    return publication;
  }

  /** The warnings about published documents, those about their links to other domains included. */
  check(names: Iterable<string> = this.names): readonly Reason[] {
    return verdictOf(this.#catalogue.warningsOf(names)).warnings;
  }
}
