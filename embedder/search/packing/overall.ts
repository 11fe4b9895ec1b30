import { groupBy } from '../../../model/collections.ts';
import { statesHardware } from '../../../model/hardware.ts';
import type { IndexedPool } from '../../substrate.ts';
import type { Budget } from '../budget.ts';
import { countPending, type Problem, type Unit } from '../problem.ts';
import { Hosts } from './hosts.ts';
import { repack } from './repack.ts';

/**
 * Packs the units that must go on a host into all their pools at once, as if there were no links and no sites. The
 * search takes one unit at a time, so on nearly full hosts it would try the same packing in many orders. If this finds
 * no packing, there is no plan. If it finds one, that gives a likely pool for each unit that it leaves in one piece.
 * Undefined if it needs more than `steps`.
 */
export function packOverall(
  problem: Problem,
  steps: number,
  budget: Budget,
): Map<Unit, IndexedPool> | 'impossible' | undefined {
  const hosted = problem.units.filter(({ tenant }) =>
    tenant?.pools.every(({ advertised }) => statesHardware(advertised)),
  );
  const alike = groupBy(hosted, ({ tenant }) => `${tenant!.index}`).map((units) => ({
    units,
    tenant: units[0].tenant!,
  }));
  const hosts = new Hosts([...new Set(alike.flatMap(({ tenant }) => tenant.pools))], problem, budget);
  const batches = alike.map(({ units, tenant }) => ({
    demand: hosts.demandOf(tenant),
    count: tenant.together ? 1 : countPending(units),
  }));
  const arrangement = repack(batches, steps, budget);
  if (!Array.isArray(arrangement)) return arrangement;

  const likely = new Map<Unit, IndexedPool>();
  for (const [at, { units, tenant }] of alike.entries()) {
    const pools = arrangement[at]!.map((host) => hosts.pools[host]!).sort((a, b) => a.index - b.index);
    for (const unit of units) {
      const own = tenant.together ? pools : pools.splice(0, unit.pending.length);
      if (own[0] === own.at(-1)) likely.set(unit, own[0]!);
    }
  }
  return likely;
}
