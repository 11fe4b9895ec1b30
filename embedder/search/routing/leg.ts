import { countTags } from '../../../reasoner/tags.ts';
import { Conflict, type Decision, type Holding, keyOf } from '../backjump.ts';
import type { Leg } from '../problem.ts';
import type { Crowding, SearchState } from '../state.ts';
import { RouteQuery, type Terminal } from './query.ts';
import { routesFor } from './routes.ts';
import type { Clash } from './tag-book.ts';
import type { Route } from './trail.ts';

/** The routes that keep off some holdings, and the next of them. */
interface Option {
  readonly bans: readonly Holding[];
  readonly routes: Iterator<Route, undefined>;
  readonly route: Route;
}

const STEPS_PER_SEARCH = 100;

/**
 * Chooses a leg's route, the shortest first. When a later failure blames only some things that the route holds, the
 * other routes through those things are skipped: the search goes on with each of them banned in turn.
 */
export function* routeLeg(state: SearchState, leg: Leg): Decision {
  const conflict = new Conflict();
  const full = new Set<number>();
  const options: Option[] = [];
  const searched = new Set<string>();
  const advance = (bans: readonly Holding[], routes: Option['routes']): void => {
    const route = routes.next().value;
    if (route) options.push({ bans, routes, route });
  };
  const search = (bans: readonly Holding[]): void => {
    const key = bans.map(keyOf).sort().join();
    if (searched.has(key)) return;
    searched.add(key);
    advance(bans, routesOf(state, leg, bans, full));
  };

  const protectedHoldings = holdingsToAvoid(state, leg);
  search(protectedHoldings);
  const hadRoute = options.length > 0;
  let firstClash: Clash | undefined;
  for (let option = takeShortest(state, options); option; option = takeShortest(state, options)) {
    const { bans, routes, route } = option;
    const clash = hold(state, leg, route);
    if (clash) {
      firstClash ??= clash;
      for (const rival of clash.rivals) conflict.blame(state.legOf.get(rival)!, clash.saturated);
      if (clash.saturated) search([...bans, clash.saturated]);
      else advance(bans, routes);
      conflict.acquit(leg);
      continue;
    }
    let failure: Conflict;
    try {
      failure = yield [];
    } finally {
      release(state, leg, route);
    }
    const blame = failure.acquit(leg);
    if (!blame) return failure;
    conflict.absorb(failure, state.budget);
    if (blame === 'whole') advance(bans, routes);
    else for (const holding of blame.values()) search([...bans, holding]);
  }

  if (leg.protects) {
    const needed = hadRoute ? protectedHoldings : fewestBlocking(state, leg, protectedHoldings, full);
    for (const holding of needed) conflict.blame(leg.protects, holding);
  }
  const crowded = crowdingOf(state, full);
  for (const { gate, rivals } of crowded) for (const rival of rivals) conflict.blame(rival, { gate });
  for (const { site } of [leg.from, leg.to]) state.trouble.set(site, (state.trouble.get(site) ?? 0) + 1);
  const routed = (): Set<Leg['net']> => new Set(state.routed.map(({ net }) => net));
  state.noteDeadEnd(() => ({ kind: 'leg', leg, crowded, clash: firstClash, routed: routed() }));
  return conflict.blameAll(leg.grounds);
}

function routesOf(state: SearchState, leg: Leg, bans: readonly Holding[], full: Set<number>): Option['routes'] {
  state.budget.spend(STEPS_PER_SEARCH + bans.length);
  const { limits } = leg.net;
  const all = bans.length === 0 ? limits : { ...limits, bans: [...limits.bans, ...bans] };
  const query = leg.protects
    ? new RouteQuery(state.books, sharing(state, leg.from), sharing(state, leg.to), {
        ...all,
        viaSites: [],
        viaGates: [],
      })
    : new RouteQuery(state.books, leg.from, leg.to, all);
  return routesFor(query, state.budget, full);
}

/** A backup ends at the same stitch port, and on the same tag wherever the domain makes that possible. */
function sharing({ substrate }: SearchState, end: Terminal): Terminal {
  if (!end.stitch) return end;
  const sameTag = substrate.domain(end.site).translates || (end.stitch.tags && countTags(end.stitch.tags) === 1);
  return { ...end, stitch: { ...end.stitch, shared: sameTag ? 'tag' : 'port' } };
}

function holdingsToAvoid({ substrate }: SearchState, { protects, net }: Leg): Holding[] {
  const arcs = protects?.route?.arcs ?? [];
  const gates = arcs.flatMap((arc) => [{ gate: substrate.arcExit[arc]! }, { gate: substrate.arcEntry[arc]! }]);
  if (net.link.constraints.backup !== 'domains') return gates;
  return [...gates, ...arcs.slice(0, -1).map((arc) => ({ site: substrate.arcSite[arc]! }))];
}

/** Drops each holding without which there is still no route, so that a bridge is blamed alone. */
function fewestBlocking(
  state: SearchState,
  leg: Leg,
  holdings: readonly Holding[],
  full: Set<number>,
): readonly Holding[] {
  return holdings.reduce((needed, holding) => {
    const others = needed.filter((other) => other !== holding);
    return routesOf(state, leg, others, full).next().done ? others : needed;
  }, holdings);
}

function takeShortest({ budget }: SearchState, options: Option[]): Option | undefined {
  budget.spend(options.length);
  let best = 0;
  for (const [index, { route }] of options.entries())
    if (route.arcs.length < options[best]!.route.arcs.length) best = index;
  return options.splice(best, 1)[0];
}

function hold(state: SearchState, leg: Leg, route: Route): Clash | undefined {
  for (const stretch of route.stretches) {
    state.legOf.set(stretch, leg);
    const clash = state.tags.add(stretch);
    if (!clash) continue;
    for (const added of route.stretches) state.tags.remove(added);
    return clash;
  }
  for (const gate of route.gates) state.books.carry(gate, leg.net.limits.bandwidth, 1);
  leg.route = route;
  state.routed.push(leg);
  return undefined;
}

function release(state: SearchState, leg: Leg, route: Route): void {
  state.routed.pop();
  for (const gate of route.gates) state.books.carry(gate, leg.net.limits.bandwidth, -1);
  for (const stretch of route.stretches) state.tags.remove(stretch);
}

function crowdingOf({ routed, budget }: SearchState, full: ReadonlySet<number>): Crowding[] {
  if (full.size === 0) return [];
  budget.spend(4 * routed.length);
  const rivals = new Map<number, Leg[]>();
  for (const leg of routed) {
    for (const gate of leg.route!.gates) if (full.has(gate)) rivals.get(gate)?.push(leg) ?? rivals.set(gate, [leg]);
  }
  return [...rivals].map(([gate, legs]) => ({ gate, rivals: legs }));
}
