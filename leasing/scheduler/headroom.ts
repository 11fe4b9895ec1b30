import type { Substrate } from '../../embedder/substrate.ts';
import type { Plan } from '../../model/plan.ts';
import type { Request } from '../../model/request.ts';
import type { Interval, Lease } from '../lease.ts';
import type { Scheduler } from './scheduler.ts';

function totalCores({ poolsOfKind }: Substrate): number {
  return poolsOfKind.vm.reduce((sum, { advertised }) => sum + (advertised.capacity.cores ?? Infinity), 0);
}

/** Whether the federation as a whole has the cores that the request states, wherever they are. */
export function hasCoresFor<L extends Lease>(
  { world, schedule }: Scheduler<L>,
  { nodes }: Request,
  window: Interval,
): boolean {
  const machines = nodes.filter(({ kind }) => kind === 'vm');
  const cores = machines.reduce((sum, { size, group }) => sum + (size?.cores ?? 0) * (group?.members.length ?? 1), 0);
  return cores === 0 || schedule.calendar.coresDuring(window) + cores <= totalCores(world.substrate);
}

/**
 * Preemptible leases fill every gap, and suspending one takes time, so they would crowd out immediate leases. They must
 * therefore leave a share of all cores free. The share is rounded down to whole machines of the lease's own size, and
 * a lease that is too large ever to leave it is exempt.
 */
export function leavesHeadroom<L extends Lease>({ world, schedule, now }: Scheduler<L>, { nodes }: Plan): boolean {
  const cores = nodes.reduce((sum, { charge }) => sum + (charge.cores ?? 0), 0);
  const total = totalCores(world.substrate);
  if (cores === 0 || total === Infinity) return true;
  const free = total - schedule.calendar.coresDuring({ start: now, end: now + 1 });
  const machine = cores / nodes.length;
  const spare = Math.floor((total * world.policy.headroom) / machine) * machine;
  return spare === 0 || cores + spare <= free || cores + spare > total;
}
