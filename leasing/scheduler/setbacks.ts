import type { Request } from '../../model/request.ts';
import { type Lease, remainingOf } from '../lease.ts';
import type { Turn } from './turn.ts';

/** Fields that name things or dress them, and have no bearing on whether they fit. */
const NO_BEARING = new Set(['term', 'interface', 'address', 'netmask', 'mac', 'bootScript', 'image']);

const shapes = new WeakMap<Request, string>();

/** Equal for requests that differ only in names. */
function shapeOf(request: Request): string {
  let shape = shapes.get(request);
  if (shape === undefined) {
    const elements = [request, ...request.nodes, ...request.links, ...request.stitchPorts, ...request.affinities];
    const numbers = new Map<unknown, number>(elements.map(({ id }, index) => [id, index]));
    shape = JSON.stringify(request, (key, value) => (NO_BEARING.has(key) ? undefined : (numbers.get(value) ?? value)));
    shapes.set(request, shape);
  }
  return shape;
}

/**
 * The leases that could not start, in one pass over the queue. A pass only fills the calendar, so a lease like one of
 * them, and no shorter, is not worth a search. That makes a long queue of like jobs as cheap as a short one.
 */
export class Setbacks<L extends Lease> {
  /** By shape, then by all else that sets leases apart: the shortest time that was not to be had. */
  readonly #shortest = new Map<string, Map<string, number>>();

  constructor(private readonly turn: Turn<L>) {}

  /** What `attempt` finds for the lease, unless it is sure to find nothing. */
  try<T>(lease: L, attempt: () => T | undefined): T | undefined {
    const { world, now } = this.turn;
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
