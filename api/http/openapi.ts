import { z } from 'zod';
import { SHORT_FORMS } from '../../formats/short-forms/schemas.ts';
import { MEDIA_TYPES } from '../../service/formats.ts';
import { DESCRIPTION, VERSION } from '../../service/version.ts';
import { PROBLEM_TYPE } from './problem.ts';
import type { Answer, Route } from './route.ts';
import { problemSchema } from './schemas.ts';

type Json = Record<string, unknown>;

const TEXT = { schema: { type: 'string' } };

const REFUSALS = {
  400: 'The document cannot be read, or a parameter is wrong',
  401: 'The token is missing, unknown, expired or revoked',
  403: "The caller has the wrong role, or the thing is someone else's",
  404: 'There is no such thing, or the caller may not see it',
  406: '`Accept` allows none of the forms on offer',
  409: 'There is no plan, the search was undecided, or the slice is in the wrong state',
  413: 'It is past a limit',
  422: 'It breaks a rule',
  503: 'The ledger is unavailable, or the server is too busy. Try again',
};

/** The OpenAPI 3.1 description of the routes, from the very schemas that check their calls. */
export function openApiOf(groups: Readonly<Record<string, readonly Route[]>>): Json {
  const paths: Record<string, Json> = {};
  const schemas: Json = {};
  const tags = Object.entries(groups).filter(([, routes]) => routes.length > 0);
  for (const [tag, routes] of tags) {
    for (const route of routes)
      paths[route.path] = { ...paths[route.path], [route.method]: operationOf(route, tag, schemas) };
  }
  const description =
    'A token from `selvedge token create`, or from the OpenID Connect issuer that the server accepts.';
  return {
    openapi: '3.1.0',
    info: { title: 'Selvedge', description: DESCRIPTION, version: VERSION },
    servers: [{ url: '/' }],
    tags: tags.map(([name]) => ({ name })),
    paths,
    components: { schemas, securitySchemes: { bearer: { type: 'http', scheme: 'bearer', description } } },
  };
}

function operationOf(route: Route, tag: string, schemas: Json): Json {
  const { id, summary, access, params, query, headers, responses } = route;
  const problem = { [PROBLEM_TYPE]: { schema: jsonSchemaOf(problemSchema, schemas) } };
  const refusals = refusalsOf(route).map((status) => [status, { description: REFUSALS[status], content: problem }]);
  const answers = Object.entries(responses).map(([status, answer]) => [status, responseOf(answer, schemas)]);
  return {
    operationId: id,
    tags: [tag],
    summary,
    ...(access && access !== 'public' && { description: `Needs the ${access} role.` }),
    // The empty choice is for a server that has no tokens.
    security: access === 'public' ? [] : [{ bearer: [] }, {}],
    parameters: [...parametersOf(params, 'path'), ...parametersOf(query, 'query'), ...parametersOf(headers, 'header')],
    ...(route.body && { requestBody: requestBodyOf(route, schemas) }),
    responses: Object.fromEntries([
      ...refusals,
      ...answers,
      ['default', { description: 'Another fault', content: problem }],
    ]),
  };
}

function refusalsOf({ method, path, access, params, query, body, responses }: Route): (keyof typeof REFUSALS)[] {
  const decides = method !== 'get' && path.startsWith('/v1/');
  const applies = {
    400: Boolean(params ?? query ?? body),
    401: access !== 'public',
    403: access !== 'public',
    404: params !== undefined || (decides && access === 'operator'),
    406: Object.values(responses).some(({ mediaTypes = [] }) => mediaTypes.length > 1),
    409: decides,
    413: body !== undefined,
    422: decides || path === '/sparql',
    503: true,
  };
  return (Object.keys(applies).map(Number) as (keyof typeof applies)[]).filter((status) => applies[status]);
}

function parametersOf(schema: z.ZodType | undefined, place: string): Json[] {
  if (!schema) return [];
  const { properties = {}, required = [] } = z.toJSONSchema(schema, { io: 'input' });
  return Object.entries(properties).map(([name, property]) => {
    const { description, ...rest } = property as Json;
    return { name, in: place, description, required: required.includes(name), schema: rest };
  });
}

function requestBodyOf({ body, bodyTypes, forms = [], example }: Route, schemas: Json): Json {
  if (bodyTypes) return { required: true, content: bodyTypes };
  if (body instanceof z.ZodType)
    return { required: true, content: { [MEDIA_TYPES.json]: { schema: jsonSchemaOf(body, schemas), example } } };
  const short = forms.map((form) => SHORT_FORMS[form]);
  const choices = short.map((schema) => jsonSchemaOf(schema, schemas));
  const [shortExample] = (short[0]?.meta()?.examples ?? []) as unknown[];
  const { json, turtle, rdfxml, ntriples, rspec } = MEDIA_TYPES;
  return {
    required: true,
    description: 'A document: short JSON, or a file in any format that Selvedge reads. Its content tells which.',
    content: {
      [json]: { schema: choices.length === 1 ? choices[0] : { anyOf: choices }, example: shortExample },
      'application/octet-stream': { schema: { type: 'string', format: 'binary' } },
      ...Object.fromEntries([turtle, rdfxml, ntriples, rspec].map((type) => [type, TEXT])),
    },
  };
}

/** JSON comes first, since generators take the first form that they know. */
function responseOf({ description, schema, mediaTypes = [] }: Answer, schemas: Json): Json {
  // A document in another format is handed on as text, also if that is JSON-LD.
  const isParsed = (type: string): boolean => type.endsWith('json') && type !== MEDIA_TYPES.jsonld;
  const forms = mediaTypes.map((type): [string, Json] => [
    type,
    isParsed(type) ? { schema: { type: 'object', additionalProperties: true } } : TEXT,
  ]);
  if (schema) forms.unshift([MEDIA_TYPES.json, { schema: jsonSchemaOf(schema, schemas) }]);
  return { description, ...(forms.length > 0 && { content: Object.fromEntries(forms) }) };
}

/** Named schemas move to `schemas`, since a reference resolves against the whole document. */
function jsonSchemaOf(schema: z.ZodType, schemas: Json): Json {
  // As a property, a named schema becomes a reference, whatever it would be at the root.
  const converted = z.toJSONSchema(z.object({ schema }), { io: 'input' });
  const { $defs, properties } = JSON.parse(JSON.stringify(converted).replaceAll('"#/$defs/', '"#/components/schemas/'));
  Object.assign(schemas, $defs);
  return properties.schema;
}
