import { groupBy } from '../../model/collections.ts';
import { elementsOf } from '../../model/paths.ts';
import type { Embedding, Plan } from '../../model/plan.ts';
import type { Reason } from '../../model/reason.ts';
import type { Request } from '../../model/request.ts';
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

/** The ids of the plan's nodes and links that use the element. */
export function partsOn({ nodes, links, workflow, ...plan }: Plan, element: string): string[] {
  const steps = new Map(groupBy(workflow.steps, (step) => step.element).map((own) => [own[0].element, own]));
  const usesIt = (id: string, part: Pick<Plan, 'nodes' | 'links'>): boolean =>
    elementsOf({ ...plan, ...part, workflow: { steps: steps.get(id) ?? [] } }).includes(element);
  return [
    ...nodes.filter((node) => usesIt(node.id, { nodes: [node], links: [] })),
    ...links.filter((link) => usesIt(link.id, { nodes: [], links: [link] })),
  ].map(({ id }) => id);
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

/** A running lease leaves an element in its own time, and so does a reservation that has had to stay on it so far. */
export function mayStayThrough(outage: Outage, lease: Lease): boolean {
  return isRunning(lease) ? elementsUsedBy(lease.plan).has(outage.element) : hits(outage, lease);
}

/** The windows that stand in the way of a refused request, if it would fit but for them. `around` plans it around some. */
export function maintenanceReasons(
  request: Request,
  outages: readonly Outage[],
  around: (outages: readonly Outage[]) => Embedding,
): Reason[] {
  const plan = outages.length > 0 ? around([]) : undefined;
  if (plan?.outcome !== 'embedded') return [];
  const onTheWay = outages.filter(({ element }) => elementsUsedBy(plan).has(element));
  const blocking = onTheWay.filter((outage) => around([outage]).outcome !== 'embedded');
  const why = blocking.length > 0 ? 'the request has no way round it' : 'every way round it has maintenance too';
  return (blocking.length > 0 ? blocking : onTheWay).map((outage) => ({
    code: 'under-maintenance',
    message: `${outageText(outage)}, and ${why}.`,
    element: request.id,
    retryable: true,
  }));
}
