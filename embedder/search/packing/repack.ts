import { groupBy } from '../../../model/collections.ts';
import type { Budget } from '../budget.ts';
import { type Arrangement, type Batch, bestHostsFor, occupy, slotsIn, slotsOn } from './demand.ts';
import { Relief } from './relief.ts';

/** A search deeper than this would overflow the stack, so it counts as too long. */
const DEEPEST = 2000;
/** Enough for the exact search to settle a few hosts, or to see that the room does not add up. */
const QUICK_STEPS = 20_000;

/**
 * Packs the batches anew. It gives `impossible` only as a proof, and nothing if it needs more than `steps`.
 * The hosts' own dimensions are left as they are.
 */
export function repack(
  batches: readonly Batch[],
  steps: number,
  budget: Budget,
): Arrangement | 'impossible' | undefined {
  const exactly = (most: number) => budget.attempt(most, () => new Repacking(emptied(batches, budget), budget).run());
  const quick = exactly(Math.min(steps, QUICK_STEPS));
  if (quick || steps <= QUICK_STEPS) return quick;
  const mayFit = batches.every(({ demand, count }) => slotsIn(demand, 'initial') >= count);
  if (!mayFit) return 'impossible';
  return budget.attempt(steps / 2, () => new Relief(emptied(batches, budget), budget).run()) ?? exactly(steps / 2);
}

/** The same batches, on copies of the hosts that have none of them. */
function emptied(batches: readonly Batch[], budget: Budget): Batch[] {
  const copies = new Map<Float64Array, Float64Array>();
  return batches.map(({ demand, count, lodged }) => {
    budget.spend(demand.hosts.length);
    const needs = demand.needs.map(({ initial, amount }) => {
      if (!copies.has(initial)) copies.set(initial, initial.slice());
      return { initial, free: copies.get(initial)!, amount };
    });
    return { demand: { ...demand, needs }, count, lodged };
  });
}

/**
 * A depth-first search that takes the hardest batch first and fills the best hosts first, so its first try is best-fit
 * decreasing. Three things keep it short. Tenants of a batch are alike, so it chooses only how many go on each host.
 * Hosts that are equal in everything that still matters are filled in descending order of those numbers. And a state
 * is dropped once the room that is of any use no longer adds up, or if an equal state has failed before.
 */
class Repacking {
  readonly #batches: readonly (Batch & { readonly position: number })[];
  readonly #chosen: { position: number; host: number; count: number }[] = [];
  readonly #failed = new Set<string>();

  constructor(
    batches: readonly Batch[],
    private readonly budget: Budget,
  ) {
    this.#batches = batches
      .map(({ demand, count }, position) => ({ demand, count, position, slots: slotsIn(demand, 'initial') }))
      .sort((a, b) => a.slots - b.slots || 0);
  }

  run(): Arrangement | 'impossible' {
    if (!this.#packFrom(0)) return 'impossible';
    const arrangement = this.#batches.map((): number[] => []);
    for (const { position, host, count } of this.#chosen) {
      for (let tenant = 0; tenant < count; tenant++) arrangement[position]!.push(host);
    }
    return arrangement;
  }

  #packFrom(first: number): boolean {
    const batch = this.#batches[first];
    if (!batch) return true;
    const states = this.#usefulHosts(first);
    const key = `${first} ${[...(states?.values() ?? [])].sort().join()}`;
    if (!states || this.#failed.has(key)) return false;

    // The best hosts come first, and equal hosts are neighbours.
    const hosts = groupBy(bestHostsFor(batch.demand), (host) => states.get(host)!).flat();
    const slots = hosts.map((host) => Math.min(batch.count, slotsOn(batch.demand, host)));
    const roomFrom = [...slots, 0];
    for (let at = hosts.length - 2; at >= 0; at--) roomFrom[at]! += roomFrom[at + 1]!;

    /** Places `left` tenants on the hosts from `from` on. The host before them took `previous`. */
    const fill = (left: number, from: number, previous: number): boolean => {
      if (left === 0) return this.#packFrom(first + 1);
      if (this.#chosen.length > DEEPEST) this.budget.giveUp();
      for (let at = from; roomFrom[at]! >= left; at++) {
        this.budget.spend(4);
        const host = hosts[at]!;
        const isTwin = at > 0 && states.get(host) === states.get(hosts[at - 1]!);
        const most = Math.min(left, slots[at]!, isTwin ? (at === from ? previous : 0) : left);
        for (let count = most; count > 0 && left - count <= roomFrom[at + 1]!; count--) {
          occupy(batch.demand, host, count);
          this.#chosen.push({ position: batch.position, host, count });
          if (fill(left - count, at + 1, count)) return true;
          this.#chosen.pop();
          occupy(batch.demand, host, -count);
        }
      }
      return false;
    };
    if (fill(batch.count, 0, 0)) return true;
    this.#failed.add(key);
    return false;
  }

  /**
   * The hosts that can take any tenant of the batches from `first` on, each with a text that is the same for equal
   * hosts. Undefined if they plainly cannot take all.
   */
  #usefulHosts(first: number): Map<number, string> | undefined {
    const takers = new Map<number, string>();
    const totals = new Map<Float64Array, { needed: number; hosts: Set<number> }>();
    for (const { demand, count, position } of this.#batches.slice(first)) {
      this.budget.spend(4 * demand.hosts.length + 10);
      if (slotsIn(demand) < count) return undefined;
      const hosts = demand.hosts.filter((host) => slotsOn(demand, host) > 0);
      for (const host of hosts) takers.set(host, `${takers.get(host) ?? ''}${position} `);
      for (const { free, amount } of demand.needs) {
        const total = totals.get(free) ?? { needed: 0, hosts: new Set() };
        totals.set(free, total);
        total.needed += count * amount;
        for (const host of hosts) total.hosts.add(host);
      }
    }
    for (const [free, { needed, hosts }] of totals) {
      this.budget.spend(8 * hosts.size);
      let usable = 0;
      for (const host of hosts) {
        usable += free[host]!;
        takers.set(host, `${takers.get(host)}:${free[host]}`);
      }
      if (usable < needed) return undefined;
    }
    return takers;
  }
}
