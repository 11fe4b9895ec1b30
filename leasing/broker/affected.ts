import { isDeepStrictEqual } from 'node:util';
import { limitOf } from '../../embedder/claims.ts';
import type { Reason } from '../../model/reason.ts';
import { restOf } from '../scheduler/amend.ts';
import type { Turn } from '../scheduler/turn.ts';
import { unadvertised } from '../scheduler/unadvertised.ts';
import type { Slice } from '../slice.ts';

/** What the advertisements no longer hold of a slice, for the rest of its run. */
function shortfallOf({ world, schedule, now }: Turn<Slice>, slice: Slice): Reason[] {
  const window = restOf(slice, now);
  const gone = unadvertised(world.substrate, slice.plan);
  if (!window || gone.length > 0) return window ? gone : [];
  const booked = schedule.calendar.during(window);
  return slice.claims.flatMap(({ measure, on }) => {
    if (measure === 'tag') return [];
    const limit = limitOf(world.substrate, measure, on);
    if (booked.amount(measure, on) <= limit) return [];
    const message = `More is booked in ${measure} on ${on} than the ${limit} that is now advertised.`;
    return [{ code: 'overcommitted', message, element: on }];
  });
}

/** Tells each of these slices what the advertisements no longer hold of it, or that they do again. None is dropped. */
export function reassess(turn: Turn<Slice>, ids: Iterable<string>): void {
  for (const id of ids) {
    const slice = turn.schedule.get(id);
    if (!slice?.run) continue;
    const reasons = shortfallOf(turn, slice);
    const detail = reasons[0]?.message ?? 'All of it is advertised again.';
    if (!isDeepStrictEqual(reasons, slice.reasons)) turn.apply({ ...slice, reasons }, 'affect', {}, { detail });
  }
}
