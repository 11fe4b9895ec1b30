import { addTo } from '../../../model/collections.ts';
import { countTags } from '../../../model/tags.ts';
import type { Crowding } from '../answer.ts';
import type { Availability } from '../availability.ts';
import { Conflict, type Decision, type Holding } from '../backjump.ts';
import type { Leg } from '../problem.ts';
import type { SearchState } from '../state.ts';
import { Candidates, type Routes } from './candidates.ts';
import { RouteQuery, type Terminal } from './query.ts';
import type { Route } from './route.ts';
import { routesFor } from './routes.ts';
import type { Clash } from './tag-assignment.ts';

/** Something that a leg cannot use, and the earlier legs that hold it. */
interface Obstacle {
  readonly holding: Holding;
  readonly rivals: readonly Leg[];
}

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
  const obstacles = obstaclesOfProtected(state, leg);
  const avoided = obstacles.map(({ holding }) => holding);
  const candidates = new Candidates(state, (bans) =>
    routesOf(state, state.available, leg, [...avoided, ...bans], full),
  );
  /** Holdings that a later failure ruled out one by one; undefined once a failure was of any other kind. */
  let ruledOut: Holding[] | undefined = [];
  let firstClash: Clash | undefined;
  for (let route = candidates.next(); route; route = candidates.next()) {
    const clash = hold(state, leg, route);
    firstClash ??= clash;
    const rivals = clash?.rivals.map((rival) => state.legOf.get(rival)!).filter((rival) => rival !== leg) ?? [];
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
  const routed = (): Set<Leg['link']> => new Set(state.routed.map(({ link }) => link));
  state.noteDeadEnd(() => ({ kind: 'leg', leg, crowded, clash: firstClash, routed: routed() }), domains);
  return conflict.blameAll(leg.grounds);
}

/** A rival that sends more one way could make room on a wire just by crossing it the other way. */
function asHeldBy({ substrate }: SearchState, { link, route }: Leg, holding: Holding): Holding {
  if (!link.limits.sends || !('port' in holding)) return holding;
  const arc = route!.arcs.find(
    (arc) => substrate.arcExit[arc] === holding.port || substrate.arcEntry[arc] === holding.port,
  );
  return arc === undefined ? holding : { arc };
}

function routesOf(
  state: SearchState,
  available: Availability,
  leg: Leg,
  bans: readonly Holding[],
  full: Set<number>,
): Routes {
  state.budget.spend(STEPS_PER_SEARCH + bans.length);
  const { limits } = leg.link;
  const all = bans.length === 0 ? limits : { ...limits, bans: [...limits.bans, ...bans] };
  const query = leg.protects
    ? new RouteQuery(available, sharing(state, leg.from), sharing(state, leg.to), {
        ...all,
        vias: [],
        route: [],
      })
    : new RouteQuery(available, leg.from, leg.to, all);
  return routesFor(query, state.budget, full, state.drafted[leg.link.index]);
}

/** A backup ends at the same stitch port, and on the same tag wherever the domain makes that possible. */
function sharing({ substrate }: SearchState, end: Terminal): Terminal {
  if (!end.stitch) return end;
  const sameTag = substrate.switch(end.switch).translates || (end.stitch.tags && countTags(end.stitch.tags) === 1);
  return { ...end, stitch: { ...end.stitch, shared: sameTag ? 'tag' : 'port' } };
}

function obstaclesOfProtected({ substrate }: SearchState, { protects, link }: Leg): Obstacle[] {
  if (!protects) return [];
  const { arcs } = protects.route!;
  const ports = arcs.flatMap((arc) => [{ port: substrate.arcExit[arc]! }, { port: substrate.arcEntry[arc]! }]);
  const transit =
    link.requested.constraints.backup === 'domains' ? arcs.filter((arc) => !substrate.isInner(arc)).slice(0, -1) : [];
  const domains = transit.map((arc) => ({ domain: substrate.switch(substrate.arcHead[arc]).domain }));
  return [...ports, ...domains].map((holding) => ({ holding, rivals: [protects] }));
}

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
    return routesOf(state, state.untouched, leg, bans, new Set()).next().done === true;
  };
  if (obstacles.length === 0 || blocks([])) return [];
  return obstacles.reduceRight((needed, obstacle) => {
    const others = needed.filter((other) => other !== obstacle);
    return others.length > 0 && blocks(others) ? others : needed;
  }, obstacles);
}

function hold(state: SearchState, leg: Leg, route: Route): Clash | undefined {
  for (const stretch of route.stretches) {
    state.legOf.set(stretch, leg);
    const clash = state.tags.add(stretch);
    if (!clash) continue;
    for (const added of route.stretches) state.tags.remove(added);
    return clash;
  }
  state.available.carryRoute(route, leg.link.limits, 1);
  leg.route = route;
  state.routed.push(leg);
  return undefined;
}

function release(state: SearchState, leg: Leg, route: Route): void {
  state.routed.pop();
  state.available.carryRoute(route, leg.link.limits, -1);
  for (const stretch of route.stretches) state.tags.remove(stretch);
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
