import { checkRules } from '../../../reasoner/sparql/parse.ts';
import { type GraphFormat, RESULT_TYPES, type TableFormat } from '../formats.ts';
import { type Answer, errorOf, type Lack, type Question } from '../messages.ts';
import { QueryError } from '../query-error.ts';
import type { Contents } from './contents.ts';
import { isCrash } from './crash.ts';
import { jsonOfTsv } from './json-results.ts';
import { type ReadQuery, readQuery } from './read-query.ts';
import { checkRows, checkSendable, writeGraph } from './results.ts';
import { type Scope, withScope } from './scope.ts';

/** The whole result as text, or an error; or what the worker lacks, and must be given before it is asked again. */
export async function answer(contents: Contents, question: Question): Promise<Answer | Lack> {
  const { name, formats, settings } = question;
  // One row past the limit shows the breach, and spares working out the rest.
  const query = readQuery(name, question.text, settings.rowLimit + 1);
  const form = query.tree.subType;
  const isGraph = form === 'construct' || form === 'describe';
  const format = isGraph ? formats.graph : formats.table;
  if (typeof format !== 'string') throw errorOf(format);
  const written = isGraph ? 'ntriples' : form === 'select' && format === 'json' ? 'tsv' : format;
  const choice = question.graphs ?? query.graphs;
  const text =
    (choice && contents.slices.lackOfChoice(query.tree, choice)) ??
    (await withScope(contents.quads, choice, (scope) =>
      placingFaults(query, async () => {
        const lack = !choice && contents.slices.lackOf(query.tree, scope);
        return lack || scope.run(await withServices(query, scope, contents, question), RESULT_TYPES[written]);
      }),
    ));
  if (typeof text !== 'string') return text;
  checkSendable(text, written);
  if (isGraph) return { format, text: await writeGraph(text, format as GraphFormat) };
  if (form === 'select') checkRows(text, written as Exclude<TableFormat, 'json'>, settings.rowLimit);
  return { format, text: written === format ? text : jsonOfTsv(text) };
}

async function withServices(
  query: ReadQuery,
  scope: Scope,
  contents: Contents,
  { settings }: Question,
): Promise<ReadQuery['tree']> {
  if (!query.callsServices) return query.tree;
  checkRules(query);
  return (await import('./services.ts')).withServicesAnswered(query.tree, scope, contents, settings);
}

/** The engine runs a rewritten text, so a fault that it finds is looked for again in the text as it was typed. */
async function placingFaults<T>(query: ReadQuery, run: () => Promise<T>): Promise<T> {
  try {
    return await run();
  } catch (error) {
    if (error instanceof QueryError || isCrash(error)) throw error;
    checkRules(query);
    throw new QueryError('query-failed', (error as Error).message.slice(0, 300));
  }
}
