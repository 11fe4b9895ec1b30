import { addTo } from '../../../model/collections.ts';
import type { Crowding } from '../answer.ts';
import { type Obstacle, obstaclesTo } from '../apart/exposure.ts';
import { Conflict, type Decision, type Holding } from '../backjump.ts';
import type { Leg } from '../problem.ts';
import type { SearchState } from '../state.ts';
import { Candidates, type Routes } from './candidates.ts';
import { RouteQuery, type Terminal } from './query.ts';
import type { Route } from './route.ts';
import { routesFor } from './routes.ts';
import type { Clash } from './tag-assignment.ts';
import { placementsOf } from './terminals.ts';

/** An estimate of the fixed work of setting up one search, in steps. It only decides how fast the budget runs out. */
const STEPS_PER_SEARCH = 400;

/**
 * Chooses a leg's route. It books the shortest route and lets the search go on. If a later choice fails because of this
 * route, the failure names what the route held, and the next route must give one of those things up.
 *
 * When no route is left, the conflict that it returns names every earlier choice that could change that. The search may
 * jump back past all the others, so blaming too few would make a refusal wrong.
 */
export function* routeLeg(state: SearchState, leg: Leg): Decision {
  const conflict = new Conflict();
  const full = new Set<number>();
  const obstacles = obstaclesTo(state, leg);
  const avoided = obstacles.map(({ holding }) => holding);
  const candidates = new Candidates(state, (bans) =>
    (leg.advised ? advisedFirst : routesOf)(state, leg, [...avoided, ...bans], full),
  );
  /** Holdings that a later failure ruled out one by one; undefined once a failure was of any other kind. */
  let ruledOut: Holding[] | undefined = [];
  let firstClash: Clash | undefined;
  for (let route = candidates.next(); route; route = candidates.next()) {
    const clash = hold(state, leg, route);
    firstClash ??= clash;
    const rivals = clash?.rivals.flatMap((rival) => state.legOf.get(rival) ?? []) ?? [];
    if (clash?.saturated) {
      obstacles.push({ holding: clash.saturated, rivals });
      candidates.ruleOut([clash.saturated]);
      continue;
    }
    let holdings: Holding[] | undefined;
    if (clash) conflict.blameAll(rivals);
    else {
      let failure: Conflict;
      try {
        failure = yield [];
      } finally {
        release(state, leg, route);
      }
      const blame = failure.acquit(leg);
      if (!blame) return failure;
      conflict.absorb(failure, state.budget);
      if (blame !== 'whole') holdings = [...blame.values()];
    }
    candidates.ruleOut(holdings);
    ruledOut = holdings?.length === 1 ? ruledOut?.concat(holdings) : undefined;
  }

  const crowded = crowdingOf(state, full);
  for (const { port, rivals } of crowded) obstacles.push({ holding: { port }, rivals });
  for (const { holding, rivals } of ruledOut ? fewestObstacles(state, leg, obstacles, ruledOut) : obstacles) {
    for (const rival of rivals) conflict.blame(rival, asHeldBy(state, rival, holding));
  }
  const domains = [leg.from.domain, leg.to.domain];
  for (const domain of domains) state.trouble.set(domain, (state.trouble.get(domain) ?? 0) + 1);
  state.failures.set(leg.link, (state.failures.get(leg.link) ?? 0) + 1);
  const routed = (): Set<Leg['link']> => new Set(state.routed.map(({ link }) => link));
  // Sharing a branch's tag is a last resort, whose failure would only hide the first cause.
  const isLastResort = leg.from.branch?.tag !== undefined || leg.to.branch?.tag !== undefined;
  if (!isLastResort)
    state.noteDeadEnd(
      () => ({ kind: 'leg', leg: asAsked(leg), crowded: crowded.map(copied), clash: firstClash, routed: routed() }),
      domains,
    );
  // Whether a domain may be shared depends on where the other link ends.
  const isExposed = leg.link.apart.some(({ disjoint }) => disjoint === 'domains');
  const others = isExposed ? [leg, ...obstacles.flatMap(({ rivals }) => rivals)].map(({ link }) => link) : [];
  return conflict.blameAll(leg.grounds).blameAll([...new Set(others)].flatMap((link) => placementsOf(state, link)));
}

/** A rival that sends more one way could make room on a wire just by crossing it the other way. */
function asHeldBy({ substrate }: SearchState, { link, route }: Leg, holding: Holding): Holding {
  if (!link.limits.sends || !('port' in holding)) return holding;
  const arc = route!.arcs.find(
    (arc) => substrate.arcExit[arc] === holding.port || substrate.arcEntry[arc] === holding.port,
  );
  return arc === undefined ? holding : { arc };
}

/** The legs of a link with two ends: its path, and its backup if it asks for one. A backup need not pass the stops. */
export function legsBetween(main: Leg): Leg[] {
  if (!main.link.requested.constraints.backup || main.from.switch === main.to.switch) return [main];
  return [main, { ...main, limits: { ...main.limits, vias: [], route: [] }, protects: main }];
}

export function queryOf(
  state: SearchState,
  leg: Leg,
  bans: readonly Holding[],
  available = state.available,
): RouteQuery {
  const limits = bans.length === 0 ? leg.limits : { ...leg.limits, bans: [...leg.limits.bans, ...bans] };
  return leg.protects
    ? new RouteQuery(available, sharing(leg.from), sharing(leg.to), limits)
    : new RouteQuery(available, leg.from, leg.to, limits);
}

