import { type OwnedPort, ownedPorts, Wiring } from '../../model/wiring.ts';
import { caution, type Finding, locate, violation } from '../validation/findings.ts';
import { shown } from '../validation/names.ts';
import { Continuations, mentionsAny } from './continuations.ts';
import { type Document, tiesOf, wholeOf } from './document.ts';
import { continuationWarnings, kindErrors } from './document-checks.ts';
import { areSameMembers, type Group, type Members } from './group.ts';
import { isNotes } from './notes.ts';
import { Overlay } from './overlay.ts';
import { wireFindings } from './wire-checks.ts';

/** The new document of each name, or undefined to withdraw it. */
export type Changes = ReadonlyMap<string, Document | undefined>;

interface Staged {
  /** The groups that the changes touch, as they were, and the members of those that there would be instead. */
  readonly before: readonly Group[];
  readonly memberships: readonly Members[];
  readonly errors: readonly Finding[];
}

/** What is published, and what it means. A draft lies over the catalogue that it was made from until it is merged. */
export class Catalogue {
  readonly documents: Overlay<Document>;
  /** By the name of the document that has the domains. */
  readonly groups: Overlay<Group>;
  readonly groupOfDomain: Overlay<Group>;
  private readonly ports: Overlay<OwnedPort>;
  #continuations: Continuations;

  constructor(private readonly base?: Catalogue) {
    this.documents = new Overlay(base?.documents);
    this.groups = new Overlay(base?.groups);
    this.groupOfDomain = new Overlay(base?.groupOfDomain);
    this.ports = new Overlay(base?.ports);
    this.#continuations = base ? base.#continuations : new Continuations([]);
  }

  get continuations(): readonly Document[] {
    return this.#continuations.documents;
  }

  merge(): void {
    for (const overlay of [this.documents, this.groups, this.groupOfDomain, this.ports]) overlay.merge();
    if (this.base) this.base.#continuations = this.#continuations;
  }

  /** Takes in the documents, and takes out the groups that they touch. Only those need extracting, and then `admit`. */
  stage(changes: Changes): Staged {
    const replaced = [...changes.keys()].flatMap((key) => this.documents.get(key) ?? []);
    const added = [...changes.values()].flatMap((document) => document ?? []);
    for (const [key, document] of changes) this.documents.set(key, document);
    const heads = new Set(added.filter(({ domains }) => domains.length > 0));
    for (const head of this.#continue(replaced, added)) heads.add(head);

    const stale = new Set([...changes.keys(), ...[...heads].map(({ key }) => key)]);
    const before = [...stale].flatMap((key) => this.groups.get(key) ?? []);
    for (const group of before) this.#index(group, undefined);
    const memberships = [...heads].map((head) => this.#continuations.groupOf(head));
    // A file in a user's own terms shows that it belongs here only by saying something of an advertised thing.
    const joined = new Set(memberships.flat().map(wholeOf));
    const errors = added.filter((document) => document.kind || !joined.has(document)).flatMap(kindErrors);
    return { before, memberships, errors };
  }

  /** Adds a group unless it conflicts with another, and returns its errors. */
  admit(group: Group): Finding[] {
    const conflicts = this.#conflictsOf(group);
    if (conflicts.length === 0) this.#index(group, group);
    return conflicts.concat(group.findings).filter(({ severity }) => severity === 'error');
  }

  /** Updates the continuations, and returns the unchanged heads whose groups change with them. */
  #continue(replaced: readonly Document[], added: readonly Document[]): Document[] {
    const isContinuation = ({ domains }: Document): boolean => domains.length === 0;
    const [gone, come] = [replaced.filter(isContinuation), added.filter(isContinuation)];
    if (gone.length + come.length === 0) return [];
    const leaving = new Set(gone);
    const staying = this.#continuations.documents.filter((document) => !leaving.has(document));
    this.#continuations = new Continuations(staying.concat(come), this.#continuations);
    const names = new Set(come.flatMap(namesThatTie));
    return this.groups.values().flatMap(({ members }) => {
      const [head] = members;
      if (this.documents.get(head.key) !== head) return [];
      if (!members.some((member) => leaving.has(wholeOf(member)) || mentionsAny(member, names))) return [];
      return areSameMembers(this.#continuations.groupOf(head), members) ? [] : head;
    });
  }

  #index({ members: [head], domains }: Group, group: Group | undefined): void {
    this.groups.set(head.key, group);
    for (const domain of domains) {
      this.groupOfDomain.set(domain.id, group);
      for (const port of ownedPorts(domain)) this.ports.set(port.advertised.id, group && port);
    }
  }

  #conflictsOf({ members, domains }: Group): Finding[] {
    const conflicts = domains.flatMap((domain) => {
      const rival = this.groupOfDomain.get(domain.id)?.members[0].key;
      if (rival !== undefined) {
        const message = `Both ${rival} and ${members[0].key} advertise the domain ${domain.name}.`;
        return { ...violation('duplicate-domain', domain.id, message), domain: domain.id };
      }
      return domain.ports.flatMap(({ id }) => {
        const other = this.ports.get(id)?.domain;
        const message = `Both ${other?.name} and ${domain.name} have the port ${shown(id)}.`;
        return other ? { ...violation('duplicate-port', id, message), domain: domain.id, port: id } : [];
      });
    });
    const descriptions = members.map(({ description }) => description);
    return conflicts.map((conflict) => locate(conflict, descriptions));
  }

