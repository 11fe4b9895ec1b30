import { promisify } from 'node:util';
import express, { type ErrorRequestHandler, type Express, type RequestHandler } from 'express';
import type { Logger } from 'pino';
import { MAX_DOCUMENT_BYTES } from '../../ontology/text.ts';
import { ANONYMOUS, requireRole } from '../../service/caller.ts';
import type { Authenticator } from './authenticate.ts';
import type { Metrics } from './metrics.ts';
import { refuseMistypedQuery } from './mistyped-query.ts';
import { callProblem, problemOf } from './problem.ts';
import type { Route } from './route.ts';

export interface AppOptions {
  readonly log: Logger;
  readonly metrics: Metrics;
  readonly authenticate: Authenticator;
  /** Runs before every route. */
  readonly guard?: RequestHandler;
}

/** Formats are told by content, so every body is read as bytes, whatever its `Content-Type` says. */
const readBody = promisify(express.raw({ type: () => true, limit: MAX_DOCUMENT_BYTES }));

/** Machines call these every few seconds. */
const POLLED = /^\/(healthz$|metrics$|v1\/controllers\/)/;

export function createApp(routes: readonly Route[], { log, metrics, authenticate, guard }: AppOptions): Express {
  const app = express().disable('x-powered-by').disable('etag');

  app.use(observer(log, metrics));
  if (guard) app.use(guard);
  for (const route of routes) app[route.method](expressPath(route), handlerOf(route, authenticate));
  for (const route of routes) {
    const allowed = routes.filter(({ path }) => path === route.path).map(({ method }) => method.toUpperCase());
    app.all(expressPath(route), ({ method, path }, response) => {
      response.set('Allow', allowed.join(', '));
      throw callProblem(405, 'method-not-allowed', `${route.path} takes ${allowed.join(', ')}, not ${method}.`, path);
    });
  }
  const paths = routes.map(({ path }) => path);
  const hint = paths.includes('/openapi.json') ? '/openapi.json lists the routes' : `This port has ${paths.join(', ')}`;
  app.use(({ path }) => {
    throw callProblem(404, 'not-found', `There is nothing at ${path}. ${hint}.`, path);
  });
  return app.use(problemSender(log, metrics));
}

function expressPath({ path }: Route): string {
  return path.replace(/\{(\w+)\}/g, ':$1');
}

function handlerOf(route: Route, authenticate: Authenticator): RequestHandler {
  const { access, path, body } = route;
  return async (request, response) => {
    response.locals.route = path;
    const caller = access === 'public' ? ANONYMOUS : await authenticate(request);
    response.locals.caller = caller.name || undefined;
    if (access && access !== 'public') requireRole(caller, access);
    refuseMistypedQuery(route, Object.keys(request.query));
    // Only now, so that a stranger cannot make the server hold a body.
    if (body) await readBody(request, response);
    await route.run({ caller, request, response });
  };
}

/** Logs and times each call. Headers, queries and bodies stay out of the log: they hold tokens and boot scripts. */
function observer(log: Logger, metrics: Metrics): RequestHandler {
  return ({ method, path }, response, next) => {
    const stop = metrics.requests.startTimer();
    response.set({ 'X-Content-Type-Options': 'nosniff', 'Cache-Control': 'no-store' });
    response.on('close', () => {
      const { statusCode: status, locals } = response;
      const seconds = stop({ method, route: locals.route ?? 'none', status });
      const entry = {
        method,
        path,
        status,
        caller: locals.caller,
        code: locals.code,
        ms: Math.round(seconds * 1e4) / 10,
      };
      log[status === 200 && POLLED.test(path) ? 'debug' : 'info'](
        entry,
        response.writableEnded ? 'answered' : 'disconnected',
      );
    });
    next();
  };
}

function problemSender(log: Logger, metrics: Metrics): ErrorRequestHandler {
  return (error, { path }, response, _next) => {
    const problem =
      problemOf(error, path) ?? callProblem(500, 'internal-error', 'The server failed; see its log.', path);
    const { message, stack } = error as Error;
    if (problem.status >= 500) log.error({ error: problem.status === 500 ? stack : message, path }, 'failed');
    if (response.headersSent) return void response.end();
    response.locals.code = problem.reasons[0]?.code;
    metrics.refusals.inc({ outcome: problem.outcome });
    problem.send(response);
  };
}
