import type { IndexedPool } from '../../substrate.ts';
import type { Unit } from '../problem.ts';
import type { SearchState } from '../state.ts';

/** What steers one attempt. None of it changes what can be found, only how soon. */
export interface Steering {
  /** A good pool for each unit. It holds only while every earlier hint was followed. */
  readonly hints: Map<Unit, IndexedPool>;
  /** What is added to the cost of each site that gave trouble. */
  readonly penalties: ReadonlyMap<number, number>;
  /** Whether links wait until every unit has a place. */
  readonly routesLast: boolean;
}

/** A pool in the one order in which a split takes them, so that no split is tried twice. */
interface Queued {
  readonly pool: IndexedPool;
  readonly next: Queued | undefined;
  /** How many members it and those after it have room for: in all, and in any one of them. */
  readonly room: number;
  readonly mostInOne: number;
}

/** The members that are still to be placed. Once a split has begun, only the pools in its `queue` are left to them. */
export interface Remainder {
  readonly count: number;
  readonly maySpan: boolean;
  readonly queue?: Queued;
}

export interface Choice {
  readonly pool: IndexedPool;
  readonly count: number;
  readonly rest?: Remainder;
}

/** How many sites around its neighbours are priced for a unit's first choice. It only bounds the work. */
const NEARBY = 64;

export function poolsOpenTo(
  { placed }: SearchState,
  unit: Unit,
  { queue, maySpan }: Remainder,
): readonly IndexedPool[] {
  const queued: IndexedPool[] = [];
  for (let entry = queue; entry; entry = entry.next) queued.push(entry.pool);
  const left = queue ? queued : unit.pools;
  return maySpan || placed.of(unit).length === 0 ? left : left.filter(({ site }) => placed.isGatheredAt(unit, site));
}

/**
 * Every way to place the next members, each exactly once. First comes the whole remainder in each pool that holds it,
 * the cheapest first. Then comes each way to begin a split, with as many members as possible in the roomiest pool.
 */
export function* choicesFor(
  state: SearchState,
  unit: Unit,
  steering: Steering,
  remainder: Remainder,
): Generator<Choice> {
  const { count, queue } = remainder;
  if (queue && queue.mostInOne < count) return yield* splits(state, unit, remainder, queue);
  const pools = poolsOpenTo(state, unit, remainder);
  const costOf = (pool: IndexedPool, linkCost: number): number =>
    linkCost + state.placed.room.price(unit, pool, count) + (steering.penalties.get(pool.site) ?? 0);
  const roomOf = (pool: IndexedPool): number => state.placed.roomIn(unit, pool);

  // The likely answer comes first, since ranking every pool is slow in a large federation.
  const hint = steering.hints.get(unit);
  const nearest = (): IndexedPool | undefined =>
    state.survey
      .take(unit, NEARBY)
      .cheapest(pools, (pool, linkCost, least) => (roomOf(pool) >= count ? costOf(pool, linkCost) : least));
  const first =
    (hint && pools.includes(hint) && roomOf(hint) >= count ? hint : undefined) ??
    state.survey.poolAtHome(unit, pools, count) ??
    (pools.length > 1 ? nearest() : undefined);
  if (first) yield { pool: first, count };
  if (hint) steering.hints.clear();

  state.budget.spend(10 * pools.length);
  const survey = state.survey.take(unit, pools.length > 1 ? undefined : 0);
  const ranked = pools
    .map((pool) => ({ pool, room: roomOf(pool), cost: costOf(pool, survey.costAt(pool.site)) }))
    .filter(({ room }) => room > 0)
    .sort((a, b) => a.cost - b.cost);
  for (const { pool, room } of ranked) if (room >= count && pool !== first) yield { pool, count };
  if (count === 1) return;

  const weight = ({ pool, room }: (typeof ranked)[number]): number =>
    Math.min(room, count) / (1 + (steering.penalties.get(pool.site) ?? 0));
  const roomiestFirst = ranked
    .sort((a, b) => weight(b) - weight(a))
    .reduceRight<Queued | undefined>(
      (next, { pool, room }) => ({
        pool,
        next,
        room: room + (next?.room ?? 0),
        mostInOne: Math.max(room, next?.mostInOne ?? 0),
      }),
      undefined,
    );
  yield* splits(state, unit, remainder, roomiestFirst);
}

function* splits(
  state: SearchState,
  unit: Unit,
  { count, maySpan }: Remainder,
  queue: Queued | undefined,
): Generator<Choice> {
  for (let entry = queue; entry?.next && entry.room >= count; entry = entry.next) {
    const { pool, next } = entry;
    state.budget.spend(10);
    const isOpen = maySpan || state.placed.isGatheredAt(unit, pool.site);
    const most = isOpen ? Math.min(state.placed.roomIn(unit, pool), count - 1) : 0;
    const roomAfter = maySpan ? next.room : roomBeside(state, unit, pool);
    for (let taken = most; taken >= Math.max(1, count - roomAfter); taken--) {
      yield { pool, count: taken, rest: { count: count - taken, maySpan, queue: next } };
    }
  }
}

/** The room in the site's other pools. */
function roomBeside({ placed, substrate }: SearchState, unit: Unit, pool: IndexedPool): number {
  const others = substrate
    .poolsAt(pool.site)
    .filter((other) => other !== pool && other.advertised.kind === pool.advertised.kind);
  return others.reduce((room, other) => room + placed.roomIn(unit, other), 0);
}
