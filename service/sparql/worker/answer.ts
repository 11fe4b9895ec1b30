import type { GraphFormat, TableFormat } from '../formats.ts';
import { type Answer, errorOf, type Question } from '../messages.ts';
import { QueryError } from '../query-error.ts';
import type { QuerySettings } from '../settings.ts';
import { QUERY_BASE } from '../text/prefixes.ts';
import { checkRules, engineText, type ReadQuery, readQuery } from '../text/read-query.ts';
import { isCrash } from './crash.ts';
import type { QuadStore } from './quad-store.ts';
import { checkRows, checkSendable, writeGraph } from './results.ts';
import { type Scope, withScope } from './scope.ts';

/** The whole result as text, or an error. */
export async function answer(quads: QuadStore, question: Question): Promise<Answer> {
  const { formats, graphs, settings } = question;
  const query = readQuery(question.name, question.text);
  if (query.callsServices && settings.services.length === 0) {
    throw new QueryError('service-not-allowed', 'SERVICE may call no endpoint: none is listed with --allow-service.');
  }
  const form = query.tree.subType;
  const isGraph = form === 'construct' || form === 'describe';
  const format = isGraph ? formats.graph : formats.table;
  if (typeof format !== 'string') throw errorOf(format);
  const text = await withScope(quads, graphs ?? query.graphs, (scope) =>
    evaluate(scope, query, settings, isGraph ? 'ntriples' : (format as TableFormat)),
  );
  checkSendable(text, isGraph ? 'ntriples' : format);
  if (form === 'select') checkRows(text, format as TableFormat, settings.rowLimit);
  return { format, text: isGraph ? await writeGraph(text, format as GraphFormat) : text };
}

async function evaluate(
  scope: Scope,
  query: ReadQuery,
  settings: QuerySettings,
  format: TableFormat | 'ntriples',
): Promise<string> {
  // One row past the limit shows the breach, and spares working out the rest.
  const text = engineText(query, settings.rowLimit + 1);
  try {
    if (query.callsServices) return await (await import('./federated.ts')).federate(scope, text, format, settings);
    return scope.store.query(text, {
      base_iri: QUERY_BASE,
      results_format: format === 'ntriples' ? 'nt' : format,
      default_graph: scope.defaultGraph,
      named_graphs: scope.namedGraphs,
    }) as string;
  } catch (error) {
    if (error instanceof QueryError || isCrash(error)) throw error;
    checkRules(query);
    throw new QueryError('query-failed', (error as Error).message.slice(0, 300));
  }
}
