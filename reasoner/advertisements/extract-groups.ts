import type { Graph } from '../../ontology/description.ts';
import type { Domain } from '../domain.ts';
import { blankIdsOf, renamed } from '../short-forms/blank-names.ts';
import { FactStore } from '../sparql/fact-store.ts';
import { type Facts, factsOf } from '../sparql/facts.ts';
import { applyRules } from '../validation/apply-rules.ts';
import { type Finding, locate } from '../validation/findings.ts';
import type { Rules } from '../validation/rules.ts';
import { unknownTerms } from '../validation/unknown-terms.ts';
import type { Document } from './document.ts';
import { extractDomains, queryAdvertisements } from './extract-domains.ts';

/** A document that advertises domains, its continuations, and what they mean together. */
export interface Group {
  /** The one with the domains comes first. */
  readonly members: readonly Document[];
  readonly domains: readonly Domain[];
  readonly findings: readonly Finding[];
}

/** Characters of N-Triples in one store: enough to make the cost of starting a query negligible. */
const BATCH_SIZE = 2_000_000;

interface Pending {
  readonly members: readonly Document[];
  readonly graph: Graph;
  readonly facts: Facts;
}

/**
 * Groups share a store only while none says anything of a thing that another describes or uses, so each is read as if
 * it were alone. An operator's rule may look at the whole store, so with one of those each group is alone.
 */
export function extractGroups(memberships: readonly (readonly Document[])[], rules: Rules): Group[] {
  const mayShare = rules.every(({ bundled, subjects }) => bundled || !subjects.includes('advertisement'));
  const groups: Group[] = [];
  let batch = new Batch();
  for (const members of memberships) {
    const graph = unionOf(members);
    const pending = {
      members,
      graph,
      facts: factsOf(
        { name: members[0]?.description.name ?? '', graph },
        `${encodeURIComponent(members[0]?.domains[0] ?? '')}:`,
      ),
    };
    if (!mayShare || !batch.admits(pending.facts)) {
      batch.extractInto(groups, rules);
      batch = new Batch();
    }
    batch.add(pending);
  }
  batch.extractInto(groups, rules);
  return groups;
}

/** Each document has blank nodes of its own. */
function unionOf(members: readonly Document[]): Graph {
  return members.flatMap(({ graph }, index) =>
    index === 0 ? graph : renamed(graph, new Map([...blankIdsOf(graph)].map((id) => [id, `${id}_in${index}`]))),
  );
}

class Batch {
  readonly #pending: Pending[] = [];
  readonly #describers = new Map<string, Pending>();
  readonly #users = new Map<string, Pending>();
  #size = 0;

  admits({ subjects, objects, terms }: Facts): boolean {
    if (this.#size > BATCH_SIZE) return false;
    for (const id of subjects) if (this.#describers.has(id) || this.#users.has(id)) return false;
    for (const id of [...objects, ...terms]) if (this.#describers.has(id)) return false;
    return true;
  }

  add(pending: Pending): void {
    this.#pending.push(pending);
    const { size, subjects, objects, terms } = pending.facts;
    this.#size += size;
    for (const id of subjects) this.#describers.set(id, pending);
    for (const id of [...objects, ...terms]) if (!subjects.has(id)) this.#users.set(id, pending);
  }

  extractInto(groups: Group[], rules: Rules): void {
    if (this.#pending.length === 0) return;
    const [records, violations] = FactStore.over(
      this.#pending.map(({ facts }) => facts),
      (store) => [queryAdvertisements(store), applyRules(store, rules, 'advertisement')] as const,
    );
    const found = new Map(this.#pending.map((pending) => [pending, unknownTerms(pending.graph, 'advertisement')]));
    for (const finding of violations) {
      const source = this.#describers.get(finding.element) ?? this.#users.get(finding.element) ?? this.#pending[0];
      if (source) found.get(source)?.push(finding);
    }
    for (const [{ members, facts }, findings] of found) {
      const domains = extractDomains(members[0]?.domains ?? [], facts.subjects, records, findings);
      const descriptions = members.map(({ description }) => description);
      groups.push({ members, domains, findings: findings.map((finding) => locate(finding, descriptions)) });
    }
  }
}
