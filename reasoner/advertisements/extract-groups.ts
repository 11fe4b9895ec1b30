import type { Domain } from '../../model/domain.ts';
import type { Graph } from '../../ontology/description.ts';
import { isDefinedTerm } from '../../ontology/vocabulary.ts';
import { writeNTriples } from '../../ontology/write.ts';
import { ownClassesIn, type ProviderClasses, providerClassesIn, withClasses } from '../inference/own-terms.ts';
import { bundledQuery, termsIn } from '../sparql/bundled-queries.ts';
import { FactStore } from '../sparql/fact-store.ts';
import { type Facts, factsOf } from '../sparql/facts.ts';
import { applyRules } from '../validation/apply-rules.ts';
import type { Check } from '../validation/check.ts';
import type { Finding } from '../validation/findings.ts';
import { type Rules, rulesFor } from '../validation/rules.ts';
import { unknownTerms } from '../validation/unknown-terms.ts';
import { ADVERTISEMENT_QUERIES, extractDomains, queryAdvertisements } from './extract-domains.ts';
import { domainSummary } from './summary.ts';
import { LAYER_QUERIES } from './underlays.ts';
import { longFormOf } from './view.ts';

/** A document that advertises domains, and its continuations: all that their extraction depends on. */
export interface GroupSource<G = Graph> {
  /** What errors call the first document, and the ids of its domains. */
  readonly name: string;
  readonly domains: readonly string[];
  /** What its documents are published as. */
  readonly keys: readonly string[];
  /** A lone document in the long form, or else all of them as stated. */
  readonly graphs: readonly G[];
}

/** What a group's documents mean together. */
export interface Extraction {
  readonly domains: readonly Domain[];
  readonly findings: readonly Finding[];
  readonly classes?: ProviderClasses;
  /** All that its documents put in a class of a user's own. */
  readonly classified: readonly string[];
}

/** Bytes of N-Triples in one store: enough to make the cost of starting a query negligible. */
const BATCH_SIZE = 2_000_000;

interface Pending {
  readonly name: string;
  readonly domains: readonly string[];
  readonly graph: Graph;
  readonly facts: Facts;
}

/**
 * Groups share a store only while none says anything of a thing that another describes or uses, so each is read as if
 * it were alone. The store holds only the classes and properties that the queries name.
 */
export function extractGroups(sources: readonly GroupSource[], rules: Rules): Extraction[] {
  const checks = rulesFor(rules, 'advertisement');
  const bundled = checks.filter((rule): rule is Check => rule.form === 'check' && rule.bundled);
  const own = checks.filter((rule) => rule.form !== 'check' || !rule.bundled);
  const queries = [...Object.values(ADVERTISEMENT_QUERIES), ...LAYER_QUERIES].map(bundledQuery);
  const wanted = new Set(queries.concat(bundled.map(({ query }) => query)).flatMap(termsIn));
  const extractions: Extraction[] = [];
  let batch = new Batch();
  for (const { name, domains, graphs } of sources) {
    const [head = [], ...continuations] = graphs;
    const graph = continuations.length > 0 ? longFormOf(head, continuations) : head;
    const facts = factsOf({ name, graph }, { scope: scopeOf(domains), wanted });
    if (!batch.admits(facts)) {
      batch.extractInto(extractions, bundled, own);
      batch = new Batch();
    }
    batch.add({ name, domains, graph, facts });
  }
  batch.extractInto(extractions, bundled, own);
  return extractions;
}

const scopeOf = (domains: readonly string[]): string => `${encodeURIComponent(domains[0] ?? '')}:`;

/** An operator's check may look at anything, so it gets a store of its own: the whole group, and what its domains mean. */
function ownFindings({ name, domains: ids, graph }: Pending, domains: readonly Domain[], checks: Rules): Finding[] {
  const facts = [factsOf({ name, graph }, { scope: scopeOf(ids) }), verbatimFacts(domains.flatMap(domainSummary))];
  return FactStore.over(facts, (store) => applyRules(store, checks, 'advertisement'));
}

/** With its values typed as they are. */
function verbatimFacts(graph: Graph): Facts {
  const bytes = Buffer.from(writeNTriples(graph));
  const terms = new Set(graph.flatMap(({ predicate, object }) => [predicate.id, object.id]).filter(isDefinedTerm));
  return { chunks: [bytes], size: bytes.length, terms, subjects: new Set(), objects: new Set() };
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

  extractInto(extractions: Extraction[], bundled: Rules, own: Rules): void {
    if (this.#pending.length === 0) return;
    const [records, violations] = FactStore.over(
      this.#pending.map(({ facts }) => facts),
      (store) => [queryAdvertisements(store), applyRules(store, bundled, 'advertisement')] as const,
    );
    const found = new Map(this.#pending.map((pending) => [pending, unknownTerms(pending.graph, 'advertisement')]));
    for (const finding of violations) {
      const source = this.#describers.get(finding.element) ?? this.#users.get(finding.element) ?? this.#pending[0];
      if (source) found.get(source)?.push(finding);
    }
    for (const [pending, findings] of found) {
      const { domains: ids, graph, facts } = pending;
      const classesOf = ownClassesIn(graph);
      const domains = extractDomains(ids, facts.subjects, records, findings).map((domain) =>
        withClasses(domain, classesOf),
      );
      const all = own.length > 0 ? findings.concat(ownFindings(pending, domains, own)) : findings;
      extractions.push({
        domains,
        findings: all,
        classes: providerClassesIn(graph),
        classified: [...classesOf.keys()],
      });
    }
  }
}
