import type { Query } from '@traqula/rules-sparql-1-2';
import { UnreadableError } from '../../../ontology/unreadable.ts';
import { type ParsedQuery, parseQuery } from '../../../reasoner/sparql/parse.ts';
import { QUERY_BASE, QUERY_PREFIXES } from '../../../reasoner/sparql/prefixes.ts';
import { nodesIn, withLimit } from '../../../reasoner/sparql/tree.ts';
import type { GraphChoice } from '../messages.ts';
import { QueryError, readOnly } from '../query-error.ts';
import { MAX_QUERY_NESTING } from '../settings.ts';

export interface ReadQuery extends ParsedQuery {
  readonly tree: Query;
  /** What its FROM clauses name, if it has any. */
  readonly graphs: GraphChoice | undefined;
  readonly callsServices: boolean;
}

/** Programs ask the same few queries again and again, and parsing one takes longer than most take to run. */
const recent = new Map<string, ReadQuery>();
const MOST_RECENT = 200;
const LONGEST_KEPT = 20_000;

export function readQuery(name: string, text: string, mostRows: number): ReadQuery {
  const key = `${mostRows} ${name} ${text}`;
  const query = recent.get(key) ?? read(name, text, mostRows);
  if (recent.size === MOST_RECENT) recent.clear();
  if (text.length <= LONGEST_KEPT) recent.set(key, query);
  return query;
}

function read(name: string, text: string, mostRows: number): ReadQuery {
  const parsed = parseQuery(name, text, QUERY_PREFIXES);
  const { tree, depth } = parsed;
  if (tree.type === 'update') {
    if (tree.updates.some(({ operation }) => operation)) throw readOnly();
    throw new UnreadableError(name, 'a query has SELECT, ASK, CONSTRUCT or DESCRIBE after its prefixes');
  }
  if (depth > MAX_QUERY_NESTING) {
    throw new QueryError('query-too-deep', `The query nests more than ${MAX_QUERY_NESTING} brackets.`);
  }
  const callsServices = nodesIn(tree, 'service').length > 0;
  return { ...parsed, tree: limited(tree, mostRows), graphs: graphsOf(tree), callsServices };
}

function graphsOf({ datasets: { clauses }, context }: Query): GraphChoice | undefined {
  if (clauses.length === 0) return undefined;
  const resolve = (base: string, id: string): string => (URL.canParse(id) ? id : (URL.parse(id, base)?.href ?? id));
  const base = context.flatMap((part) => (part.subType === 'base' ? part.value.value : [])).reduce(resolve, QUERY_BASE);
  const having = (type: string): string[] =>
    clauses.filter(({ clauseType }) => clauseType === type).map(({ value }) => resolve(base, value.value));
  return { defaultGraphs: having('default'), namedGraphs: having('named') };
}

/** With no FROM clauses, which the scope stands for, and with a LIMIT of at most `mostRows`. */
function limited(tree: Query, mostRows: number): Query {
  const whole = { ...tree, datasets: { ...tree.datasets, clauses: [] } };
  // Solutions and triples do not correspond, so a LIMIT could cut a graph short with no sign of it.
  return tree.subType === 'select' ? withLimit(whole, mostRows) : whole;
}
