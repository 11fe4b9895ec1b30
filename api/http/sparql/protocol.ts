import { MIMEType } from 'node:util';
import type { Request } from 'express';
import type { Source } from '../../../ontology/description.ts';
import { readText } from '../../../ontology/text.ts';
import { ServiceError } from '../../../service/errors.ts';
import { RESULT_TYPES, type ResultFormat } from '../../../service/sparql/formats.ts';
import type { GraphChoice } from '../../../service/sparql/messages.ts';
import { readOnly } from '../../../service/sparql/query-error.ts';
import { MAX_QUERY_LENGTH } from '../../../service/sparql/settings.ts';
import { preferred } from '../negotiate.ts';
import { callProblem } from '../problem.ts';

export const DIRECT = 'application/sparql-query';
export const FORM = 'application/x-www-form-urlencoded';

export interface Operation extends GraphChoice {
  /** Absent if there is none to run. */
  readonly query: string | undefined;
}

/** Reads a call in any of the protocol's three forms: GET, a posted form, or a posted query. */
export function operationOf(request: Request, body?: Source): Operation {
  const parameters = parametersOf(request.originalUrl.replace(/^[^?]*\??/, ''));
  if (body) {
    const type = postedType(request);
    // Decoding a form is slow, and each character of a query takes three bytes of it at most, if it is ASCII.
    if (body.content.length > 3 * MAX_QUERY_LENGTH)
      throw callProblem(413, 'too-large', `A query may have at most ${MAX_QUERY_LENGTH} characters.`, request.path);
    const { text } = readText({ ...body, name: 'query' });
    for (const [name, value] of type === FORM ? parametersOf(text) : [['query', text] as const]) {
      parameters.append(name, value);
    }
  }
  if (parameters.has('update')) throw readOnly();
  const [query, another] = parameters.getAll('query');
  if (another !== undefined) throw new ServiceError('bad-request', 'A call can hold only one query.');
  if (body && query === undefined) {
    throw new ServiceError('bad-request', `The form has no query field. Post a bare query as ${DIRECT}.`);
  }
  // A form with an empty field names no graph.
  const graphs = (name: string): string[] => parameters.getAll(name).filter(Boolean);
  return { query, defaultGraphs: graphs('default-graph-uri'), namedGraphs: graphs('named-graph-uri') };
}

/** Bytes that are not UTF-8 would be replaced unseen, and the query would then ask for something else. */
function parametersOf(encoded: string): URLSearchParams {
  const parameters = new URLSearchParams(encoded);
  const isDamaged = !/%EF%BF%BD|\uFFFD/i.test(encoded) && [...parameters.values()].some((v) => v.includes('\uFFFD'));
  if (isDamaged) throw new ServiceError('bad-request', 'The parameters are not percent-encoded UTF-8.');
  return parameters;
}

function postedType(request: Request): string {
  const header = request.get('Content-Type') ?? '';
  const type = header.split(';')[0]?.trim().toLowerCase();
  if (type === 'application/sparql-update') throw readOnly();
  if ((type === DIRECT || type === FORM) && /^utf-?8$/i.test(new MIMEType(header).params.get('charset') ?? 'utf-8')) {
    return type;
  }
  throw callProblem(415, 'unsupported-media-type', `Post ${DIRECT} or ${FORM}, in UTF-8.`, request.path);
}

/** What clients ask for when they mean a standard format. */
const LOOSE_TYPES: Partial<Record<ResultFormat, string>> = {
  json: 'application/json',
  jsonld: 'application/json',
  xml: 'application/xml',
  rdfxml: 'application/xml',
};

/** The format that `Accept` prefers; the first that is offered, if it has no preference. */
export function acceptedResult<Format extends ResultFormat>(request: Request, offered: readonly Format[]): Format {
  const byType = new Map<string, Format>(offered.map((format) => [RESULT_TYPES[format], format]));
  const standard = [...byType.keys()];
  // Browsers list XML ahead of */*.
  if (!request.get('Accept')?.includes('text/html')) {
    for (const format of offered) byType.set(LOOSE_TYPES[format] ?? RESULT_TYPES[format], format);
  }
  const format = preferred(request, byType);
  if (format) return format;
  throw new ServiceError('not-acceptable', `For this query, Accept must allow one of ${standard.join(', ')}.`);
}
