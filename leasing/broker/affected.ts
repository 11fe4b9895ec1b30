import { isDeepStrictEqual } from 'node:util';
import { claimsOf, rescoped } from '../../embedder/claims.ts';
import type { Substrate } from '../../embedder/substrate.ts';
import { shortfalls } from '../../embedder/verify/verify.ts';
import { bookedPaths } from '../../model/paths.ts';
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

/** The ids of the slices that use a domain whose advertisement is not as it was. */
export function slicesTouched({ schedule, world }: Scheduler<Slice>, before?: Substrate): string[] {
  const verdicts = new Map<string, boolean>();
  const hasChanged = ({ domain }: { readonly domain: string }): boolean => {
    const verdict =
      verdicts.get(domain) ?? !isDeepStrictEqual(before?.domainOf(domain), world.substrate.domainOf(domain));
    verdicts.set(domain, verdict);
    return verdict;
  };
  const isTouched = ({ plan, residue }: Slice): boolean =>
    !before ||
    residue.length > 0 ||
    plan.nodes.some(hasChanged) ||
    plan.links.some((link) => bookedPaths(link).some((path) => path.some(hasChanged)));
  return [...schedule.leases()].filter(isTouched).map(({ id }) => id);
}

/** Of these slices, the ones that room which others give back can help. */
export function overcommitted({ schedule }: Scheduler<Slice>, ids: Iterable<string>): string[] {
  return [...ids].filter((id) => schedule.get(id)?.reasons.some(({ code }) => code === 'overcommitted'));
}
