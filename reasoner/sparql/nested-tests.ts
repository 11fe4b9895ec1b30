import type * as Sparql from '@traqula/rules-sparql-1-2';
import { certainIn, exists, group, isIri, mapTree, variablesIn, withBlanksAsVariables } from './tree.ts';

/** Each step nests once more, and the engine's stack is not deep. */
const MOST_STEPS = 20;

/**
 * The engine plans an EXISTS of several triple patterns as if nothing were bound, and so scans the graph again for each
 * solution. This gives each pattern an EXISTS of its own, nested so that each starts from what is known by then.
 */
export function withNestedTests(patterns: readonly Sparql.Pattern[]): Sparql.Pattern[] {
  return patterns.map((pattern) =>
    pattern.subType === 'filter' || pattern.subType === 'bind'
      ? mapTree(pattern, (node) =>
          node.type === 'expression' && node.subType === 'patternOperation'
            ? { ...node, args: group(...nested(node.args.patterns, certainIn(patterns))) }
            : node,
        )
      : pattern,
  );
}

function nested(patterns: Sparql.Pattern[], known: ReadonlySet<string>): Sparql.Pattern[] {
  const [only, other] = patterns;
  if (only?.subType === 'graph' && isIri(only.name) && !other)
    return [{ ...only, patterns: nested(only.patterns, known) }];
  const blocks = patterns.filter((pattern) => pattern.subType === 'bgp');
  const filters = patterns.filter((pattern) => pattern.subType === 'filter');
  const stated = blocks.flatMap(({ triples }) => triples);
  const isPlain = blocks.length + filters.length === patterns.length && stated.every(({ type }) => type === 'triple');
  if (!isPlain || stated.length < 2 || stated.length > MOST_STEPS) return patterns;
  const triples = withBlanksAsVariables(stated);
  const stepsFrom = (left: typeof triples, bound: ReadonlySet<string>): Sparql.Pattern[] => {
    const next = left.find((triple) => [...variablesIn(triple)].some((name) => bound.has(name))) ?? left[0];
    if (!next) return filters;
    const rest = stepsFrom(
      left.filter((triple) => triple !== next),
      new Set([...bound, ...variablesIn(next)]),
    );
    return [
      { ...(blocks[0] as Sparql.PatternBgp), triples: [next] },
      ...(left.length > 1 ? [exists(group(...rest))] : rest),
    ];
  };
  return stepsFrom(triples, known);
}
