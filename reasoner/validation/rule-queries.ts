import type * as Sparql from '@traqula/rules-sparql-1-2';
import { DataFactory, type Quad } from 'n3';
import { packGraph } from '../../ontology/packed-graph.ts';
import { iri } from '../../ontology/terms.ts';
import { lineAt } from '../../ontology/text.ts';
import { UnreadableError } from '../../ontology/unreadable.ts';
import type { Derivation } from '../inference/derive.ts';
import { isAxiom, isAxiomProperty, isOwnTerm } from '../inference/schema.ts';
import { openStore } from '../sparql/engine.ts';
import { needsOf } from '../sparql/needs.ts';
import { checkRules, type ParsedQuery, parseQuery, writeQuery } from '../sparql/parse.ts';
import { QUERY_PREFIXES } from '../sparql/prefixes.ts';
import { repaired } from '../sparql/repair.ts';
import { isIri, isVariable, nodesIn } from '../sparql/tree.ts';
import { shown } from './names.ts';
import { whyUnmatchable } from './rule-terms.ts';

/** An operator's query, tried out so that a broken one fails now. */
export interface RuleQuery {
  readonly tree: Sparql.QuerySelect | Sparql.QueryConstruct;
  /** The text for the engine. */
  readonly query: string;
}

export function readRuleQuery(file: string, text: string, prefixes = QUERY_PREFIXES): RuleQuery {
  const refuse = (problem: string): never => {
    throw new UnreadableError(file, problem);
  };
  const parsed = parseQuery(file, text, prefixes);
  const { tree } = parsed;
  if (tree.type !== 'query' || (tree.subType !== 'select' && tree.subType !== 'construct')) {
    return refuse('a rule is a SELECT or a CONSTRUCT query');
  }
  if (nodesIn(tree, 'service').length > 0 || tree.datasets.clauses.length > 0)
    refuse('a rule cannot use SERVICE or FROM');
  for (const { value } of nodesIn(tree.where ?? {}, 'namedNode')) {
    const problem = whyUnmatchable(value, tree.subType === 'select' ? 'check' : 'derivation');
    if (problem) throw new UnreadableError(file, problem, lineAt(parsed.text, parsed.text.indexOf(`<${value}>`)));
  }
  const query = writeQuery(
    repaired(tree, () => refuse('write GRAPH directly around triple patterns, or leave it out')),
  );
  tryOut(parsed, query);
  return { tree, query };
}

function tryOut(parsed: ParsedQuery, query: string): void {
  checkRules(parsed);
  const store = openStore(0);
  try {
    store.query(query);
  } catch (error) {
    throw new UnreadableError(parsed.name, (error as Error).message.slice(0, 300));
  } finally {
    store.free();
  }
}

const TYPE = iri('rdf:type');
const isType = (predicate: Sparql.TripleNesting['predicate']): boolean => isIri(predicate) && predicate.value === TYPE;
const MAY_RETRACT = ['minus', 'optional', 'patternOperation', 'select', 'bind', 'aggregate', 'limitOffset'];

export function derivationOf(file: string, tree: Sparql.QueryConstruct, query: string): Derivation {
  const refuse = (problem: string): never => {
    throw new UnreadableError(file, problem);
  };
  if (nodesIn(tree.template, 'blankNode').length > 0) refuse('a rule cannot make blank nodes');
  const states = nodesIn(tree.template, 'triple').map(({ subject, predicate, object }) => {
    if (!isIri(predicate)) return refuse('a rule must name each property that it states');
    const stated = isAxiomProperty(predicate.value) ? subject : predicate.value === TYPE ? object : predicate;
    if (isVariable(stated)) return predicate.value;
    if (isIri(stated) && isOwnTerm(stated.value)) return stated.value;
    const what = isIri(stated) ? shown(stated.value) : 'that';
    return refuse(`a rule states only classes and properties of your own, and ${what} is none; advertise it instead`);
  });
  const { where, solutionModifiers } = tree;
  // A class in a variable may be any of the user's own, whether a rule states it or asks for it.
  const triples = nodesIn(where, 'triple');
  const asksAnyClass = triples.some(({ predicate, object }) => isType(predicate) && !isIri(object));
  const reads = new Set(nodesIn(where, 'namedNode').map(({ value }) => value));
  if (!triples.some(({ predicate, object }) => isType(predicate) && isIri(object) && isOwnTerm(object.value)))
    reads.delete(TYPE);
  return {
    form: 'derivation',
    file,
    query,
    needs: asksAnyClass ? 'everything' : needsOf(where),
    reads,
    states,
    axioms: packGraph(axiomsIn(tree.template)),
    classes: nodesIn(tree.template, 'triple').flatMap(({ predicate, object }) =>
      isType(predicate) && isIri(object) ? object.value : [],
    ),
    onlyAdds: MAY_RETRACT.every((kind) => nodesIn([where, solutionModifiers], kind).length === 0),
  };
}

function axiomsIn(template: Sparql.PatternBgp): Quad[] {
  const { namedNode, quad } = DataFactory;
  return nodesIn(template, 'triple')
    .flatMap(({ subject, predicate, object }) =>
      isIri(subject) && isIri(predicate) && isIri(object)
        ? quad(namedNode(subject.value), namedNode(predicate.value), namedNode(object.value))
        : [],
    )
    .filter(isAxiom);
}
