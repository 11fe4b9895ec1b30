import type { Request, Response } from 'express';
import { z } from 'zod';
import type { Source } from '../../../ontology/description.ts';
import { writeRdf } from '../../../ontology/write.ts';
import { cookbook } from '../../../reasoner/cookbook.ts';
import { QUERY_PREFIXES } from '../../../reasoner/sparql/prefixes.ts';
import { ServiceError } from '../../../service/errors.ts';
import type { Service } from '../../../service/service.ts';
import { RESULT_TYPES } from '../../../service/sparql/formats.ts';
import { QueryError, type QueryErrorCode } from '../../../service/sparql/query-error.ts';
import { callProblem } from '../problem.ts';
import { type Exchange, originOf, type Route, route } from '../route.ts';
import { acceptedResult, DIRECT, FORM, operationOf } from '../sparql/protocol.ts';
import { serviceDescription } from '../sparql/service-description.ts';

const STATUSES: Record<QueryErrorCode, number> = {
  'read-only': 400,
  'service-not-allowed': 403,
  'query-too-deep': 422,
  'query-time-limit': 422,
  'query-memory-limit': 422,
  'result-too-large': 422,
  'query-failed': 422,
  'service-failed': 502,
};

const graphs = z.union([z.string(), z.array(z.string())]).optional();
const datasetParameters = {
  'default-graph-uri': graphs.describe('The graphs to merge into the default graph. They override FROM.'),
  'named-graph-uri': graphs.describe('The graphs that GRAPH may match. They override FROM NAMED.'),
};
const responses = { 200: { description: 'The result, by `Accept`.', mediaTypes: Object.values(RESULT_TYPES) } };

const cookbookSchema = z.object({
  prefixes: z.record(z.string(), z.string()).describe('A query may use these without declaring them.'),
  queries: z.array(
    z.object({
      name: z.string(),
      title: z.string(),
      description: z.string(),
      query: z.string(),
      parameters: z.array(z.string()).describe('Each has a line `VALUES ?name { ... }` in the query, to edit.'),
    }),
  ),
});

export const sparqlRoutes = (service: Service): Route[] => [
  route({
    id: 'query',
    method: 'get',
    path: '/sparql',
    summary: 'Answer a SPARQL query; with none, describe the endpoint',
    query: z.object({ query: z.string().optional(), ...datasetParameters }),
    responses,
    handle: (exchange) => serve(service, exchange),
  }),
  route({
    id: 'postQuery',
    method: 'post',
    path: '/sparql',
    summary: 'Answer a SPARQL query, posted bare or as the form field `query`',
    query: z.object(datasetParameters),
    body: 'document',
    bodyTypes: {
      [DIRECT]: { schema: { type: 'string' }, example: 'SELECT ?name { ?domain a sv:Domain ; sv:name ?name }' },
      [FORM]: { schema: { type: 'object', properties: { query: { type: 'string' } }, required: ['query'] } },
    },
    responses,
    handle: (exchange) => serve(service, exchange, exchange.body),
  }),
  route({
    id: 'getCookbook',
    method: 'get',
    path: '/v1/cookbook',
    summary: 'List ready-made SPARQL queries, and the predefined prefixes',
    responses: { 200: { description: 'The cookbook.', schema: cookbookSchema } },
    handle: ({ response }) => response.json({ prefixes: QUERY_PREFIXES, queries: cookbook() }),
  }),
];

async function serve(service: Service, { caller, request, response, signal }: Exchange, body?: Source): Promise<void> {
  try {
    const { query, ...graphs } = operationOf(request, body);
    if (query === undefined) return await describe(service, request, response);
    const { mediaType, text } = await service.query(caller, query, {
      ...graphs,
      format: (offered) => acceptedResult(request, offered),
      signal,
    });
    response.type(mediaType).send(text);
  } catch (error) {
    if (signal.aborted) return;
    if (!(error instanceof QueryError)) throw error;
    throw callProblem(STATUSES[error.code], error.code, error.message, request.path);
  }
}

async function describe(service: Service, request: Request, response: Response): Promise<void> {
  // A client that meant to ask something must not take the description for its answer.
  if (Object.keys(request.query).length > 0) throw new ServiceError('bad-request', 'The query parameter is missing.');
  const endpoint = URL.parse('/sparql', originOf(request));
  if (!endpoint) throw new ServiceError('bad-request', 'The Host header names no host.');
  const format = acceptedResult(request, ['turtle', 'ntriples', 'rdfxml'] as const);
  const graph = serviceDescription(endpoint.href, service.querySettings.services.length > 0);
  response.type(RESULT_TYPES[format]).send(await writeRdf(graph, format));
}
