import type { Budget } from '../budget.ts';
import { seededChance } from '../chance.ts';
import { type Arrangement, type Batch, type Demand, slotsIn, slotsOn, wasteOn } from './demand.ts';

/** How many other hosts are looked at for one move. Chosen on random sites that are filled to the brim. */
const HOSTS_PER_MOVE = 12;
const STEPS_PER_TRY = 8;

/**
 * Packs tenants by first putting them all somewhere, even on hosts that lack the room, and then relieving those hosts.
 * A tenant of an overfull host moves to another, or changes places with one there, if that leaves no more overfull in all.
 * A host that stays overfull counts for more and more, so its excess is passed on until it finds room somewhere.
 *
 * This finds tight packings far sooner than an exact search, but proves nothing: it goes on until the budget ends.
 */
export class Relief {
  /** By host, the batch of each of its tenants. */
  readonly #tenants: number[][];
  readonly #weights: Float64Array;
  readonly #mayTake: readonly ReadonlySet<number>[];
  /** By dimension: the most that one tenant needs. An excess is measured in these. */
  readonly #scales = new Map<Float64Array, number>();
  readonly #needs: { free: Float64Array; amount: number; scale: number }[][];
  readonly #suspects: number[] = [];
  readonly #chance = seededChance();

  /** It uses up the batches' dimensions. Each batch needs a host that may take it. */
  constructor(
    private readonly batches: readonly Batch[],
    private readonly budget: Budget,
  ) {
    const { length } = batches[0]!.demand.surplus;
    this.#tenants = Array.from({ length }, () => []);
    this.#weights = new Float64Array(length).fill(1);
    this.#mayTake = batches.map(({ demand }) => new Set(demand.hosts));
    for (const { free, amount } of batches.flatMap(({ demand }) => demand.needs))
      this.#scales.set(free, Math.max(amount, this.#scales.get(free) ?? 0));
    this.#needs = batches.map(({ demand }) =>
      demand.needs.map(({ free, amount }) => ({ free, amount, scale: this.#scales.get(free)! })),
    );
  }

  run(): Arrangement {
    const { batches } = this;
    for (const [batch, { lodged = [] }] of batches.entries()) for (const host of lodged) this.#lodge(batch, host);
    const slots = batches.map(({ demand }) => slotsIn(demand));
    for (const [batch, { demand, count, lodged = [] }] of [...batches.entries()].sort(
      ([a], [b]) => slots[a]! - slots[b]! || 0,
    ))
      for (let left = count - lodged.length; left > 0; left--) this.#lodge(batch, this.#hostFor(demand));
    for (let host = this.#suspects.shift(); host !== undefined; host = this.#suspects.shift()) {
      if (!this.#isOverfull(host)) continue;
      this.#relieve(host);
      this.#suspect(host);
    }
    const arrangement = batches.map((): number[] => []);
    for (const [host, tenants] of this.#tenants.entries()) for (const batch of tenants) arrangement[batch]!.push(host);
    return arrangement;
  }

  /** The least wasteful host with room, or else any. */
  #hostFor(demand: Demand): number {
    this.budget.spend(1 + (demand.hosts.length >> 2));
    let [best, least] = [this.#anyOf(demand.hosts), Number.POSITIVE_INFINITY];
    for (const host of demand.hosts) {
      const waste = slotsOn(demand, host) > 0 ? wasteOn(demand, host) : least;
      if (waste < least) [best, least] = [host, waste];
    }
    return best;
  }

  #relieve(from: number): void {
    let best: { leaving: number; to: number; coming: number | undefined } | undefined;
    let least = 0;
    const own = [...new Set(this.#tenants[from])];
    for (let tries = 0; tries < HOSTS_PER_MOVE; tries++) {
      const leaving = this.#anyOf(own);
      const to = this.#anyOf(this.batches[leaving]!.demand.hosts);
      this.budget.spend(STEPS_PER_TRY * (1 + this.#tenants[to]!.length));
      if (to === from) continue;
      const moved = this.#shift(leaving, from, to);
      if (moved <= least) [best, least] = [{ leaving, to, coming: undefined }, moved];
      for (const coming of this.#tenants[to]!) {
        if (coming === leaving || !this.#mayTake[coming]!.has(from)) continue;
        const swapped = moved + this.#shift(coming, to, from);
        this.#shift(coming, from, to);
        if (swapped <= least) [best, least] = [{ leaving, to, coming }, swapped];
      }
      this.#shift(leaving, to, from);
    }
    if (least === 0) this.#weights[from]!++;
    if (!best) return;
    this.#move(best.leaving, from, best.to);
    if (best.coming !== undefined) this.#move(best.coming, best.to, from);
  }

  #move(batch: number, from: number, to: number): void {
    this.#tenants[from]!.splice(this.#tenants[from]!.indexOf(batch), 1);
    this.#charge(batch, from, -1);
    this.#lodge(batch, to);
  }

  #lodge(batch: number, host: number): void {
    this.#tenants[host]!.push(batch);
    if (this.#charge(batch, host, 1) > 0) this.#suspect(host);
  }

  #suspect(host: number): void {
    if (!this.#suspects.includes(host)) this.#suspects.push(host);
  }

  /** Moves a tenant's needs alone, and says how much that adds to the excess of the two hosts. */
  #shift(batch: number, from: number, to: number): number {
    return this.#charge(batch, from, -1) + this.#charge(batch, to, 1);
  }

  #charge(batch: number, host: number, count: 1 | -1): number {
    let added = 0;
    for (const { free, amount, scale } of this.#needs[batch]!) {
      const before = Math.min(0, free[host]!);
      free[host]! -= count * amount;
      added += (before - Math.min(0, free[host]!)) / scale;
    }
    return added * this.#weights[host]!;
  }

  #isOverfull(host: number): boolean {
    return this.#tenants[host]!.some((batch) => this.#needs[batch]!.some(({ free }) => free[host]! < 0));
  }

  #anyOf(choices: readonly number[]): number {
    return choices[Math.floor(this.#chance() * choices.length)]!;
  }
}
