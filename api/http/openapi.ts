import { z } from 'zod';
import { DESCRIPTION, VERSION } from '../../service/version.ts';
import { PROBLEM_TYPE } from './problem.ts';
import type { Answer, Route } from './route.ts';
import { problemSchema } from './schemas.ts';

type Json = Record<string, unknown>;

/** The OpenAPI 3.1 description of the routes, from the very schemas that check their calls. */
export function openApiOf(routes: readonly Route[]): Json {
  const paths: Record<string, Json> = {};
  const schemas: Json = {};
  for (const route of routes) paths[route.path] = { ...paths[route.path], [route.method]: operationOf(route, schemas) };
  return {
    openapi: '3.1.0',
    info: { title: 'Selvedge', description: DESCRIPTION, version: VERSION },
    // A server without tokens asks for none.
    security: [{ bearer: [] }, {}],
    paths,
    components: {
      schemas,
      securitySchemes: { bearer: { type: 'http', scheme: 'bearer' } },
      responses: {
        Problem: {
          description: '400 unreadable, 409 infeasible or undecided, 413 too large, 422 invalid, or another fault',
          content: { [PROBLEM_TYPE]: { schema: jsonSchemaOf(problemSchema, schemas) } },
        },
      },
    },
  };
}

function operationOf(
  { summary, access, params, query, headers, body, bodyTypes, responses }: Route,
  schemas: Json,
): Json {
  const answers = Object.entries(responses).map(([status, answer]) => [status, responseOf(answer, schemas)]);
  return {
    summary,
    ...(access === 'public' ? { security: [] } : access && { description: `Needs the ${access} role.` }),
    parameters: [...parametersOf(params, 'path'), ...parametersOf(query, 'query'), ...parametersOf(headers, 'header')],
    ...(body && { requestBody: requestBodyOf(body, bodyTypes, schemas) }),
    responses: { ...Object.fromEntries(answers), default: { $ref: '#/components/responses/Problem' } },
  };
}

function parametersOf(schema: z.ZodType | undefined, place: string): Json[] {
  if (!schema) return [];
  const { properties = {}, required = [] } = z.toJSONSchema(schema, { io: 'input' });
  return Object.entries(properties).map(([name, property]) => {
    const { description, ...rest } = property as Json;
    return { name, in: place, description, required: required.includes(name), schema: rest };
  });
}

function requestBodyOf(body: 'document' | z.ZodType, types: Route['bodyTypes'], schemas: Json): Json {
  if (types) return { required: true, content: Object.fromEntries(types.map((type) => [type, {}])) };
  if (body !== 'document')
    return { required: true, content: { 'application/json': { schema: jsonSchemaOf(body, schemas) } } };
  const description = 'A document. Its format is told by its content, so any Content-Type will do.';
  return { required: true, description, content: { '*/*': { schema: { type: 'string' } } } };
}

function responseOf({ description, schema, mediaTypes = [] }: Answer, schemas: Json): Json {
  const content: Json = Object.fromEntries(mediaTypes.map((type) => [type, {}]));
  if (schema) content['application/json'] = { schema: jsonSchemaOf(schema, schemas) };
  return { description, ...(Object.keys(content).length > 0 && { content }) };
}

/** Named schemas move to `schemas`, since a reference resolves against the whole document. */
function jsonSchemaOf(schema: z.ZodType, schemas: Json): Json {
  const { $schema: _, ...converted } = z.toJSONSchema(schema, { io: 'input' });
  const { $defs, ...rest } = JSON.parse(JSON.stringify(converted).replaceAll('"#/$defs/', '"#/components/schemas/'));
  Object.assign(schemas, $defs);
  return rest;
}
