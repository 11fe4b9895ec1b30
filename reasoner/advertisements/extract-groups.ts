import type { Domain } from '../../model/domain.ts';
import type { Graph } from '../../ontology/description.ts';
import { blankIdsOf, renamed } from '../short-forms/blank-names.ts';
import { bundledQuery, termsIn } from '../sparql/bundled-queries.ts';
import { FactStore } from '../sparql/fact-store.ts';
import { type Facts, factsOf } from '../sparql/facts.ts';
import { applyRules } from '../validation/apply-rules.ts';
import type { Finding } from '../validation/findings.ts';
import type { Rules } from '../validation/rules.ts';
import { unknownTerms } from '../validation/unknown-terms.ts';
import { ADVERTISEMENT_QUERIES, extractDomains, queryAdvertisements } from './extract-domains.ts';
import { LAYER_QUERIES } from './underlays.ts';

/** A document that advertises domains, and its continuations: all that their extraction depends on. */
export interface GroupSource<G = Graph> {
  /** What errors call the first document, and the ids of its domains. */
  readonly name: string;
  readonly domains: readonly string[];
  /** In the long form. */
  readonly graphs: readonly G[];
}

/** What a group's documents mean together. */
export interface Extraction {
  readonly domains: readonly Domain[];
  readonly findings: readonly Finding[];
}

/** Bytes of N-Triples in one store: enough to make the cost of starting a query negligible. */
const BATCH_SIZE = 2_000_000;

interface Pending {
  readonly domains: readonly string[];
  readonly graph: Graph;
  readonly facts: Facts;
}

/**
 * Groups share a store only while none says anything of a thing that another describes or uses, so each is read as if
 * it were alone. The store holds only the classes and properties that the queries name. An operator's rule may look
 * at anything, so with one of those each group is alone, and whole.
 */
export function extractGroups(sources: readonly GroupSource[], rules: Rules): Extraction[] {
  const own = rules.filter(({ subjects }) => subjects.includes('advertisement'));
  const areBundled = own.every(({ bundled }) => bundled);
  const queries = [
    ...[...Object.values(ADVERTISEMENT_QUERIES), ...LAYER_QUERIES].map(bundledQuery),
    ...own.map(({ query }) => query),
  ];
  const wanted = areBundled ? new Set(queries.flatMap(termsIn)) : undefined;
  const extractions: Extraction[] = [];
  let batch = new Batch();
  for (const { name, domains, graphs } of sources) {
    const graph = unionOf(graphs);
    const facts = factsOf({ name, graph }, { scope: `${encodeURIComponent(domains[0] ?? '')}:`, wanted });
    if (!areBundled || !batch.admits(facts)) {
      batch.extractInto(extractions, rules);
      batch = new Batch();
    }
    batch.add({ domains, graph, facts });
  }
  batch.extractInto(extractions, rules);
  return extractions;
}

/** Each document has blank nodes of its own. */
function unionOf([head = [], ...others]: readonly Graph[]): Graph {
  return head.concat(
    others.flatMap((graph, index) =>
      renamed(graph, new Map([...blankIdsOf(graph)].map((id) => [id, `${id}_in${index + 1}`]))),
    ),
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

  extractInto(extractions: Extraction[], rules: Rules): void {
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
    for (const [{ domains, facts }, findings] of found) {
      extractions.push({ domains: extractDomains(domains, facts.subjects, records, findings), findings });
    }
  }
}
