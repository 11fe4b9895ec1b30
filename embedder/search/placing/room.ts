import { POOL_MEASURES, type PoolMeasure } from '../../../model/domain.ts';
import type { IndexedPool } from '../../substrate.ts';
import type { Availability } from '../availability.ts';
import type { Placement, Unit } from '../problem.ts';

const MEASURES = POOL_MEASURES.length;
/** Sizes may be fractions, such as half a core, whose sums are not exact. */
const ROUNDING = 1e-9;

/** What one member takes from a pool in the `measure`th of `POOL_MEASURES`. */
export function chargeOf(unit: Unit, pool: IndexedPool, measure: number): number {
  if (pool.capacity[measure] === Number.POSITIVE_INFINITY) return 0;
  return unit.size[measure] ?? pool.advertised.unit?.[POOL_MEASURES[measure]!] ?? 0;
}

/** How many members the pool could take, unrounded. */
export function headroom(available: Availability, unit: Unit, pool: IndexedPool): number {
  let room = Number.POSITIVE_INFINITY;
  for (let measure = 0; measure < MEASURES; measure++) {
    const charge = chargeOf(unit, pool, measure);
    if (charge > 0) room = Math.min(room, available.free(pool, measure) / charge);
  }
  return room + ROUNDING;
}

/** How many members the pool can take, given the unit's together and apart rules. */
export function roomIn(available: Availability, unit: Unit, pool: IndexedPool): number {
  return Math.min(Math.floor(headroom(available, unit, pool)), roomByRules(unit, pool));
}

function roomByRules(unit: Unit, pool: IndexedPool): number {
  let room = Number.POSITIVE_INFINITY;
  for (const { kind, placements } of unit.rules) {
    if (kind === 'apart')
      room = placements.some((placement) => placement.pool.site === pool.site) ? 0 : Math.min(room, 1);
    else if (placements.length > 0 && placements[0]!.pool.site !== pool.site) room = 0;
  }
  return room;
}

/** What the roomiest pool lacks. */
export interface Shortfall {
  readonly pool: IndexedPool;
  readonly measure: PoolMeasure;
  readonly needed: number;
  readonly free: number;
}

/** Undefined if a pool has the room, so that only a together or apart rule can be in the way. */
export function shortfallOf(
  available: Availability,
  unit: Unit,
  count: number,
  pools: readonly IndexedPool[],
): Shortfall | undefined {
  const allowed = pools.filter((pool) => roomByRules(unit, pool) >= count);
  const [pool] = allowed.sort((a, b) => headroom(available, unit, b) - headroom(available, unit, a));
  if (!pool) return undefined;
  return POOL_MEASURES.map((measure, index) => ({
    pool,
    measure,
    needed: count * chargeOf(unit, pool, index),
    free: available.free(pool, index),
  })).find(({ needed, free }) => needed > free);
}

export function putPlacement(available: Availability, placement: Placement): void {
  const { unit, pool, count } = placement;
  unit.placements.push(placement);
  for (const rule of unit.rules) rule.placements.push(placement);
  for (const link of unit.links) {
    if (!placement.isKept) link.waiting -= count;
    if (!link.anchors.some((anchor) => anchor.pool === pool)) link.anchors.push(placement);
  }
  if (!placement.isKept) chargeFor(available, placement, count);
}

/** Undoes the latest `putPart`. */
export function liftPlacement(available: Availability, placement: Placement): void {
  const { unit, count } = placement;
  unit.placements.pop();
  for (const rule of unit.rules) rule.placements.pop();
  for (const link of unit.links) {
    link.waiting += count;
    if (link.anchors.at(-1) === placement) link.anchors.pop();
  }
  chargeFor(available, placement, -count);
}

function chargeFor(available: Availability, { unit, pool }: Placement, count: number): void {
  for (let measure = 0; measure < MEASURES; measure++) {
    const charge = chargeOf(unit, pool, measure);
    if (charge > 0) available.charge(pool, measure, count * charge);
  }
}
