import { isDeepStrictEqual } from 'node:util';
import { claimsOf, rescoped } from '../../embedder/claims.ts';
import { shortfalls } from '../../embedder/verify/verify.ts';
import { restOf } from '../lease.ts';
import type { Scheduler } from '../scheduler/scheduler.ts';
import type { Slice } from '../slice.ts';

/** Tells each of these slices what the advertisements no longer hold of it, or that they do again. None is dropped. */
export function reassess(scheduler: Scheduler<Slice>, ids: Iterable<string>): void {
  const { schedule, now } = scheduler;
  const { substrate } = scheduler.world;
  // Where a tag is held depends on whether its domain translates now, so all claims are derived anew before any is judged.
  const slices = [...ids]
    .flatMap((id) => schedule.get(id) ?? [])
    .map((slice) => {
      const held = { claims: claimsOf(substrate, slice.plan), residue: rescoped(substrate, slice.residue) };
      return isDeepStrictEqual(held, { claims: slice.claims, residue: slice.residue })
        ? slice
        : scheduler.store({ ...slice, ...held });
    });
  for (const slice of slices) {
    const window = restOf(slice, now);
    if (!window) continue;
    const reasons = schedule.without(slice, () =>
      shortfalls({ substrate, booked: schedule.calendar.during(window) }, slice.request, slice.plan),
    );
    const detail = reasons[0]?.message ?? 'All of it is advertised again.';
    if (!isDeepStrictEqual(reasons, slice.reasons)) scheduler.apply({ ...slice, reasons }, 'affect', {}, { detail });
  }
}
