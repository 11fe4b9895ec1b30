import express, { type ErrorRequestHandler, type Express, type RequestHandler } from 'express';
import type { Logger } from 'pino';
import { ANONYMOUS, requireRole } from '../../service/caller.ts';
import type { Authenticator } from './authenticate.ts';
import { anonymousBodyReader, readBody } from './body.ts';
import type { Metrics } from './metrics.ts';
import { callProblem, problemOf } from './problem.ts';
import type { Route } from './route.ts';
import { changesSomething, refuseUnknownBody, refuseUnknownQuery } from './unknown-input.ts';

export interface AppOptions {
  readonly log: Logger;
  readonly metrics: Metrics;
  readonly authenticate: Authenticator;
  /** Runs before every route. */
  readonly guard?: RequestHandler;
}

/** Machines call these every few seconds. */
const POLLED = /^\/(healthz$|readyz$|metrics$|v1\/controllers\/)/;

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
  const read = route.isAnonymous ? anonymousBodyReader() : readBody;
  return async (request, response) => {
    const left = new AbortController();
    response.on('close', () => response.writableEnded || left.abort());
    response.locals.route = path;
    const caller = access === 'public' ? ANONYMOUS : await authenticate(request);
    response.locals.caller = caller.name || undefined;
    if (access && access !== 'public') requireRole(caller, access);
    refuseUnknownQuery(route, Object.keys(request.query));
    // Only now, so that a stranger cannot make the server hold a body.
    if (body || changesSomething(route)) await read(request, response);
    if (!body) refuseUnknownBody(request);
    await route.run({ caller, request, response, signal: left.signal }).catch((error: Error) => {
      if (!(left.signal.aborted && error.name === 'AbortError')) throw error;
    });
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
