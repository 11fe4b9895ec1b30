import type { Request } from '../../model/request.ts';
import { type Lease, remainingOf } from '../lease.ts';
import type { Scheduler } from './scheduler.ts';

/** Fields of a request that have no bearing on whether it fits. */
const NO_BEARING = new Set(['term', 'interface', 'address', 'netmask', 'ipv6', 'mac', 'bootScript', 'image']);

const shapes = new WeakMap<Request, string>();

/** Equal for requests that differ only in names. */
function shapeOf(request: Request): string {
  let shape = shapes.get(request);
  if (shape === undefined) {
    const elements = [
      request,
      ...request.nodes,
      ...request.links,
      ...request.stitchPorts,
      ...request.affinities,
      ...(request.linkSets ?? []),
    ];
    const numbers = new Map<unknown, number>(elements.map(({ id }, index) => [id, index]));
    shape = JSON.stringify(request, (key, value) => (NO_BEARING.has(key) ? undefined : (numbers.get(value) ?? value)));
    shapes.set(request, shape);
  }
  return shape;
}

/**
 * Remembers which leases could not start since room was last given back. Until more is, a lease of
 * the same shape that is no shorter cannot start either. Skipping those makes a long queue of like jobs cheap.
 */
export class FailedStarts {
  /** By shape, then by all else that sets leases apart: the shortest time that was not to be had. */
  readonly #shortest = new Map<string, Map<string, number>>();

  /** What `attempt` finds for the lease, unless it is sure to find nothing. */
  try<L extends Lease, T>({ world, now }: Scheduler<L>, lease: L, attempt: () => T | undefined): T | undefined {
    const { request, owner, state, notAfter = Infinity } = lease;
    const images = world.policy.transferRate === undefined ? [] : request.nodes.map(({ image }) => image?.url);
    const circumstances = `${state} ${request.term.preemptible} ${world.quotaOf(owner) && owner} ${images}`;
    const alike = this.#shortest.get(shapeOf(request)) ?? new Map<string, number>();
    const length = Math.min(remainingOf(lease), notAfter - now);
    if (length >= (alike.get(circumstances) ?? Infinity)) return undefined;
    const found = attempt();
    if (found === undefined) this.#shortest.set(shapeOf(request), alike.set(circumstances, length));
    return found;
  }
}
