import TinyQueue from 'tinyqueue';
import type { Budget } from '../budget.ts';
import { CheapestRoute, type Found } from './cheapest.ts';
import type { Stop } from './limits.ts';
import { finishPrefix, hasTagToGive, startPrefix } from './prefix.ts';
import type { RouteQuery } from './query.ts';
import type { Route } from './route.ts';
import { Stage } from './stages.ts';
import { stepsOf, type Walk } from './walk.ts';

/** The routes that begin with `root` and do not go on by an arc in `except`. None costs less than `cost`. */
interface Family {
  readonly root: Walk;
  readonly except: readonly number[];
  readonly cost: number;
  readonly cheapest?: Found;
}

/**
 * Every route that the query allows, the cheapest first. Of equally cheap routes those of a low price come early, and
 * arcs that are `preferred` count as free. The ports that lacked bandwidth on the way are added to `full`.
 */
export function* routesFor(
  query: RouteQuery,
  budget: Budget,
  full: Set<number>,
  preferred: readonly number[] = [],
): Generator<Route, undefined> {
  const { from, to, available, limits } = query;
  const { substrate } = available;
  const start = query.endsHaveRoom(full) && query.allowsEnds && limits.maxWires >= 0 ? startPrefix(query) : undefined;
  if (!start || !hasTagToGive(query, from) || !hasTagToGive(query, to)) return;
  const hasNoTag = (stop: Stop): boolean =>
    stop.every(({ port }) => port !== undefined && query.tagsAt(substrate.port(port)).length === 0);
  if (limits.vias.some(hasNoTag) || limits.route.some(hasNoTag)) return;
  const stage = Stage.first(substrate, limits).at(from.domain, from.stitch?.port.index);
  if (from.switch === to.switch) {
    const route = finishPrefix(query, start, []);
    if (route && query.endsIn(stage)) yield route;
    return;
  }
  const search = new CheapestRoute(query, budget, full, preferred, () => isWalledIn(query, budget, full));
  yield* inOrder(search, search.start(start, stage));
}

/** About a thousand walks, which is as much as the search has cost by the time that it asks. */
const STEPS_FROM_THE_OTHER_END = 50_000;

/** If tags wall the last end in, a search from the first explores the whole federation, and one from the last ends at once. */
function isWalledIn(query: RouteQuery, budget: Budget, full: Set<number>): boolean {
  const back = query.turnedRound;
  const start = startPrefix(back);
  const search = new CheapestRoute(back, budget, full, [], () => false);
  const stage = Stage.first(query.available.substrate, back.limits);
  return (
    !start || budget.attempt(STEPS_FROM_THE_OTHER_END, () => !search.after(search.start(start, stage), [])) === true
  );
}

/**
 * Yen's method. Once a family's cheapest route is given, the rest of it splits by where a route first parts from that
 * one. Every route not yet given is in exactly one family, and a family is searched only when its turn comes.
 */
function* inOrder(search: CheapestRoute, start: Walk): Generator<Route, undefined> {
  const families = new TinyQueue<Family & { turn: number }>([], (a, b) => a.cost - b.cost || b.turn - a.turn);
  let turns = 0;
  const add = (family: Family): void => families.push({ turn: turns++, ...family });
  for (let family: Family | undefined = { root: start, except: [], cost: 0 }; family; family = families.pop()) {
    const { root, except } = family;
    const cheapest = family.cheapest ?? search.after(root, except);
    if (!cheapest) continue;
    const { cost } = cheapest.walk;
    if (cost > (families.peek()?.cost ?? cost)) {
      add({ root, except, cost, cheapest });
      continue;
    }
    yield cheapest.route;
    for (const { before, arc } of stepsOf(cheapest.walk).slice(root.length + 1)) {
      add({ root: before!, except: before === root ? [...except, arc] : [arc], cost });
    }
  }
}
