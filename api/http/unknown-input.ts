import type { Request } from 'express';
import { z } from 'zod';
import { nearest } from '../../model/nearest.ts';
import { ServiceError } from '../../service/errors.ts';
import type { Route } from './route.ts';

/** The share of a name's letters that a slip may change. */
const SLIP = 0.4;

/** Standard protocols, which are outside `/v1/`, keep their own rules. */
const isOurs = ({ path }: Route): boolean => path.startsWith('/v1/');

export const changesSomething = (route: Route): boolean => isOurs(route) && route.method !== 'get' && !route.isSafe;

/**
 * A call that changes something is refused if any of it is not understood: `?dryRun=true` must not be a real run.
 * Other calls may carry what proxies and clients add, unless it looks like a slip for one of the route's own.
 */
export function refuseUnknownQuery(route: Route, given: readonly string[]): void {
  if (!isOurs(route)) return;
  const known = route.query instanceof z.ZodObject ? Object.keys(route.query.shape) : [];
  for (const name of given.filter((name) => !known.includes(name))) {
    const meant = known.find((own) => nearest(name, [own], String, Math.floor(own.length * SLIP)));
    if (!meant && !changesSomething(route)) continue;
    const hint = meant ? `Did you mean ${meant}?` : `This call takes ${known.join(', ') || 'none'}.`;
    throw new ServiceError('bad-request', `query ${name.slice(0, 80)}: no such parameter. ${hint}`);
  }
}

/** Some clients send `{}` or `null` where they have nothing to say. */
export function refuseUnknownBody({ body }: Request): void {
  if (!body || (body.length < 80 && /^\s*(\{\s*\}|null)?\s*$/.test(body.toString()))) return;
  throw new ServiceError('bad-request', 'body: this call takes none.');
}
