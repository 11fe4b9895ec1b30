import type * as Sparql from '@traqula/rules-sparql-1-2';
import { certainIn, group, nodesIn, variablesIn } from '../../../reasoner/sparql/tree.ts';

/** A pattern, and what comes before it in the query. */
export interface Placed {
  readonly pattern: Sparql.Pattern;
  /**
   * Patterns whose solutions it is joined with. A solution of `pattern` that agrees with none of theirs cannot show in
   * the answer, so they tell which values are worth asking about.
   */
  readonly before: readonly Sparql.Pattern[];
  /** The innermost GRAPH clause around it, with its own place. */
  readonly graph: (Placed & { readonly pattern: Sparql.PatternGraph }) | undefined;
}

type Place = Omit<Placed, 'pattern'>;

/** Every pattern outside SERVICE clauses, in the order of the text. */
export function* patternsOf(query: Sparql.Query, graph?: Placed['graph']): Generator<Placed> {
  yield* inGroup(query.where?.patterns ?? [], { before: [], graph });
  yield* inExpressions(['variables' in query ? query.variables : [], query.solutionModifiers], { before: [], graph });
}

function* inGroup(patterns: readonly Sparql.Pattern[], { before: outer, graph }: Place): Generator<Placed> {
  // A filter applies to its whole group, so the patterns inside it come after all the others.
  const filters = patterns.filter(({ subType }) => subType === 'filter');
  const steps = patterns.filter(({ subType }) => subType !== 'filter');
  for (const [index, pattern] of [...steps, ...filters].entries()) {
    const own = (): Sparql.Pattern[] => contextOf(steps.slice(0, index), filters, graph?.pattern);
    // What is optional, negated or tested meets only its own group's solutions.
    const isJoined = !['optional', 'minus', 'filter', 'bind'].includes(pattern.subType);
    const place = { graph, before: isJoined ? [...outer, ...own()] : own() };
    yield { ...place, pattern };
    if (pattern.type === 'query') yield* patternsOf(pattern, graph);
    else if (pattern.subType === 'union') for (const branch of pattern.patterns) yield* inGroup(branch.patterns, place);
    else if (pattern.subType === 'graph') yield* inGroup(pattern.patterns, { ...place, graph: { ...place, pattern } });
    else if ('expression' in pattern) yield* inExpressions(pattern.expression, place);
    else if ('patterns' in pattern && pattern.subType !== 'service') yield* inGroup(pattern.patterns, place);
  }
}

function* inExpressions(tree: object, place: Place): Generator<Placed> {
  const tests = nodesIn(tree, 'patternOperation');
  const inner = new Set(tests.flatMap(({ args }) => nodesIn(args, 'patternOperation')));
  for (const test of tests) if (!inner.has(test)) yield* inGroup(test.args.patterns, place);
}

function contextOf(
  steps: readonly Sparql.Pattern[],
  filters: readonly Sparql.Pattern[],
  graph: Sparql.PatternGraph | undefined,
): Sparql.Pattern[] {
  if (steps.length === 0) return [];
  const bound = filters.length > 0 ? certainIn(steps) : new Set();
  const settled = filters.filter(
    (test) => nodesIn(test, 'patternOperation').length === 0 && [...variablesIn(test)].every((name) => bound.has(name)),
  );
  const patterns = [...steps, ...settled.filter(isRepeatable)];
  return [graph ? { ...graph, patterns } : group(...patterns)];
}

const VARYING = new Set(['rand', 'now', 'uuid', 'struuid']);

/** Whether it gives the same solutions when it runs again as part of the whole query. */
export const isRepeatable = (pattern: Sparql.Pattern): boolean =>
  nodesIn(pattern, 'service').length === 0 &&
  nodesIn(pattern, 'operation').every(({ operator }) => !VARYING.has(operator));
