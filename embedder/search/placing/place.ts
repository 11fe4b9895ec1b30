import type { IndexedPool } from '../../substrate.ts';
import { Conflict, type Decision } from '../backjump.ts';
import { isFree, type Placement, staysApart, type Unit } from '../problem.ts';
import { probeLink, routeReadyLinks } from '../routing/link.ts';
import type { SearchState } from '../state.ts';
import { type Advice, choicesFor, poolsOpenTo, type Remainder } from './choices.ts';
import { headroom, liftPlacement, putPlacement, roomIn, shortfallOf } from './room.ts';

/** Places a unit: whole in the cheapest pool if it can, else in as few pools as it takes. */
export function placeUnit(state: SearchState, unit: Unit, advice: Advice): Decision {
  const count = unit.pending.length;
  return placeRemainder(state, unit, advice, { count, maySpan: maySpan(state, unit) });
}

function maySpan(state: SearchState, unit: Unit): boolean {
  const { group } = unit.node;
  if (!group || group.splittable !== undefined) return group?.splittable ?? true;
  const rooms = new Map<number, number>();
  for (const pool of unit.pools) {
    const isWithKept =
      unit.placements.length === 0 || unit.placements.some((placement) => placement.pool.site === pool.site);
    const room = isWithKept ? roomIn(state.available, unit, pool) : 0;
    rooms.set(pool.site, staysApart(unit) ? room : room + (rooms.get(pool.site) ?? 0));
    if (rooms.get(pool.site)! >= unit.pending.length) return false;
  }
  return true;
}

function* placeRemainder(state: SearchState, unit: Unit, advice: Advice, remainder: Remainder): Decision {
  const conflict = new Conflict();
  let hopeless: IndexedPool | undefined;
  for (const { pool, count, rest } of choicesFor(state, unit, advice, remainder)) {
    if (pool === hopeless) continue;
    const placement = { unit, pool, count, room: {} };
    let failure: Conflict | undefined;
    putPlacement(state.available, placement);
    state.placedPlacements++;
    try {
      failure = probeLinks(state, placement);
      if (failure) hopeless = pool;
      failure ??= yield rest ? [() => placeRemainder(state, unit, advice, rest)] : routeReadyLinks(state, unit.links);
    } finally {
      state.placedPlacements--;
      liftPlacement(state.available, placement);
    }
    const wasInTheWay = failure.acquit(placement.room);
    if (!failure.acquit(placement) && !wasInTheWay) return failure;
    // Putting fewer here only leaves more for elsewhere, unless that frees room or turns a path into a star.
    if (!wasInTheWay && rest && rest.count > 1) hopeless = pool;
    conflict.absorb(failure, state.budget);
  }
  state.noteDeadEnd(() => {
    const shortfall = shortfallOf(state.available, unit, remainder.count, poolsOpenTo(unit, remainder));
    return { kind: 'unit', unit, shortfall };
  });
  return conflict.blameAll(placementsInTheWay(state, unit, remainder));
}

function probeLinks(state: SearchState, placement: Placement): Conflict | undefined {
  if (!isFree(placement.unit)) return undefined;
  for (const link of placement.unit.links) {
    const failure = link.waiting > 0 && probeLink(state, link, placement);
    if (failure) return failure;
  }
  return undefined;
}

/** The placements that kept the remainder out of some pool. */
function placementsInTheWay({ problem, available, budget }: SearchState, unit: Unit, remainder: Remainder): object[] {
  budget.spend(problem.units.length + unit.pools.length);
  const short = new Set(
    poolsOpenTo(unit, remainder).filter((pool) => headroom(available, unit, pool) < remainder.count),
  );
  return [
    ...unit.placements,
    ...unit.rules.flatMap(({ kind, placements }) => (kind === 'together' ? placements.slice(0, 1) : placements)),
    ...problem.units.flatMap(({ placements }) =>
      placements.filter(({ pool }) => short.has(pool)).map((placement) => placement.room ?? placement),
    ),
  ];
}
