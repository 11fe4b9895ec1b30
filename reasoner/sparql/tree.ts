import type * as Sparql from '@traqula/rules-sparql-1-2';
import { reachable } from '../../model/collections.ts';

type Node = Sparql.Sparql12Nodes;
export type Value = Sparql.TermIri | Sparql.TermLiteral;
/** The parser's types leave out the list of variables, which its generator needs. */
export type Values = Sparql.PatternValues & { variables: Sparql.TermVariable[] };

/** Tells the generator to write a node out, since no source text has it. */
export const loc = { sourceLocationType: 'autoGenerate' } as const;

export const variable = (value: string): Sparql.TermVariable => ({ type: 'term', subType: 'variable', value, loc });

// biome-ignore lint/suspicious/noControlCharactersInRegex: SPARQL cannot hold these in an IRI
const NOT_IN_IRI = /[\u0000-\u0020<>"{}|\\^`]/g;

export function named(id: string): Sparql.TermIri {
  return { type: 'term', subType: 'namedNode', value: id.replace(NOT_IN_IRI, encodeURIComponent), loc };
}

/** `tag` is a language or a datatype. */
export function text(value: string, tag?: string | Sparql.TermIri): Sparql.TermLiteral {
  return { type: 'term', subType: 'literal', value, langOrIri: tag, loc } as Sparql.TermLiteral;
}

export function call(operator: string, ...args: Sparql.Expression[]): Sparql.Expression {
  return { type: 'expression', subType: 'operation', operator, args, loc };
}

export function group(...patterns: Sparql.Pattern[]): Sparql.PatternGroup {
  return { type: 'pattern', subType: 'group', patterns, loc };
}

export function filter(expression: Sparql.Expression): Sparql.PatternFilter {
  return { type: 'pattern', subType: 'filter', expression, loc };
}

export function exists(args: Sparql.PatternGroup, operator: 'exists' | 'notexists' = 'exists'): Sparql.PatternFilter {
  return filter({ type: 'expression', subType: 'patternOperation', operator, args, loc });
}

export function bind(expression: Sparql.Expression, name: string): Sparql.PatternBind {
  return { type: 'pattern', subType: 'bind', expression, variable: variable(name), loc };
}

export function values(names: readonly string[], rows: Sparql.ValuePatternRow[]): Values {
  return { type: 'pattern', subType: 'values', variables: names.map(variable), values: rows, loc };
}

/** A pattern with no solution, which the engine does not see through. */
export const NOTHING = group(filter(call('=', call('strlen', text('')), call('strlen', text('.')))));

/** Halved again and again, since the engine's stack is as deep as a flat union is long. */
export function union(branches: readonly Sparql.PatternGroup[]): Sparql.PatternGroup {
  if (branches.length < 2) return branches[0] ?? NOTHING;
  const middle = branches.length >> 1;
  const patterns = [union(branches.slice(0, middle)), union(branches.slice(middle))];
  return group({ type: 'pattern', subType: 'union', patterns, loc });
}

export function select(
  columns: readonly (Sparql.TermVariable | Sparql.PatternBind)[],
  where: Sparql.PatternGroup,
): Sparql.QuerySelect {
  const variables: Sparql.QuerySelect['variables'] = columns.length > 0 ? [...columns] : [{ type: 'wildcard', loc }];
  const datasets: Sparql.DatasetClauses = { type: 'datasetClauses', clauses: [], loc };
  return { type: 'query', subType: 'select', context: [], datasets, solutionModifiers: {}, variables, where, loc };
}

/** The rows of a VALUES clause hold only constants, and may be most of a query. So no walk goes into them. */
const isWalked = (key: string, part: unknown): part is object =>
  typeof part === 'object' && part !== null && key !== 'loc' && !(key === 'values' && Array.isArray(part));

const childrenOf = (node: object): object[] =>
  Object.entries(node).flatMap(([key, part]) => (isWalked(key, part) ? [part] : []));

/** The nodes of a tree that have a subtype, such as `variable` or `minus`; or the type `triple`, which has none. */
export function nodesIn<Kind extends string>(tree: object, kind: Kind): NodeOf<Kind>[] {
  const nodes = [...reachable([tree], childrenOf)] as { type?: string; subType?: string }[];
  return nodes.filter(({ type, subType }) => (subType ?? type) === kind) as NodeOf<Kind>[];
}

type NodeOf<Kind> = Kind extends 'triple' ? Sparql.TripleNesting : Extract<Node, { subType: Kind }>;

/** A copy in which `change` has replaced each node, the innermost first. What `change` leaves alone is shared. */
export function mapTree<T extends object>(tree: T, change: (node: Node) => object): T {
  let copy = tree;
  for (const key in tree) {
    if (!isWalked(key, tree[key])) continue;
    const part = mapTree(tree[key], change);
    if (part === tree[key]) continue;
    if (copy === tree) copy = (Array.isArray(tree) ? [...tree] : { ...tree }) as typeof tree;
    copy[key] = part;
  }
  return ('loc' in copy && 'type' in copy ? change(copy as unknown as Node) : copy) as T;
}

export const isVariable = (node: { type: string; subType?: string }): node is Sparql.TermVariable =>
  node.subType === 'variable';

export const isIri = (node: { type: string; subType?: string }): node is Sparql.TermIri => node.subType === 'namedNode';

/** Every variable that is mentioned. */
export const variablesIn = (tree: object): Set<string> => new Set(nodesIn(tree, 'variable').map(({ value }) => value));

/** Variables that every solution of a group's patterns binds. It may miss some. */
export function certainIn(patterns: readonly Sparql.Pattern[]): Set<string> {
  const namesOf = (pattern: Sparql.Pattern): Iterable<string> => {
    if (pattern.subType === 'bgp') return variablesIn(pattern);
    if (pattern.subType === 'group') return certainIn(pattern.patterns);
    if (pattern.subType === 'graph') return [...variablesIn(pattern.name), ...certainIn(pattern.patterns)];
    if (pattern.subType !== 'values') return [];
    return [...variablesIn(pattern)].filter((name) => pattern.values.every((row) => row[name]));
  };
  return new Set(patterns.flatMap((pattern) => [...namesOf(pattern)]));
}

/** Whether a path can lead from a node to itself in no steps. The standard splits a sequence into several paths. */
export function canBeEmpty(path: Sparql.TripleNesting['predicate']): boolean {
  if (path.type !== 'path' || path.subType === '!' || path.subType === '/') return false;
  return path.subType === '*' || path.subType === '?' || path.items.some(canBeEmpty);
}

/** The query with a LIMIT of at most `most`. */
export function withLimit<Q extends Sparql.Query>(query: Q, most: number): Q {
  const { limit = most, offset } = query.solutionModifiers.limitOffset ?? {};
  const limitOffset = { type: 'solutionModifier', subType: 'limitOffset', loc, limit: Math.min(limit, most), offset };
  return { ...query, solutionModifiers: { ...query.solutionModifiers, limitOffset } };
}

/** Unlike a blank node's label, a variable may be used in several patterns. */
export const withBlanksAsVariables = <T extends object>(tree: T): T =>
  mapTree(tree, (node) => ('label' in node ? variable(`selvedge_${Buffer.from(node.label).toString('hex')}`) : node));
