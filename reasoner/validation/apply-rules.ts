import { UnreadableError } from '../../ontology/unreadable.ts';
import { isDefinedTerm, vocabularyIndex } from '../../ontology/vocabulary.ts';
import type { FactStore, Row } from '../sparql/fact-store.ts';
import { BLANK } from '../sparql/facts.ts';
import { type Check, PLACEHOLDER, type RuleSubject } from './check.ts';
import type { Finding } from './findings.ts';
import { didYouMean, shown } from './names.ts';
import { type Rules, rulesFor } from './rules.ts';
import { applyShapes } from './shapes.ts';

/** Each suggestion scans every name, so only the first few get one. */
export const MAX_SUGGESTIONS = 20;

/** `names` are the document's own, from which a rule's `?unknown` gets a suggestion, as it does from the ontology. */
export function applyRules(
  store: FactStore,
  rules: Rules,
  subject: RuleSubject,
  names: Iterable<string> = [],
): Finding[] {
  const findings: Finding[] = [];
  let suggestions = 0;
  for (const rule of rulesFor(rules, subject)) {
    if (rule.form === 'shapes') for (const finding of applyShapes(rule, store)) findings.push(finding);
    if (rule.form === 'shapes' || !mayApply(rule, store)) continue;
    for (const row of solutionsOf(rule, store)) {
      if (row.element === undefined) continue;
      let message = rule.message.replace(PLACEHOLDER, (_, name: string) => shown(row[name] ?? '?'));
      if (isMistyped(row.unknown) && suggestions++ < MAX_SUGGESTIONS) {
        message += didYouMean(row.unknown, [...names, ...vocabularyIndex().subjects()]);
      }
      findings.push({ severity: rule.severity, code: rule.code, message, element: row.element });
    }
  }
  return findings;
}

const isMistyped = (name: string | undefined): name is string =>
  name !== undefined && !name.startsWith(BLANK) && !isDefinedTerm(name);

/** The store tracks only the ontology's terms, so it cannot rule out an operator's own. */
const mayApply = ({ when }: Check, store: FactStore): boolean =>
  when.every((terms) => terms.some((id) => store.terms.has(id) || !isDefinedTerm(id)));

function solutionsOf(rule: Check, store: FactStore): Row[] {
  try {
    return store.select(rule.bundled ? store.pruned(rule.query) : rule.query);
  } catch (error) {
    throw new UnreadableError(rule.file, `the rule failed: ${(error as Error).message}`);
  }
}
