import type { IndexedPool } from '../../substrate.ts';
import { Conflict, type Decision } from '../backjump.ts';
import { isFree, type Placement, staysApart, type Unit } from '../problem.ts';
import { probeLink, routeReadyLinks } from '../routing/link.ts';
import type { SearchState } from '../state.ts';
import { choicesFor, poolsOpenTo, type Remainder, type Steering } from './choices.ts';

/**
 * Places a unit: whole in the cheapest pool if it can, else in as few pools as it takes. If no choice works, it blames
 * the earlier placements that took its room or bind it by a rule, and whatever its own choices ran into later.
 */
export function placeUnit(state: SearchState, unit: Unit, steering: Steering): Decision {
  const count = unit.pending.length;
  return placeRemainder(state, unit, steering, { count, maySpan: maySpan(state, unit) });
}

/** A group that does not say whether it may be split spans sites only if no one site holds it. */
function maySpan({ placed }: SearchState, unit: Unit): boolean {
  const { group } = unit.node;
  if (!group || group.splittable !== undefined) return group?.splittable ?? true;
  const rooms = new Map<number, number>();
  for (const pool of unit.pools) {
    const room = placed.isGatheredAt(unit, pool.site) ? placed.sureRoomIn(unit, pool) : 0;
    rooms.set(pool.site, staysApart(unit) ? room : room + (rooms.get(pool.site) ?? 0));
    if (rooms.get(pool.site)! >= unit.pending.length) return false;
  }
  return true;
}

function* placeRemainder(state: SearchState, unit: Unit, steering: Steering, remainder: Remainder): Decision {
  const conflict = new Conflict();
  let hopeless: IndexedPool | undefined;
  for (const { pool, count, rest } of choicesFor(state, unit, steering, remainder)) {
    if (pool === hopeless) continue;
    const placement = { unit, pool, count, room: {} };
    let failure: Conflict | undefined;
    if (!state.placed.put(placement)) {
      conflict.blameAll(roomTakenIn(state, new Set([pool])));
      continue;
    }
    try {
      failure = probeLinks(state, placement);
      if (failure) hopeless = pool;
      failure ??= yield rest
        ? [() => placeRemainder(state, unit, steering, rest)]
        : routeReadyLinks(state, steering.routesLast ? [] : unit.links);
    } finally {
      state.placed.lift(placement);
    }
    const wasInTheWay = failure.acquit(placement.room);
    if (!failure.acquit(placement) && !wasInTheWay) return failure;
    // Putting fewer here only leaves more for elsewhere, unless that frees room or turns a path into a tree.
    if (!wasInTheWay && rest && rest.count > 1) hopeless = pool;
    conflict.absorb(failure, state.budget);
  }
  state.noteDeadEnd(() => {
    const shortfall = state.placed.shortfallOf(unit, remainder.count, poolsOpenTo(state, unit, remainder));
    return { kind: 'unit', unit, shortfall };
  });
  return conflict.blameAll(placementsInTheWay(state, unit, remainder));
}

function probeLinks(state: SearchState, placement: Placement): Conflict | undefined {
  if (!isFree(placement.unit)) return undefined;
  for (const link of placement.unit.links) {
    const failure = !state.placed.isReady(link) && probeLink(state, link, placement);
    if (failure) return failure;
  }
  return undefined;
}

/** The placements that kept the remainder out of some pool. */
function placementsInTheWay(state: SearchState, unit: Unit, remainder: Remainder): object[] {
  const { problem, placed, budget } = state;
  budget.spend(problem.units.length + unit.pools.length);
  const open = poolsOpenTo(state, unit, remainder);
  const short = new Set(open.filter((pool) => placed.room.slots(unit, pool) < remainder.count));
  return [
    ...placed.of(unit),
    ...unit.rules.flatMap((rule) => placed.under(rule).slice(0, rule.kind === 'together' ? 1 : undefined)),
    ...roomTakenIn(state, short),
  ];
}

function roomTakenIn({ problem, placed }: SearchState, pools: ReadonlySet<IndexedPool>): object[] {
  const rivals = problem.units.flatMap((unit) => placed.of(unit).filter(({ pool }) => pools.has(pool)));
  return rivals.map((placement) => placement.room ?? placement);
}
