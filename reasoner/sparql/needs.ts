import type * as Sparql from '@traqula/rules-sparql-1-2';
import { canBeEmpty, isIri, isVariable, nodesIn, variablesIn } from './tree.ts';

/**
 * The triples that a query can match: those that mention one of these IRIs, in any position. A store that holds just
 * those gives the same answer as one that holds everything, and is far quicker to fill.
 */
export type Needs = ReadonlySet<string> | 'everything';

export function unionOfNeeds(all: readonly Needs[]): Needs {
  return all.includes('everything') ? 'everything' : new Set(all.flatMap((needs) => [...needs]));
}

export function covers(held: Needs, wanted: Needs): boolean {
  return held === 'everything' || (wanted !== 'everything' && [...wanted].every((id) => held.has(id)));
}

/** What a block of triple patterns needs. A pattern that `canMatch` rules out, by one of its IRIs, needs nothing. */
export function needsOfBlock(block: Sparql.PatternBgp, canMatch: (id: string) => boolean = () => true): Needs {
  const triples = nodesIn(block, 'triple');
  const matched = variablesIn(triples.filter(({ predicate }) => predicate.type !== 'path'));
  return unionOfNeeds(
    triples.map(({ subject, predicate, object }): Needs => {
      if (predicate.type === 'path') {
        const ends = [subject, object];
        // In no steps, such a path leads from every node of the graph to itself.
        const isLoose = canStandStill(predicate) && ends.every((end) => isFree(end, matched));
        if (isLoose || nodesIn(predicate, '!').length > 0) return 'everything';
        return new Set(
          nodesIn(predicate, 'namedNode')
            .map(({ value }) => value)
            .filter(canMatch),
        );
      }
      // A relative IRI is not what the graph calls the thing.
      const ids = [subject, object, predicate]
        .filter(isIri)
        .map(({ value }) => value)
        .filter((id) => URL.canParse(id));
      return ids.length === 0 ? 'everything' : new Set(ids.every(canMatch) ? ids.slice(0, 1) : []);
    }),
  );
}

const isFree = (end: Sparql.GraphNode, matched: ReadonlySet<string>): boolean =>
  isVariable(end) ? !matched.has(end.value) : !isIri(end);

const canStandStill = (path: Sparql.Path): boolean =>
  path.type === 'path' &&
  (path.subType === '/' ? path.items.every(canStandStill) : canBeEmpty(path) || path.items.some(canStandStill));

export const needsOf = (tree: object): Needs => unionOfNeeds(nodesIn(tree, 'bgp').map((block) => needsOfBlock(block)));
