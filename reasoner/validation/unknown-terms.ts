import type { Graph } from '../../ontology/description.ts';
import { iri, ORCA, PREFIXES } from '../../ontology/terms.ts';
import { isDefinedTerm, vocabularyIndex } from '../../ontology/vocabulary.ts';
import { termFacts } from '../sparql/term-facts.ts';
import { MAX_SUGGESTIONS } from './apply-rules.ts';
import type { RuleSubject } from './check.ts';
import { caution, type Finding, violation } from './findings.ts';
import { didYouMean, namespaceOf, shown } from './names.ts';

const TYPE = iri('rdf:type');
const isDerived = (id: string): boolean => termFacts(id)?.isDerived === true;
const isNdl = (id: string): boolean =>
  id.startsWith(PREFIXES.time) || (id.startsWith(ORCA) && namespaceOf(id).endsWith('.owl#'));

const MOST_REMEMBERED = 1000;
const slipHints = new Map<string, string>();

/** Suggests a term one edit away. A federation's files use the same few unknown terms, so the answers are remembered. */
function slipHint(id: string): string {
  const hint = slipHints.get(id) ?? didYouMean(id, vocabularyIndex().subjects(), 1);
  if (slipHints.size === MOST_REMEMBERED) slipHints.clear();
  // A part of a document's text would keep the whole in memory.
  slipHints.set(structuredClone(id), hint);
  return hint;
}

/**
 * An undefined `sv:` term is an error. NDL-OWL is larger than our ontology, so an unknown property of it only earns a
 * warning; and in an advertisement, which describes much that planning does not need, only if it looks mistyped.
 */
export function unknownTerms(graph: Graph, subject: RuleSubject): Finding[] {
  const firstUsers = new Map<string, string>();
  const seen = new Set<string>();
  const note = (id: string, user: string, isProperty: boolean): void => {
    if (seen.has(id)) return;
    if (isProperty) seen.add(id);
    if (isDefinedTerm(id) ? isDerived(id) : id.startsWith(PREFIXES.sv) || (isProperty && isNdl(id)))
      firstUsers.set(id, user);
  };
  for (const { subject: user, predicate, object } of graph) {
    if (predicate.id !== TYPE) note(predicate.id, user.id, true);
    if (object.id.startsWith(PREFIXES.sv)) note(object.id, user.id, false);
  }
  return [...firstUsers].flatMap(([id, user], index) => {
    if (isDerived(id))
      return violation('unknown-term', user, `${shown(id)} is worked out by validation, and cannot be stated.`);
    const isOurs = id.startsWith(PREFIXES.sv);
    const mustBeNear = !isOurs && subject === 'advertisement';
    const hint =
      index >= MAX_SUGGESTIONS ? '' : mustBeNear ? slipHint(id) : didYouMean(id, vocabularyIndex().subjects());
    if (isOurs) return violation('unknown-term', user, `${shown(id)} is not a Selvedge term.${hint}`);
    if (mustBeNear && !hint) return [];
    return caution('ignored-property', user, `${shown(id)} is not understood, and has no effect.${hint}`);
  });
}
