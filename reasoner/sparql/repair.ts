import type * as Sparql from '@traqula/rules-sparql-1-2';
import { withRoughFallback } from './decimals.ts';
import { withNestedTests } from './nested-tests.ts';
import { withPathsSpelledOut } from './property-paths.ts';
import {
  bind,
  call,
  certainIn,
  group,
  isVariable,
  mapTree,
  NOTHING,
  nodesIn,
  union,
  values,
  variable,
  variablesIn,
  withLimit,
} from './tree.ts';

/**
 * Oxigraph 0.5 answers a few shapes of query wrongly. This replaces each with a shape that means the same by the
 * standard, and that it answers rightly. `namedGraphs` gives the dataset's graphs, and is called only on need.
 */
export function repaired<Q extends Sparql.Query>(query: Q, namedGraphs: () => readonly string[] = () => []): Q {
  let copies = 0;
  const scoped = mapTree(query, (node) => (node.type === 'query' ? withOwnVariables(node, query) : node));
  const quick = mapTree(scoped, (node) =>
    'patterns' in node ? { ...node, patterns: withNestedTests(node.patterns) } : node,
  );
  return mapTree(quick, (node) => {
    if (node.type === 'query') return node.subType === 'select' ? withOneGroup(withOwnBlanks(node)) : node;
    if (node.type === 'expression' && node.subType === 'aggregate') return concatenatingText(node);
    if (node.type === 'expression' && node.subType === 'operation') return withRoughFallback(node);
    if (node.type !== 'pattern') return node;
    if (node.subType === 'bgp') return withPathsSpelledOut(node);
    if (node.subType === 'optional') return withScopedFilter(node);
    if (node.subType === 'group') return withFreshBlanks(node);
    return node.subType === 'graph' && !followsGraph(node) ? graphByGraph(node, namedGraphs(), () => copies++) : node;
  });
}

/** The engine moves a filter into a subquery, where it would see variables that are not selected. A LIMIT keeps it out. */
function withOwnVariables(inner: Sparql.Query, whole: Sparql.Query): Sparql.Query {
  if (inner.subType !== 'select' || inner.variables === (whole as Sparql.QuerySelect).variables) return inner;
  if (inner.variables.some(({ type }) => type === 'wildcard')) return inner;
  const own = new Set(nodesIn(inner, 'filter'));
  const tested = variablesIn(nodesIn(whole, 'filter').filter((test) => !own.has(test)));
  const selected = variablesIn(inner.variables.map((column) => ('variable' in column ? column.variable : column)));
  const isExposed = [...variablesIn(inner)].some((name) => tested.has(name) && !selected.has(name));
  return isExposed ? withLimit(inner, 2 ** 31 - 1) : inner;
}

/** GROUP_CONCAT joins the text of any values, and its result has no language. */
function concatenatingText(aggregate: Sparql.ExpressionAggregate): object {
  const [argument] = aggregate.expression;
  if (aggregate.aggregation !== 'group_concat' || argument.type === 'wildcard') return aggregate;
  return { ...aggregate, expression: [call('str', argument)] };
}

/** With no GROUP BY, aggregates give one row even over nothing. The engine drops it if it can tell beforehand. */
function withOneGroup(query: Sparql.QuerySelect): Sparql.QuerySelect {
  const { variables, solutionModifiers, where } = query;
  if (solutionModifiers.group || nodesIn([variables, solutionModifiers], 'aggregate').length === 0) return query;
  const mayBePlainlyEmpty = nodesIn(where, 'filter').length + nodesIn(where, 'values').length > 0;
  return mayBePlainlyEmpty ? { ...query, where: union([where, NOTHING]) } : query;
}

const SOLUTION = 'selvedge_solution';

const isLabelledBlank = (node: Sparql.Sparql12Nodes): node is Sparql.ExpressionOperation =>
  'operator' in node && node.operator === 'bnode' && (node as Sparql.ExpressionOperation).args.length > 0;

/** The engine's own BNODE, which gives one label the same node in every solution. In capitals, so that it is left alone. */
export const sharedBlank = (label: Sparql.Expression): Sparql.Expression => call('BNODE', call('md5', label));

const salted = <T extends object>(tree: T, salt: Sparql.Expression): T =>
  mapTree(tree, (node) => (isLabelledBlank(node) ? sharedBlank(call('concat', salt, ...node.args)) : node));

/** BNODE gives one label the same node within a solution, and another in the next. */
function withOwnBlanks(query: Sparql.QuerySelect): Sparql.QuerySelect {
  const isGrouped = query.solutionModifiers.group || nodesIn(query.variables, 'aggregate').length > 0;
  const variables = salted(query.variables, isGrouped ? call('struuid') : variable(SOLUTION));
  if (variables === query.variables || isGrouped) return { ...query, variables };
  return { ...query, variables, where: group(query.where, bind(call('struuid'), SOLUTION)) };
}

const withFreshBlanks = (pattern: Sparql.PatternGroup): Sparql.PatternGroup => salted(pattern, call('struuid'));

/** A filter in a nested group cannot see the left side of the OPTIONAL, but the engine lifts it out of a lone group. */
function withScopedFilter(optional: Sparql.PatternOptional): Sparql.PatternOptional {
  const [only, other] = optional.patterns;
  if (other || only?.subType !== 'group' || nodesIn(only, 'filter').length === 0) return optional;
  return { ...optional, patterns: [union([only, NOTHING])] };
}

/**
 * The engine hands the name after GRAPH down to each triple pattern inside. That is right only if every solution comes
 * from such a pattern, and if nothing inside notices the extra variable.
 */
function followsGraph({ name, patterns }: Sparql.PatternGraph): boolean {
  if (nodesIn(patterns, 'select').length + nodesIn(patterns, 'graph').length > 0) return false;
  if (isVariable(name) && variablesIn(patterns).has(name.value)) return false;
  const groups = [
    { patterns },
    ...(['group', 'optional', 'minus'] as const).flatMap((kind) => nodesIn(patterns, kind)),
  ];
  return groups.every((inner) => {
    const parts = 'patterns' in inner ? inner.patterns : [];
    const first = parts.find(({ subType }) => subType !== 'values' && subType !== 'filter');
    if (first?.subType !== 'bgp' && parts.some(({ subType }) => subType === 'values')) return false;
    return parts.every((part, index) => {
      if (part.subType !== 'minus' || !isVariable(name)) return true;
      const left = certainIn(parts.slice(0, index));
      return [...certainIn(part.patterns)].some((shared) => left.has(shared));
    });
  });
}

/** The standard's own definition: the pattern in each graph in turn, joined with that graph's name. */
function graphByGraph(pattern: Sparql.PatternGraph, graphs: readonly string[], nextCopy: () => number): Sparql.Pattern {
  const { name } = pattern;
  if (!isVariable(name)) return !URL.canParse(name.value) || graphs.includes(name.value) ? pattern : NOTHING;
  return union(
    graphs.map((value) => {
      const graph = { ...name, subType: 'namedNode', value } as const;
      const suffix = `_${nextCopy()}`;
      // A blank node's label may be used in only one pattern.
      const patterns = mapTree(pattern.patterns, (node) =>
        'label' in node ? { ...node, label: node.label + suffix } : node,
      );
      return group({ ...pattern, name: graph, patterns }, values([name.value], [{ [name.value]: graph }]));
    }),
  );
}
