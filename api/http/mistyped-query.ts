import { z } from 'zod';
import { nearest } from '../../model/nearest.ts';
import { ServiceError } from '../../service/errors.ts';
import type { Route } from './route.ts';

/** The share of a name's letters that a slip may change. */
const SLIP = 0.4;

/**
 * Unknown parameters pass, since proxies and clients add their own. One that is nearly the route's own is refused:
 * `?tickets=true` would otherwise book a whole lease. Standard protocols keep their own rules.
 */
export function refuseMistypedQuery({ path, query }: Route, given: readonly string[]): void {
  if (!path.startsWith('/v1/') || !(query instanceof z.ZodObject)) return;
  const known = Object.keys(query.shape);
  for (const name of given.filter((name) => !known.includes(name))) {
    const meant = known.find((own) => nearest(name, [own], String, Math.floor(own.length * SLIP)));
    if (meant) throw new ServiceError('bad-request', `query ${name}: no such parameter. Did you mean ${meant}?`);
  }
}
