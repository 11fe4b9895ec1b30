import { text as readAll } from 'node:stream/consumers';
import { RESULT_TYPES, type TableFormat } from '../formats.ts';
import { QueryError } from '../query-error.ts';
import type { QuerySettings } from '../settings.ts';
import { QUERY_BASE } from '../text/prefixes.ts';
import { QueryEngine } from './comunica.ts';
import { isCrash } from './crash.ts';
import { Endpoints } from './endpoints.ts';
import type { Scope } from './scope.ts';
import { scopeSource } from './scope-source.ts';

/** Runs a query with SERVICE clauses through Comunica. */
export async function federate(
  scope: Scope,
  query: string,
  format: TableFormat | 'ntriples',
  { services }: QuerySettings,
): Promise<string> {
  // An engine remembers what endpoints answered, which the next caller must not be told.
  const engine = new QueryEngine();
  const finished = new AbortController();
  const endpoints = new Endpoints(services, finished.signal);
  let text: string;
  try {
    const result = await engine.query(query, {
      sources: [scopeSource(scope, finished.signal)],
      fetch: endpoints.fetch,
      baseIRI: QUERY_BASE,
      readOnly: true,
      serviceAllowVariableTargets: true,
    });
    // Oxigraph can write a boolean in every format, which Comunica cannot.
    text =
      result.resultType === 'boolean'
        ? (scope.store.query(`ASK { FILTER (${await result.execute()}) }`, { results_format: format }) as string)
        : await readAll((await engine.resultToString(result, RESULT_TYPES[format])).data);
  } catch (error) {
    if (isCrash(error)) throw error;
    throw (
      endpoints.breach ?? endpoints.failure ?? new QueryError('service-failed', (error as Error).message.slice(0, 300))
    );
  } finally {
    finished.abort();
  }
  if (endpoints.breach) throw endpoints.breach;
  return text;
}
