import type { Plan } from '../../embedder/plan.ts';
import type { Lease } from '../lease.ts';
import type { Turn } from './turn.ts';

/**
 * Preemptible leases fill every gap, and cannot be suspended in no time, so they would crowd out immediate leases.
 * They therefore leave a share of all cores free, rounded down to whole machines of their own, unless they need it.
 */
export function leavesHeadroom<L extends Lease>({ world, schedule, now }: Turn<L>, { nodes }: Plan): boolean {
  const cores = nodes.reduce((sum, { charge }) => sum + (charge.cores ?? 0), 0);
  if (cores === 0) return true;
  const booked = schedule.calendar.during({ start: now, end: now + 1 });
  let [total, free] = [0, 0];
  for (const { pool } of world.substrate.offersOfKind.vm) {
    total += pool.capacity.cores ?? 0;
    free += Math.max(0, (pool.capacity.cores ?? 0) - booked.amount('cores', pool.id));
  }
  const machine = cores / nodes.length;
  const spare = Math.floor((total * world.policy.headroom) / machine) * machine;
  return spare === 0 || cores + spare <= free || cores + spare > total;
}
