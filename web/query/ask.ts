import { type Rows, readJsonResults } from '../../model/query-results.ts';
import { call } from '../api/client.ts';

export interface Answer {
  readonly query: string;
  /** As the server gave it: JSON results, or Turtle. */
  readonly text: string;
  /** Absent if the answer is a graph. */
  readonly table?: Rows;
  readonly milliseconds: number;
}

export async function ask(query: string, signal: AbortSignal): Promise<Answer> {
  const began = performance.now();
  const response = await call('sparql', {
    body: query,
    headers: {
      'Content-Type': 'application/sparql-query',
      Accept: 'application/sparql-results+json, text/turtle;q=0.9',
    },
    signal,
  });
  const text = await response.text();
  const table = response.headers.get('Content-Type')?.startsWith('text/turtle') ? undefined : readJsonResults(text);
  return { query, text, table, milliseconds: Math.round(performance.now() - began) };
}
