import type { Request } from '../../../model/request.ts';
import { aggregateOf } from '../../../model/urn.ts';
import type { Reservation } from './reservations.ts';

/*
 * Stitcher takes each domain for an aggregate, and sends the whole request to each in turn. Those calls are the legs of
 * one reservation: the first books everything, and the others can only change tags.
 */

/** The aggregate that a request is meant for, which stitcher says only in the comment at its head. */
export function legOf(rspec: string): string | undefined {
  const [, urn] = /<!-- Resource request for stitching for:[^>]*?\sURN: (\S+)/.exec(rspec.slice(0, 1000)) ?? [];
  return urn && aggregateOf(urn);
}

export function isNextLeg(
  { slice, note: { legs = [] } }: Reservation,
  leg: string | undefined,
  request: Request,
): boolean {
  const outline = (whole: Request): string =>
    JSON.stringify(whole, (key, value) => (['term', 'tags', 'portTags'].includes(key) ? undefined : value));
  return leg !== undefined && legs.length > 0 && !legs.includes(leg) && outline(slice.request) === outline(request);
}
