import { elementsOf } from '../../model/paths.ts';
import type { Plan } from '../../model/plan.ts';
import { formatSeconds } from '../../model/units.ts';
import { type Interval, isRunning, type Lease, overlaps } from '../lease.ts';
import type { Policy } from './policy.ts';

/** An element that is out of service for a time. */
export interface Outage extends Interval {
  readonly element: string;
}

const used = new WeakMap<Plan, ReadonlySet<string>>();

export function elementsUsedBy(plan: Plan): ReadonlySet<string> {
  const elements = used.get(plan) ?? new Set(elementsOf(plan));
  used.set(plan, elements);
  return elements;
}

export function hits(outage: Outage, { run, plan }: Lease): boolean {
  return run !== undefined && overlaps(run, outage) && elementsUsedBy(plan).has(outage.element);
}

/** From when the lease should be off the element. A running one is left alone for as long as it can be. */
export function timeToLeave(outage: Outage, lease: Lease, { maintenanceLead }: Policy): number {
  return isRunning(lease) ? outage.start - maintenanceLead : Number.NEGATIVE_INFINITY;
}

export const outageText = ({ element, start, end }: Outage): string =>
  `${element} is out of service from ${formatSeconds(start)} to ${formatSeconds(end)}`;

/**
 * What a lease should not move onto: the elements with maintenance in the window. Those that it is on already are left
 * out, since it leaves them in its own time.
 */
export function toAvoid(outages: readonly Outage[], { plan }: Lease, window: Interval | undefined): Outage[] {
  return outages.filter((outage) => window && overlaps(outage, window) && !elementsUsedBy(plan).has(outage.element));
}
