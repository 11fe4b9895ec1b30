import { call } from '../api/client.ts';

/** An RDF term, as SPARQL's JSON results give it. */
export type Term =
  | { readonly type: 'uri' | 'bnode'; readonly value: string }
  | { readonly type: 'literal'; readonly value: string; readonly datatype?: string; readonly 'xml:lang'?: string }
  | { readonly type: 'triple'; readonly value: Readonly<Record<'subject' | 'predicate' | 'object', Term>> };

export type Row = Readonly<Partial<Record<string, Term>>>;

export type Result =
  | { readonly kind: 'table'; readonly columns: readonly string[]; readonly rows: readonly Row[] }
  | { readonly kind: 'boolean'; readonly value: boolean }
  | { readonly kind: 'graph'; readonly turtle: string };

export interface Answer {
  readonly query: string;
  readonly result: Result;
  readonly milliseconds: number;
}

export function send(query: string, accept: string, signal?: AbortSignal): Promise<Response> {
  return call('sparql', {
    body: query,
    headers: { 'Content-Type': 'application/sparql-query', Accept: accept },
    signal,
  });
}

export async function ask(query: string, signal: AbortSignal): Promise<Answer> {
  const began = performance.now();
  const result = await resultOf(await send(query, 'application/sparql-results+json, text/turtle;q=0.9', signal));
  return { query, result, milliseconds: Math.round(performance.now() - began) };
}

async function resultOf(response: Response): Promise<Result> {
  if (response.headers.get('Content-Type')?.startsWith('text/turtle')) {
    return { kind: 'graph', turtle: await response.text() };
  }
  const { head, results, boolean } = await response.json();
  return results ? { kind: 'table', columns: head.vars, rows: results.bindings } : { kind: 'boolean', value: boolean };
}
