import { Store } from 'oxigraph';
import { FORMATS_OF_FORM, GRAPH_FORMATS, type GraphFormat, type TableFormat } from '../formats.ts';
import type { Question } from '../messages.ts';
import { QueryError } from '../query-error.ts';
import type { Outline } from '../text/outline.ts';
import { engineText, parenthesised } from '../text/rewrite.ts';
import { syntaxErrorOf } from '../text/syntax-error.ts';
import { isCrash } from './crash.ts';
import type { QuadStore } from './quad-store.ts';
import { checkRows, checkSendable, writeGraph } from './results.ts';
import { graphsNamedBy, type Scope, withScope } from './scope.ts';

const EMPTY = new Store();

/** The whole result as text, or an error. */
export async function answer(quads: QuadStore, question: Question): Promise<string> {
  const { query, format, graphs, settings } = question;
  // A fault in a clause that is taken out, or in a text that another parser reads, would be missed or misplaced.
  if (query.callsServices || query.chainsArithmetic || query.from.length > 0) checkSyntax(query);
  const isGraph = FORMATS_OF_FORM[query.form] === GRAPH_FORMATS;
  const text = await withScope(quads, graphs ?? graphsNamedBy(query, EMPTY), (scope) =>
    evaluate(scope, question, isGraph ? 'ntriples' : (format as TableFormat)),
  );
  checkSendable(text, isGraph ? 'ntriples' : format);
  if (query.form === 'SELECT') checkRows(text, format as TableFormat, settings.rowLimit);
  return isGraph ? writeGraph(text, format as GraphFormat) : text;
}

async function evaluate(
  scope: Scope,
  { query, settings }: Question,
  format: TableFormat | 'ntriples',
): Promise<string> {
  // One row past the limit shows the breach, and spares working out the rest.
  const text = engineText(query, settings.rowLimit + 1);
  try {
    if (query.callsServices) return await (await import('./federated.ts')).federate(scope, text, format, settings);
    return scope.store.query(query.chainsArithmetic ? await parenthesised(text) : text, {
      results_format: format === 'ntriples' ? 'nt' : format,
      default_graph: scope.defaultGraph,
      named_graphs: scope.namedGraphs,
    }) as string;
  } catch (error) {
    if (error instanceof QueryError || isCrash(error)) throw error;
    if (syntaxErrorOf(error, query)) checkSyntax(query);
    throw new QueryError('query-failed', (error as Error).message.slice(0, 300));
  }
}

/** Oxigraph parses only as part of running, which over nothing costs nothing. */
function checkSyntax(query: Outline): void {
  try {
    EMPTY.query(query.preamble + query.text);
  } catch (error) {
    const fault = isCrash(error) ? error : syntaxErrorOf(error, query);
    if (fault) throw fault;
  }
}
