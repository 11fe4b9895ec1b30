import type * as Sparql from '@traqula/rules-sparql-1-2';
import { groupBy } from '../../../model/collections.ts';
import { writeQuery } from '../../../reasoner/sparql/parse.ts';
import { certainIn, group, isVariable, mapTree, select, variablesIn } from '../../../reasoner/sparql/tree.ts';
import { QueryError } from '../query-error.ts';
import type { QuerySettings } from '../settings.ts';
import type { Contents } from './contents.ts';
import { isRepeatable, patternsOf } from './context.ts';
import { Endpoints } from './endpoints.ts';
import { findPaths, PATHS } from './paths.ts';
import type { Scope } from './scope.ts';
import { patternWith, type Solution } from './solutions.ts';

/** Few enough rows for any endpoint to take in one query. */
const ROWS_PER_CALL = 500;

let calls = 0;

type Service = Sparql.PatternService;
/** The distinct values that the query gives some variables before a SERVICE clause. */
type ValuesOf = (names: readonly string[]) => Solution[];

/**
 * The query with each SERVICE clause replaced by its solutions, which the engine then joins like any others. The
 * clauses are answered in the order of the text, each for just the values that the patterns before it give.
 */
export async function withServicesAnswered(
  query: Sparql.Query,
  scope: Scope,
  contents: Contents,
  settings: QuerySettings,
): Promise<Sparql.Query> {
  const endpoints = new Endpoints(settings.services);
  for (let current = query; ; ) {
    const next = [...patternsOf(current)].find(({ pattern }) => pattern.subType === 'service');
    if (!next) return current;
    const service = next.pattern as Service;
    const isPath = service.name.value === PATHS;
    const before = isPath ? next.before.concat(tablesBeside(service, current)) : next.before;
    const known = variablesIn(before.filter(isRepeatable));
    const valuesOf: ValuesOf = (names) => {
      const given = names.filter((name) => known.has(name));
      return given.length > 0 ? scope.valuesBefore(query, before, given) : [{}];
    };
    const asked = (...patterns: Sparql.Pattern[]): Sparql.Query => ({
      ...select([], group(...patterns, group(...service.patterns))),
      context: query.context,
    });
    const solutions = isPath
      ? findPaths(service, asked(), valuesOf, contents.current, settings.rowLimit)
      : await askEndpoints(service, asked, valuesOf, endpoints);
    const answered = new Set(solutions.flatMap(Object.keys));
    const certain = certainIn(service.patterns);
    const names = [...variablesIn(service)].filter((name) => answered.has(name) || certain.has(name));
    const table = patternWith(names, solutions);
    current = mapTree(current, (node) => (node === service ? table : node));
  }
}

/** The VALUES inside a clause, and those that are joined with it later: at the top level of the query, or at its end. */
function tablesBeside(service: Service, query: Sparql.Query): Sparql.Pattern[] {
  const outer = query.where?.patterns ?? [];
  const later = outer.includes(service) ? outer.slice(outer.indexOf(service)).concat(query.values ?? []) : [];
  return [...service.patterns, ...later].filter(({ subType }) => subType === 'values');
}

async function askEndpoints(
  { name, patterns, silent }: Service,
  asked: (...patterns: Sparql.Pattern[]) => Sparql.Query,
  valuesOf: ValuesOf,
  endpoints: Endpoints,
): Promise<Solution[]> {
  const own = isVariable(name) ? [name.value] : [];
  const endpointOf = (row: Solution): string => {
    const endpoint = isVariable(name) ? row[name.value]?.value : name.value;
    if (endpoint !== undefined) return endpoints.admit(endpoint);
    throw new QueryError('query-failed', `?${name.value} must be bound before SERVICE uses it.`);
  };
  if (!isVariable(name)) endpoints.admit(name.value);
  const shared = [...certainIn(patterns)];
  const answers: Solution[][] = [];
  for (const rows of groupBy(valuesOf([...new Set([...own, ...shared])]), endpointOf)) {
    const [first] = rows;
    const target = Object.fromEntries(own.map((variable) => [variable, first[variable]]));
    // A variable that is sometimes unbound narrows nothing, and a blank node means nothing to another server.
    const sent = shared.filter((variable) => rows.every((row) => row[variable] && row[variable].type !== 'bnode'));
    const distinct = groupBy(rows, (row) => JSON.stringify(sent.map((variable) => row[variable]))).map(([row]) => row);
    const parts: Solution[][] = [];
    try {
      for (let start = 0; start < distinct.length; start += ROWS_PER_CALL) {
        const given = sent.length > 0 ? [patternWith(sent, distinct.slice(start, start + ROWS_PER_CALL))] : [];
        const solutions = await endpoints.select(endpointOf(first), writeQuery(asked(...given)));
        const call = calls++;
        parts.push(solutions.map((solution) => ({ ...withBlanksOf(call, solution), ...target })));
      }
      answers.push(parts.flat());
    } catch (error) {
      if (!silent || (error as QueryError).code !== 'service-failed') throw error;
      answers.push([target]);
    }
  }
  return answers.flat();
}

/** A blank node's label holds only within one answer. */
function withBlanksOf(call: number, solution: Solution): Solution {
  return Object.fromEntries(
    Object.entries(solution).map(([name, cell]) => [
      name,
      cell?.type === 'bnode' ? { ...cell, value: `${call}-${cell.value}` } : cell,
    ]),
  );
}