  /** The groups that each of some documents is in. */
  groupsOf(keys: Iterable<string>): Map<Document, Group[]> {
    const documents = [...keys].flatMap((key) => this.documents.get(key) ?? []);
    const groups = new Map<Document, Group[]>(documents.map((document) => [document, []]));
    const areHeads = documents.every(({ domains }) => domains.length > 0);
    for (const group of areHeads ? documents.flatMap(({ key }) => this.groups.get(key) ?? []) : this.groups.values()) {
      for (const member of group.members) groups.get(wholeOf(member))?.push(group);
    }
    return groups;
  }

  /** One provider cannot classify another's domain or port. A file of notes can, and is read with that one too. */
  #foreignMembers(group: Group): Finding[] {
    const [head] = group.members;
    return group.classified.flatMap((id) => {
      const owner = this.groupOfDomain.get(this.ports.get(id)?.domain.id ?? id);
      if (!owner || owner === group || owner.classified.includes(id)) return [];
      const message = `${shown(id)} is not a part of ${head.key}, so the class that it is given there has no effect. State it in a file that defines no domain.`;
      return caution('ignored-property', id, message);
    });
  }

  /** The warnings about some documents and their groups, the links to other domains included. */
  warningsOf(keys: Iterable<string>): Finding[] {
    const groupsOf = this.groupsOf(keys);
    const groups = new Set([...groupsOf.values()].flat());
    const wiring = new Wiring(
      (id) => this.ports.get(id),
      () => this.ports.values(),
    );
    const continuing = [...groupsOf].filter(([{ domains }]) => domains.length === 0);
    const advertised = continuing.length > 0 ? this.groupOfDomain.entries().map(([id]) => id) : [];
    return continuing
      .flatMap(([document, own]) => continuationWarnings(document, own, advertised))
      .concat(
        [...groups].flatMap((group) => {
          const { members, domains, findings } = group;
          const descriptions = members.map(({ description }) => description);
          const wires = domains.flatMap(ownedPorts).flatMap((port) => wireFindings(port, wiring));
          return findings.concat(
            wires.concat(this.#foreignMembers(group)).map((finding) => locate(finding, descriptions)),
          );
        }),
      );
  }
}

function namesThatTie(document: Document): string[] {
  const { defines, extends: extended, uses } = tiesOf(document);
  if (!isNotes(document)) return [...defines, ...extended];
  return [...uses, ...document.description.graph.map(({ subject }) => subject.id)];
}
