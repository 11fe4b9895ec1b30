import type * as Sparql from '@traqula/rules-sparql-1-2';
import {
  call,
  canBeEmpty,
  exists,
  filter,
  group,
  isIri,
  isVariable,
  select,
  union,
  type Value,
  values,
  variable,
  variablesIn,
  withBlanksAsVariables,
} from './tree.ts';

type Triple = Sparql.TripleNesting;
type Path = Triple['predicate'];

/** Each choice in a sequence multiplies the branches. */
const MOST_BRANCHES = 256;

/** The block, with each path that the engine would answer wrongly taken out and spelled as a pattern of its own. */
export function withPathsSpelledOut(block: Sparql.PatternBgp): Sparql.Pattern {
  const isChoice = (part: Sparql.PatternBgp['triples'][number]): boolean =>
    part.type === 'triple' && branchesOf(part.predicate).length > 1;
  const named = block.triples.some(isChoice) ? withBlanksAsVariables(block) : block;
  const alone = (triple: Triple): Sparql.PatternGroup => group({ ...block, triples: [triple] });
  const spelled: Sparql.Pattern[] = [];
  const triples = named.triples.filter((triple) => {
    if (triple.type !== 'triple') return true;
    const branches = branchesOf(triple.predicate).map((predicate) => ({ ...triple, predicate }));
    if (branches.length === 1 && !standingStill(triple, alone)) return true;
    spelled.push(union(branches.flatMap((branch) => [alone(branch), standingStill(branch, alone) ?? []].flat())));
    return false;
  });
  if (spelled.length === 0) return block;
  const whole = group(...(triples.length > 0 ? [{ ...block, triples }] : []), ...spelled);
  const stated = [...variablesIn(block)];
  return named === block ? whole : group(select((stated.length > 0 ? stated : ['selvedge_none']).map(variable), whole));
}

/** The paths that a path with `|` chooses among. Where two of them match there are two solutions, and the engine gives one. */
function branchesOf(path: Path): Path[] {
  if (path.type !== 'path' || !['|', '/', '^'].includes(path.subType)) return [path];
  const choices = path.items.map(branchesOf);
  if (path.subType === '|') return choices.flat();
  if (choices.reduce((count, { length }) => count * length, 1) > MOST_BRANCHES) return [path];
  const sequences = choices.reduce<Path[][]>(
    (starts, next) => starts.flatMap((start) => next.map((step) => [...start, step])),
    [[]],
  );
  return sequences.map((items) => ({ ...path, items }) as Path);
}

const isValue = (node: Sparql.GraphNode): node is Value => isIri(node) || node.subType === 'literal';

/** A path of no steps leads from a stated term to itself. The engine misses that if the graph never mentions the term. */
function standingStill(
  triple: Triple,
  alone: (triple: Triple) => Sparql.PatternGroup,
): Sparql.PatternGroup | undefined {
  const [start, end] = isValue(triple.subject) ? [triple.subject, triple.object] : [triple.object, triple.subject];
  if (!canBeEmpty(triple.predicate) || !isValue(start) || !(isValue(end) || isVariable(end))) return undefined;
  const itself = isValue(end) ? filter(call('sameterm', start, end)) : values([end.value], [{ [end.value]: start }]);
  return group(itself, exists(alone({ ...triple, subject: start, object: start }), 'notexists'));
}