export function routesOf(
  state: SearchState,
  leg: Leg,
  bans: readonly Holding[] = [],
  full = new Set<number>(),
  available = state.available,
): Routes {
  state.budget.spend(STEPS_PER_SEARCH + bans.length);
  return routesFor(queryOf(state, leg, bans, available), state.budget, full, state.drafted[leg.link.index]);
}

/** The leg's route over just these arcs, if that keeps the rules. */
export function routeAlong(
  state: SearchState,
  leg: Leg,
  arcs: readonly number[],
  bans?: readonly Holding[],
): Route | undefined {
  const mayCross = (arc: number): boolean => arcs.includes(arc) && leg.limits.mayCross?.(arc) !== false;
  return routesOf(state, { ...leg, limits: { ...leg.limits, mayCross } }, bans).next().value;
}

function* advisedFirst(
  state: SearchState,
  leg: Leg,
  bans: readonly Holding[],
  full: Set<number>,
): Generator<Route, undefined> {
  const advised = routeAlong(state, leg, leg.advised!, bans);
  if (advised) yield advised;
  const others = routesOf(state, leg, bans, full);
  for (let route = others.next().value; route; route = others.next().value) yield route;
}

/** Why routes do not fit together. If there is a `holding`, one of the legs must do without it. */
export interface Misfit {
  readonly holding: Holding | undefined;
  readonly legs: readonly Leg[];
}

/** Undefined if there are tags and bandwidth for all of these routes at once. It books nothing. */
export function misfitOf(state: SearchState, legs: readonly Leg[]): Misfit | undefined {
  const held: Leg[] = [];
  try {
    for (const leg of legs) {
      const clash = hold(state, leg, leg.route!);
      if (clash)
        return {
          holding: clash.saturated,
          legs: [leg, ...held.filter(({ route }) => route!.stretches.some((one) => clash.rivals.includes(one)))],
        };
      held.push(leg);
    }
    const port = legs.flatMap(({ route }) => route!.ports).find((used) => !state.available.hasRoom(used, 0, 0, 0));
    return port === undefined
      ? undefined
      : { holding: { port }, legs: legs.filter(({ route }) => route!.ports.includes(port)) };
  } finally {
    for (const leg of held.reverse()) release(state, leg, leg.route!);
  }
}

/** A backup ends at the same stitch port as its path, and with the same tag. */
const sharing = (end: Terminal): Terminal => (end.stitch ? { ...end, stitch: { ...end.stitch, isShared: true } } : end);

/**
 * Drops each obstacle without which there would still be no route, had the request's other links taken nothing else.
 * Blaming few legs for few things is what lets the search jump far back, and prove a bottleneck in one pass.
 */
function fewestObstacles(
  state: SearchState,
  leg: Leg,
  obstacles: readonly Obstacle[],
  ruledOut: readonly Holding[],
): readonly Obstacle[] {
  const blocks = (some: readonly Obstacle[]): boolean => {
    const bans = [...ruledOut, ...some.map(({ holding }) => holding)];
    return routesOf(state, leg, bans, new Set(), state.untouched).next().done === true;
  };
  if (obstacles.length === 0 || blocks([])) return [];
  return obstacles.reduceRight((needed, obstacle) => {
    const others = needed.filter((other) => other !== obstacle);
    return others.length > 0 && blocks(others) ? others : needed;
  }, obstacles);
}

function hold(state: SearchState, leg: Leg, route: Route): Clash | undefined {
  for (const stretch of route.stretches) {
    const clash = state.tags.add(stretch);
    if (!clash) continue;
    const scopes = clash.saturated
      ? [clash.saturated.scope]
      : [stretch, ...clash.rivals].flatMap(({ scopes }) => scopes);
    for (const scope of scopes) state.clashes.set(scope, (state.clashes.get(scope) ?? 0) + 1);
    for (const added of route.stretches) state.tags.remove(added);
    return clash;
  }
  state.available.carryRoute(route, leg.link.limits, 1);
  for (const stretch of route.stretches) state.legOf.set(stretch, leg);
  leg.route = route;
  state.routed.push(leg);
  return undefined;
}

function release(state: SearchState, leg: Leg, route: Route): void {
  state.routed.pop();
  state.available.carryRoute(route, leg.link.limits, -1);
  for (const stretch of route.stretches) {
    state.tags.remove(stretch);
    state.legOf.delete(stretch);
  }
}

function crowdingOf({ routed, budget }: SearchState, full: ReadonlySet<number>): Crowding[] {
  if (full.size === 0) return [];
  budget.spend(4 * routed.length);
  const rivals = new Map<number, Leg[]>();
  for (const leg of routed) {
    for (const port of leg.route!.ports) if (full.has(port)) addTo(rivals, port, leg);
  }
  return [...rivals].map(([port, legs]) => ({ port, rivals: legs }));
}

/** The search goes on to give the rivals other routes. */
const copied = ({ port, rivals }: Crowding): Crowding => ({ port, rivals: rivals.map((leg) => ({ ...leg })) });

/** Without the tags that the search itself chose for its ends, which a refusal must not put down to the request. */
const asAsked = (leg: Leg): Leg => ({ ...leg, limits: { ...leg.limits, portTags: leg.link.limits.portTags } });
