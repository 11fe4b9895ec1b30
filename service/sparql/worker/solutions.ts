import type * as Sparql from '@traqula/rules-sparql-1-2';
import { sharedBlank } from '../../../reasoner/sparql/repair.ts';
import { bind, call, group, named, select, text, type Value, values, variable } from '../../../reasoner/sparql/tree.ts';

/** A term as SPARQL's results in JSON give it. */
export interface Cell {
  readonly type: string;
  readonly value: string;
  readonly datatype?: string;
  readonly 'xml:lang'?: string;
}

export type Solution = Readonly<Record<string, Cell | undefined>>;

export const solutionsIn = (json: string): Solution[] => JSON.parse(json).results.bindings;

const BLANK = 'urn:selvedge:remote-blank:';

function termOf({ type, value, datatype, 'xml:lang': language }: Cell): Value {
  if (type === 'uri') return named(value);
  if (type === 'bnode') return named(BLANK + encodeURIComponent(value));
  return text(value, language?.replace(/[^a-z\d-]/gi, '') || (datatype ? named(datatype) : undefined));
}

/** Undefined for a term that stands for no value. */
export function cellOf(term: Sparql.Term): Cell | undefined {
  if (term.subType === 'namedNode') return { type: 'uri', value: term.value };
  if (term.subType !== 'literal') return undefined;
  const { value, langOrIri: tag } = term;
  return { type: 'literal', value, ...(typeof tag === 'string' ? { 'xml:lang': tag } : { datatype: tag?.value }) };
}

/** A pattern that has just these solutions, for these variables. */
export function patternWith(names: readonly string[], solutions: readonly Solution[]): Sparql.PatternGroup {
  const blanks = names.filter((name) => solutions.some((solution) => solution[name]?.type === 'bnode'));
  const column = (name: string): string => (blanks.includes(name) ? `${name}_or_blank` : name);
  const rowOf = (solution: Solution): Sparql.ValuePatternRow =>
    Object.fromEntries(names.map((name) => [column(name), solution[name] && termOf(solution[name])]));
  const table = group(values(names.map(column), solutions.map(rowOf)));
  if (blanks.length === 0) return table;
  // VALUES cannot hold a blank node, so each stands there as an IRI.
  const restored = (stated: Sparql.Expression): Sparql.Expression =>
    call('if', call('strstarts', call('str', stated), text(BLANK)), sharedBlank(call('str', stated)), stated);
  const columns = names.map((name) =>
    blanks.includes(name) ? bind(restored(variable(column(name))), name) : variable(name),
  );
  return group(select(columns, table));
}
