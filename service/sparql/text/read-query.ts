import type { PatternService, Query } from '@traqula/rules-sparql-1-2';
import { Store } from 'oxigraph';
import { UnreadableError } from '../../../ontology/unreadable.ts';
import { nodesIn, type ParsedQuery, parseQuery, writeQuery } from '../../../reasoner/sparql/parse.ts';
import type { GraphChoice } from '../messages.ts';
import { QueryError, readOnly } from '../query-error.ts';
import { MAX_QUERY_NESTING } from '../settings.ts';
import { QUERY_BASE, QUERY_PREFIXES } from './prefixes.ts';

export interface ReadQuery extends ParsedQuery {
  readonly tree: Query;
  /** What its FROM clauses name, if it has any. */
  readonly graphs: GraphChoice | undefined;
  readonly callsServices: boolean;
}

export function readQuery(name: string, text: string): ReadQuery {
  const parsed = parseQuery(name, text, QUERY_PREFIXES);
  const { tree, depth } = parsed;
  if (tree.type === 'update') {
    if (tree.updates.some(({ operation }) => operation)) throw readOnly();
    throw new UnreadableError(name, 'a query has SELECT, ASK, CONSTRUCT or DESCRIBE after its prefixes');
  }
  if (depth > MAX_QUERY_NESTING) {
    throw new QueryError('query-too-deep', `The query nests more than ${MAX_QUERY_NESTING} brackets.`);
  }
  const callsServices = nodesIn<PatternService>(tree, 'pattern', 'service').length > 0;
  return { ...parsed, tree, graphs: graphsOf(tree), callsServices };
}

function graphsOf({ datasets: { clauses }, context }: Query): GraphChoice | undefined {
  if (clauses.length === 0) return undefined;
  const resolve = (base: string, id: string): string => (URL.canParse(id) ? id : (URL.parse(id, base)?.href ?? id));
  const base = context.flatMap((part) => (part.subType === 'base' ? part.value.value : [])).reduce(resolve, QUERY_BASE);
  const having = (type: string): string[] =>
    clauses.filter(({ clauseType }) => clauseType === type).map(({ value }) => resolve(base, value.value));
  return { defaultGraphs: having('default'), namedGraphs: having('named') };
}

/** The text for an engine: with no FROM clauses, and a LIMIT of at most `mostRows`. */
export function engineText({ tree }: ReadQuery, mostRows: number): string {
  const { loc } = tree.datasets;
  const { limit = mostRows, offset } = tree.solutionModifiers.limitOffset ?? {};
  const capped = {
    type: 'solutionModifier',
    subType: 'limitOffset',
    loc,
    limit: Math.min(limit, mostRows),
    offset,
  } as const;
  // Solutions and triples do not correspond, so a LIMIT could cut a graph short with no sign of it.
  const solutionModifiers = { ...tree.solutionModifiers, ...(tree.subType === 'select' && { limitOffset: capped }) };
  return writeQuery({ ...tree, datasets: { ...tree.datasets, clauses: [] }, solutionModifiers });
}

/** Oxigraph says this only at the end of the grouping, so the text near there is not the variable at fault. */
const UNGROUPED = 'The SELECT contains a variable that is unbound';

/** Throws if the query breaks a rule that the grammar cannot state. Oxigraph checks these as part of running. */
export function checkRules({ name, text }: ReadQuery): void {
  try {
    new Store().query(text, { base_iri: QUERY_BASE });
  } catch (error) {
    const [, line, expected] = /^error at (\d+):\d+: expected (.*)/s.exec((error as Error).message) ?? [];
    if (expected === undefined) return;
    // Among the characters that could have come next, the parser lists the rules that the query breaks.
    const rule = /(?:^|one of |, )([A-Z][\w']*(?: [\w*'()]+){2,})(?=,|$)/.exec(expected.replace(/\s+/g, ' '))?.[1];
    const problem = rule === UNGROUPED ? 'a selected variable is neither in GROUP BY nor inside an aggregate' : rule;
    throw new UnreadableError(name, problem ?? 'syntax error', Number(line));
  }
}
