import type { IndexedPool } from '../../substrate.ts';
import type { Budget } from '../budget.ts';
import { countPending, type PendingLink, type Placement, type Problem, type Rule, type Unit } from '../problem.ts';
import { Room, type Shortfall } from './room.ts';

/** A group is let span sites if it takes longer than this to tell that one site could be made to hold it. */
const STEPS_TO_GATHER = 50_000;

// Drafts ask these two questions so often that a callback for `some` would be most of their garbage.

export function isAnyAt(placements: readonly Placement[], site: number): boolean {
  for (let at = 0; at < placements.length; at++) if (placements[at]!.pool.site === site) return true;
  return false;
}

function isAnyIn(placements: readonly Placement[], pool: IndexedPool): boolean {
  for (let at = 0; at < placements.length; at++) if (placements[at]!.pool === pool) return true;
  return false;
}

/**
 * Where members are so far, seen from each unit, rule and link. Placements are lifted in the reverse of the order in
 * which they were put, so every list here is a stack.
 */
export class Placements {
  readonly room: Room;
  /** How many placements the search itself has made. */
  count = 0;
  readonly #ofUnit: Placement[][];
  readonly #ofRule: Placement[][];
  readonly #anchors: Placement[][];
  readonly #waiting: number[];

  constructor(problem: Problem, budget: Budget) {
    const { units, rules, links } = problem;
    this.room = new Room(problem, budget);
    this.#ofUnit = units.map(() => []);
    this.#ofRule = rules.map(() => []);
    this.#anchors = links.map(() => []);
    this.#waiting = links.map((link) => countPending(link.units));
    for (const unit of units) for (const kept of unit.kept) this.#list({ unit, ...kept, isKept: true });
  }

  of(unit: Unit): readonly Placement[] {
    return this.#ofUnit[unit.index]!;
  }

  under(rule: Rule): readonly Placement[] {
    return this.#ofRule[rule.index]!;
  }

  /** The link's first placement in each pool. These decide where the link ends. */
  anchorsOf(link: PendingLink): readonly Placement[] {
    return this.#anchors[link.index]!;
  }

  /** Whether all the link's members have a place. */
  isReady(link: PendingLink): boolean {
    return this.#waiting[link.index] === 0;
  }

  /** Whether the unit would still be in no more sites than now, or in just one. */
  isGatheredAt(unit: Unit, site: number): boolean {
    return this.of(unit).length === 0 || isAnyAt(this.of(unit), site);
  }

  /** False, and nothing is put, if the members do not fit on the pool's hosts. */
  put(placement: Placement): boolean {
    if (!this.room.take(placement)) return false;
    this.#list(placement);
    this.#tally(placement, 1);
    return true;
  }

  /** Undoes the latest `put`. */
  lift(placement: Placement): void {
    const { unit } = placement;
    this.#ofUnit[unit.index]!.pop();
    for (const { index } of unit.rules) this.#ofRule[index]!.pop();
    for (const { index } of unit.links) if (this.#anchors[index]!.at(-1) === placement) this.#anchors[index]!.pop();
    this.room.giveBack(placement);
    this.#tally(placement, -1);
  }

  /** How many members the pool can take, given the unit's together and apart rules. */
  roomIn(unit: Unit, pool: IndexedPool): number {
    return Math.min(this.room.slots(unit, pool), this.#roomByRules(unit, pool));
  }

  /** The same, but never more than surely fit. It first rearranges the hosts, if that soon makes room for them all. */
  sureRoomIn(unit: Unit, pool: IndexedPool): number {
    this.room.makeRoom(unit, pool, unit.pending.length, STEPS_TO_GATHER);
    return Math.min(this.room.readySlots(unit, pool), this.#roomByRules(unit, pool));
  }

  /** What the roomiest pool lacks. Undefined if a pool has the room, so that only a rule can be in the way. */
  shortfallOf(unit: Unit, count: number, pools: readonly IndexedPool[]): Shortfall | undefined {
    const allowed = pools.filter((pool) => this.#roomByRules(unit, pool) >= count);
    const [pool] = allowed.sort((a, b) => this.room.headroom(unit, b) - this.room.headroom(unit, a));
    return pool && this.room.shortfall(unit, pool, count);
  }

  #roomByRules(unit: Unit, candidate: IndexedPool): number {
    let room = Number.POSITIVE_INFINITY;
    for (const rule of unit.rules) {
      const placements = this.under(rule);
      if (rule.kind === 'apart') room = isAnyAt(placements, candidate.site) ? 0 : Math.min(room, 1);
      else if (
        placements[0] &&
        (rule.isOnePool ? placements[0].pool !== candidate : placements[0].pool.site !== candidate.site)
      )
        room = 0;
    }
    return room;
  }

  #list(placement: Placement): void {
    const { unit, pool } = placement;
    this.#ofUnit[unit.index]!.push(placement);
    for (const { index } of unit.rules) this.#ofRule[index]!.push(placement);
    for (const { index } of unit.links) {
      const anchors = this.#anchors[index]!;
      if (!isAnyIn(anchors, pool)) anchors.push(placement);
    }
  }

  #tally(placement: Placement, sign: 1 | -1): void {
    this.count += sign;
    for (const { index } of placement.unit.links) this.#waiting[index]! -= sign * placement.count;
  }
}
