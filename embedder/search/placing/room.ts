import { fromBaseUnits, toBaseUnits } from '../../../model/amounts.ts';
import { measuresOf, type PoolMeasure } from '../../../model/domain.ts';
import type { IndexedPool } from '../../substrate.ts';
import type { Placement, Problem, Unit } from '../problem.ts';

/** One measure in which a pool is limited. Amounts are in base units. */
export interface Limit {
  readonly measure: PoolMeasure;
  /** What a node that states no size takes. */
  readonly byDefault: number;
  free: number;
}

/** What a pool lacks, in the manual's units. */
export interface Shortfall {
  readonly pool: IndexedPool;
  readonly measure: PoolMeasure;
  readonly needed: number;
  readonly free: number;
}

/** What one member of the unit takes. */
export const chargeOf = ({ size }: Unit, { measure, byDefault }: Limit): number => size[measure] ?? byDefault;

/** What is free in each pool. A pool's booked load is read only when it is first asked about. */
export class Room {
  readonly #limits: (readonly Limit[] | undefined)[];

  constructor(private readonly problem: Problem) {
    this.#limits = new Array(problem.substrate.pools.length);
  }

  limitsOf(pool: IndexedPool): readonly Limit[] {
    return this.#limits[pool.index] ?? this.#read(pool);
  }

  /** How many members the pool could take, unrounded. */
  headroom(unit: Unit, pool: IndexedPool): number {
    let room = Number.POSITIVE_INFINITY;
    for (const limit of this.limitsOf(pool)) {
      const charge = chargeOf(unit, limit);
      if (charge > 0) room = Math.min(room, limit.free / charge);
    }
    return room;
  }

  shortfall(unit: Unit, pool: IndexedPool, count: number): Shortfall | undefined {
    const limit = this.limitsOf(pool).find((limit) => count * chargeOf(unit, limit) > limit.free);
    if (!limit) return undefined;
    const { measure } = limit;
    const needed = fromBaseUnits(measure, count * chargeOf(unit, limit));
    return { pool, measure, needed, free: fromBaseUnits(measure, limit.free) };
  }

  /** Takes the room for a placement, or with a sign of -1 gives it back. */
  take({ unit, pool, count }: Placement, sign: 1 | -1): void {
    for (const limit of this.limitsOf(pool)) limit.free -= sign * count * chargeOf(unit, limit);
  }

  #read({ index, advertised: { id, capacity, unit } }: IndexedPool): readonly Limit[] {
    this.#limits[index] = measuresOf(capacity).map((measure) => ({
      measure,
      byDefault: toBaseUnits(measure, unit?.[measure] ?? 0),
      free: Math.max(
        0,
        toBaseUnits(measure, capacity[measure]!) - toBaseUnits(measure, this.problem.booked.amount(measure, id)),
      ),
    }));
    return this.#limits[index];
  }
}
