import type { Request, Response } from 'express';
import { z } from 'zod';
import type { ShortForm } from '../../formats/short-forms/schemas.ts';
import { checkingOf } from '../../ontology/checked-json.ts';
import type { Source } from '../../ontology/description.ts';
import { requireFewValues } from '../../ontology/json.ts';
import { readText } from '../../ontology/text.ts';
import { UnreadableError } from '../../ontology/unreadable.ts';
import type { Caller, Role } from '../../service/caller.ts';
import { ServiceError } from '../../service/errors.ts';

const LONGEST_MESSAGE = 2000;

export interface Answer {
  readonly description: string;
  /** Its JSON form. */
  readonly schema?: z.ZodType;
  /** Other forms that it can take. */
  readonly mediaTypes?: readonly string[];
}

/** What the router and the OpenAPI document are both made from. */
interface RouteShape<Params, Query, Headers, Body> {
  /** What generated clients call it. It never changes. */
  readonly id: string;
  readonly method: 'get' | 'put' | 'post' | 'patch' | 'delete';
  /** With parameters in braces: `/v1/slices/{id}`. */
  readonly path: string;
  readonly summary: string;
  /** Who may call, besides operators: one role, or `public` for anyone at all. Absent means any valid token. */
  readonly access?: Role | 'public';
  /** Its callers show neither a token nor a certificate, so their bodies get tight limits. */
  readonly isAnonymous?: true;
  /** It changes nothing, although it is no GET. */
  readonly isSafe?: true;
  readonly params?: z.ZodType<Params>;
  readonly query?: z.ZodType<Query>;
  /** Keyed in lower case. */
  readonly headers?: z.ZodType<Headers>;
  /** A `document` reaches the handler as bytes, whatever its `Content-Type`; a schema checks a JSON body. */
  readonly body?: Body;
  /** The short forms that a `document` may be in. */
  readonly forms?: readonly ShortForm[];
  /** Describes a `document` that is of another kind, by media type. */
  readonly bodyTypes?: Readonly<Record<string, { readonly schema: object; readonly example?: unknown }>>;
  /** A JSON body that the sample federation accepts. */
  readonly example?: object;
  readonly responses: Readonly<Record<number, Answer>>;
}

export interface Exchange {
  readonly caller: Caller;
  readonly request: Request;
  readonly response: Response;
  /** Aborts if the caller leaves before the answer is complete. */
  readonly signal: AbortSignal;
}

type BodyKind = 'document' | z.ZodType | undefined;

export interface Route extends RouteShape<unknown, unknown, unknown, BodyKind> {
  run(exchange: Exchange): Promise<void>;
}

interface Call<Params, Query, Headers, Body> extends Exchange {
  readonly params: Params;
  readonly query: Query;
  readonly headers: Headers;
  readonly body: Body extends z.ZodType ? z.output<Body> : Source;
}

export function route<Params, Query, Headers, Body extends BodyKind = undefined>({
  handle,
  ...shape
}: RouteShape<Params, Query, Headers, Body> & {
  handle(call: Call<Params, Query, Headers, Body>): unknown;
}): Route {
  return {
    ...shape,
    async run(exchange: Exchange): Promise<void> {
      const { request } = exchange;
      const source: Source = { name: 'request body', content: request.body ?? '', charset: charsetOf(request) };
      if (request.is('multipart') && request.body?.subarray(0, 2).toString() === '--') {
        throw new UnreadableError(source.name, 'it is a form; send the document itself, as curl --data-binary does');
      }
      await handle({
        ...exchange,
        params: check(shape.params, request.params, 'path'),
        query: check(shape.query, request.query, 'query'),
        headers: check(shape.headers, request.headers, 'header'),
        body:
          shape.body instanceof z.ZodType ? check(shape.body, readJson(source), 'body', source.content.length) : source,
      } as Call<Params, Query, Headers, Body>);
    },
  };
}

/** The server's address as its caller knows it, who may have spoken TLS to a proxy in front of it. */
export function originOf(request: Request): string {
  const isSecure = request.secure || request.get('X-Forwarded-Proto') === 'https';
  return `${isSecure ? 'https' : 'http'}://${request.host}`;
}

/** Undefined unless `Content-Type` names an encoding that exists: `file --mime`, for one, says `charset=binary`. */
function charsetOf(request: Request): string | undefined {
  const [, label] = /;\s*charset\s*=\s*"?([^\s";]+)/i.exec(request.get('Content-Type') ?? '') ?? [];
  try {
    return label && new TextDecoder(label).encoding;
  } catch {
    return undefined;
  }
}

function check<T>(schema: z.ZodType<T> | undefined, value: unknown, place: string, length = 0): T | undefined {
  const result = schema?.safeParse(value, checkingOf(length));
  if (!result?.error) return result?.data;
  const faults = result.error.issues.map(({ path, message }) => `${[place, ...path].join(' ')}: ${message}`);
  throw new ServiceError('bad-request', faults.join('; ').slice(0, LONGEST_MESSAGE));
}

function readJson(source: Source): unknown {
  const { name, text } = readText(source);
  requireFewValues({ name, text });
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new UnreadableError(name, `it is not JSON: ${(error as Error).message}`);
  }
}
