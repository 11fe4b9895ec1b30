/** One thing that hosts have a limited amount of, in base units, by the position of each host. */
export interface Dimension {
  /** What was free before this request. */
  readonly initial: Float64Array;
  readonly free: Float64Array;
}

/** A tenant's needs as numbers. Hosts are positions in the list that the demand was worked out for. */
export interface Demand {
  /** The hosts that may take it, room aside. */
  readonly hosts: readonly number[];
  readonly needs: readonly (Dimension & { readonly amount: number })[];
  /** For each host, how much it has that the tenant does not ask for and that others may. */
  readonly surplus: Float64Array;
}

/** Some tenants that are alike. */
export interface Batch {
  readonly demand: Demand;
  readonly count: number;
  /** The hosts that some of them have now. */
  readonly lodged?: readonly number[];
}

/** For each batch, the host of each of its tenants. */
export type Arrangement = number[][];

/** How many more such tenants the host can take, or could before this request. */
export function slotsOn({ needs }: Demand, host: number, when: keyof Dimension = 'free'): number {
  let slots = Number.POSITIVE_INFINITY;
  for (const need of needs) slots = Math.min(slots, (when === 'free' ? need.free : need.initial)[host]! / need.amount);
  return Math.floor(slots);
}

export function slotsIn(demand: Demand, when?: keyof Dimension): number {
  let slots = 0;
  for (const host of demand.hosts) slots += slotsOn(demand, host, when);
  return slots;
}

/** Puts tenants on a host, or with a negative count takes them off. */
export function occupy({ needs }: Demand, host: number, count: number): void {
  for (const { free, amount } of needs) free[host]! -= count * amount;
}

/**
 * How poor a use of the host the tenant is. A surplus counts most. Beside that comes a figure from 0, for an exact fit,
 * towards 1, for a host far larger than it needs. Taking the least keeps large hosts and rare hardware for later.
 */
export function wasteOn({ needs, surplus }: Demand, host: number): number {
  let [limited, multiples] = [0, 0];
  for (const { free, amount } of needs) {
    if (free[host] === Number.POSITIVE_INFINITY) continue;
    limited++;
    multiples += free[host]! / amount;
  }
  return surplus[host]! + (limited === 0 ? 1 : 1 - limited / multiples);
}

/** The hosts with room for the tenant, the least wasteful first. */
export function bestHostsFor(demand: Demand): number[] {
  return demand.hosts
    .filter((host) => slotsOn(demand, host) > 0)
    .map((host) => ({ host, waste: wasteOn(demand, host) }))
    .sort((a, b) => a.waste - b.waste)
    .map(({ host }) => host);
}
