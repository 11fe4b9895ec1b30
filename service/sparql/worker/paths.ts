import type * as Sparql from '@traqula/rules-sparql-1-2';
import { DataFactory, type Quad, type Quad_Object } from 'n3';
import { embed } from '../../../embedder/embed.ts';
import { unknownNames } from '../../../embedder/formulation/bindings.ts';
import type { Graph } from '../../../ontology/description.ts';
import { GraphIndex } from '../../../ontology/graph-index.ts';
import { iri } from '../../../ontology/terms.ts';
import { writeNTriples } from '../../../ontology/write.ts';
import { openStore } from '../../../reasoner/sparql/engine.ts';
import { N_TRIPLES } from '../../../reasoner/sparql/loader.ts';
import { isIri, isVariable, nodesIn, variablesIn } from '../../../reasoner/sparql/tree.ts';
import { didYouMean, shown } from '../../../reasoner/validation/names.ts';
import { ANSWERS, pathGraph, pathRequest, QUESTIONS, withEnds } from '../graphs/paths.ts';
import { QueryError } from '../query-error.ts';
import type { Contents } from './contents.ts';
import { Scope } from './scope.ts';
import { type Cell, cellOf, type Solution, solutionsIn } from './solutions.ts';

export const PATHS = iri('sv:paths');

const KNOWN = new Set([...QUESTIONS, ...ANSWERS].map(iri));
const ASKING = new Set(QUESTIONS.map(iri));

const refuse = (problem: string): never => {
  throw new QueryError('query-failed', `In SERVICE sv:paths, ${problem}`);
};

/**
 * Answers `SERVICE sv:paths`. For each set of values that the query gives, it asks the embedder for a path, and
 * describes the question and the answer in a small graph. The clause's pattern is then matched against that graph.
 */
export function findPaths(
  service: Sparql.PatternService,
  query: Sparql.Query,
  valuesOf: (names: readonly string[]) => Solution[],
  { substrate, ...conditions }: Contents['current'],
  mostPaths: number,
): Solution[] {
  const questions = questionsIn(service);
  const rows = valuesOf([...variablesIn(questions)]);
  if (rows.length > mostPaths)
    throw new QueryError('result-too-large', `The query asks for more than ${mostPaths} paths.`);
  const named = new Set(nodesIn(service, 'namedNode').map(({ value }) => value));
  const readsAll = nodesIn(service, 'triple').some(
    ({ predicate }) => isVariable(predicate) || nodesIn(predicate, '!').length > 0,
  );
  // A diagnosis takes several more searches, so it is made only for a query that reads it.
  const explain = readsAll || named.has(iri('sv:reason'));
  const isRead = ({ predicate }: Quad): boolean => readsAll || named.has(predicate.id);
  const answers = rows.map((row) => {
    const id = `urn:selvedge:path:${paths++}`;
    const stated = questions.map(({ predicate, object }) => {
      const cell = isVariable(object) ? row[object.value] : cellOf(object);
      const value = termOf(cell ?? refuse(`the value of ${shown(predicate.value)} must be bound before the clause.`));
      return DataFactory.quad(DataFactory.namedNode(id), DataFactory.namedNode(predicate.value), value);
    });
    const request = pathRequest(substrate, id, new GraphIndex(stated), refuse);
    const reasons = unknownNames(substrate, request);
    const embedding =
      reasons.length > 0
        ? ({ outcome: 'invalid', reasons, warnings: [] } as const)
        : embed(withEnds(substrate), request, { ...conditions, explain });
    const isShown = embedding.outcome === 'embedded' || explain || named.has(iri('sv:outcome'));
    return {
      solutions: isShown ? solutionsOver(stated.concat(pathGraph(id, embedding).filter(isRead)), query) : [],
      unnoticed: isShown ? undefined : reasons[0],
    };
  });
  // An empty table would say that there is no path, where a name is only mistyped.
  if (answers.every(({ unnoticed }) => unnoticed) && answers[0]?.unnoticed) refuse(answers[0].unnoticed.message);
  return answers.flatMap(({ solutions }) => solutions);
}

let paths = 0;

type Question = { readonly predicate: Sparql.TermIri; readonly object: Sparql.Term };

/** The triples that say which path is wanted. */
function questionsIn({ patterns }: Sparql.PatternService): Question[] {
  const triples = nodesIn(patterns, 'triple');
  for (const { value } of nodesIn(
    triples.map(({ predicate }) => predicate),
    'namedNode',
  )) {
    if (!KNOWN.has(value)) refuse(`a path has no ${shown(value)}.${didYouMean(value, KNOWN)}`);
  }
  const isQuestion = ({ predicate }: Sparql.TripleNesting): boolean => isIri(predicate) && ASKING.has(predicate.value);
  const questions = nodesIn(
    patterns.filter(({ subType }) => subType === 'bgp'),
    'triple',
  ).filter(isQuestion);
  if (questions.length < triples.filter(isQuestion).length)
    refuse('what is asked of the path cannot be optional or nested.');
  const subjects = new Set(questions.map(({ subject }) => JSON.stringify({ ...subject, loc: undefined })));
  if (subjects.size > 1) refuse('several paths are described. Ask for each in a clause of its own.');
  return questions.map(({ predicate, object }) =>
    object.type === 'term' && object.subType !== 'blankNode'
      ? { predicate: predicate as Sparql.TermIri, object }
      : refuse(`${shown((predicate as Sparql.TermIri).value)} takes a value, or a variable that has one.`),
  );
}

function termOf({ type, value, datatype, 'xml:lang': language }: Cell): Quad_Object {
  if (type !== 'literal') return DataFactory.namedNode(type === 'uri' ? value : refuse('a blank node names no place.'));
  return DataFactory.literal(value, language ?? (datatype ? DataFactory.namedNode(datatype) : undefined));
}

function solutionsOver(graph: Graph, query: Sparql.Query): Solution[] {
  const store = openStore(0);
  try {
    store.load(writeNTriples(graph), N_TRIPLES);
    return solutionsIn(new Scope(store).run(query, 'json'));
  } finally {
    store.free();
  }
}
