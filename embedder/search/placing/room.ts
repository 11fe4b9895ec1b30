import { fromBaseUnits, toBaseUnits } from '../../../model/amounts.ts';
import { measuresOf, type Pool, type PoolMeasure } from '../../../model/domain.ts';
import { statesHardware } from '../../../model/hardware.ts';
import type { IndexedPool } from '../../substrate.ts';
import type { Budget } from '../budget.ts';
import { type Hosting, Packing } from '../packing/packing.ts';
import { hostingPrice, packingPrice } from '../prices.ts';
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

/** What is free in each pool, as a sum and on its hosts. A pool's load is read only when it is first asked about. */
export class Room {
  /** The steps that one rearrangement of a pool's hosts may take. While it is 0, members stay on their first host. */
  effort = 0;
  /** Set when members were turned away that might have fitted, had the effort been greater. */
  isInDoubt = false;
  readonly #limits: (readonly Limit[] | undefined)[];
  readonly #packings = new Map<IndexedPool, Packing>();

  constructor(
    private readonly problem: Problem,
    private readonly budget: Budget,
  ) {
    this.#limits = new Array(problem.substrate.pools.length);
  }

  limitsOf(pool: IndexedPool): readonly Limit[] {
    return this.#limits[pool.index] ?? this.#read(pool);
  }

  /** How many members the pool could take if it were only a sum, unrounded. */
  headroom(unit: Unit, pool: IndexedPool): number {
    let room = Number.POSITIVE_INFINITY;
    const limits = this.limitsOf(pool);
    for (let at = 0; at < limits.length; at++) {
      const charge = chargeOf(unit, limits[at]!);
      if (charge > 0) room = Math.min(room, limits[at]!.free / charge);
    }
    return room;
  }

  /** How many members the pool can take. With any `effort`, this is only a bound, and `take` has the last word. */
  slots(unit: Unit, pool: IndexedPool): number {
    const packing = this.#packingFor(unit, pool);
    if (!packing || this.effort === 0) return this.readySlots(unit, pool);
    return Math.min(Math.floor(this.headroom(unit, pool)), packing.mostSlots(unit.tenant!));
  }

  /** How many members the pool can take while everyone else stays put. */
  readySlots(unit: Unit, pool: IndexedPool): number {
    const inSum = Math.floor(this.headroom(unit, pool));
    const packing = this.#packingFor(unit, pool);
    if (!packing) return inSum;
    if (this.effort === 0) this.isInDoubt = true;
    return Math.min(inSum, packing.slots(unit.tenant!));
  }

  /** The same, by the hosts alone. */
  hostSlots(unit: Unit, pool: IndexedPool): number {
    return this.#packingFor(unit, pool)?.slots(unit.tenant!) ?? Number.POSITIVE_INFINITY;
  }

  /** Rearranges the pool's hosts, if that makes room for the members. Undefined if `steps` were too few to tell. */
  makeRoom(unit: Unit, pool: IndexedPool, count: number, steps: number): boolean | undefined {
    const packing = this.#packingFor(unit, pool);
    return packing ? packing.makeRoom(unit.tenant!, count, steps) : true;
  }

  price(unit: Unit, pool: IndexedPool, count: number): number {
    const price = hostingPrice(count, this.headroom(unit, pool));
    return pool.advertised.hosts
      ? packingPrice(count, this.#packingFor(unit, pool)!.waste(unit.tenant!), price)
      : price;
  }

  /** What each member gets inside its pool, for the placements in pools that are more than a sum. */
  hostings(): Map<Placement, readonly Hosting[]> {
    return new Map([...this.#packings.values()].flatMap((packing) => [...packing.hostings()]));
  }

  shortfall(unit: Unit, pool: IndexedPool, count: number): Shortfall | undefined {
    const limit = this.limitsOf(pool).find((limit) => count * chargeOf(unit, limit) > limit.free);
    if (!limit) return undefined;
    const { measure } = limit;
    const needed = fromBaseUnits(measure, count * chargeOf(unit, limit));
    return { pool, measure, needed, free: fromBaseUnits(measure, limit.free) };
  }

  /** Takes the room for a placement of at most `slots` members. False if they do not fit on the hosts after all. */
  take(placement: Placement): boolean {
    const { unit, pool, count } = placement;
    const fits = this.makeRoom(unit, pool, count, this.effort);
    if (fits === undefined) this.isInDoubt = true;
    if (!fits) return false;
    this.#packingFor(unit, pool)?.add(placement);
    this.#charge(placement, 1);
    return true;
  }

  /** Undoes the latest `take`. */
  giveBack(placement: Placement): void {
    this.#packingFor(placement.unit, placement.pool)?.remove();
    this.#charge(placement, -1);
  }

  #charge({ unit, pool, count }: Placement, sign: 1 | -1): void {
    for (const limit of this.limitsOf(pool)) limit.free -= sign * count * chargeOf(unit, limit);
  }

  #packingFor({ tenant }: Unit, pool: IndexedPool): Packing | undefined {
    if (!tenant || !statesHardware(pool.advertised)) return undefined;
    const packing = this.#packings.get(pool) ?? new Packing(pool, this.problem, this.budget);
    this.#packings.set(pool, packing);
    return packing;
  }

  #read({ index, advertised }: IndexedPool): readonly Limit[] {
    const { booked } = this.problem;
    this.#limits[index] = idleLimitsOf(advertised).map(({ measure, byDefault, free }) => ({
      measure,
      byDefault,
      free: Math.max(0, free - toBaseUnits(measure, booked.amount(measure, advertised.id))),
    }));
    return this.#limits[index];
  }
}

const idleLimits = new WeakMap<Pool, readonly Limit[]>();

/** Kept for each pool, since every search reads them. */
function idleLimitsOf(pool: Pool): readonly Limit[] {
  const known = idleLimits.get(pool);
  if (known) return known;
  const limits = measuresOf(pool.capacity).map((measure) => ({
    measure,
    byDefault: toBaseUnits(measure, pool.unit?.[measure] ?? 0),
    free: toBaseUnits(measure, pool.capacity[measure]!),
  }));
  idleLimits.set(pool, limits);
  return limits;
}
