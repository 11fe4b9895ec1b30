import { reachable } from '../../../model/collections.ts';
import type { Advice } from '../advice.ts';
import { withFixedEnds } from '../bundles/fixed-links.ts';
import { isFree, type Leg, type PendingLink } from '../problem.ts';
import { legsBetween, routesOf } from '../routing/leg.ts';
import { terminalsOf } from '../routing/terminals.ts';
import type { SearchState } from '../state.ts';
import { CheapestSet } from './cheapest-set.ts';

/** In steps. Where nodes have a choice of sites, the search asks many times. */
const EFFORT = { bound: 20_000_000, free: 100_000 };

/** The legs of other links that these must stay apart from, directly or not, if their ends are known and they have no route yet. */
export function waitingMates(state: SearchState, link: PendingLink): Leg[] {
  if (link.apart.length === 0) return [];
  const routed = new Set(state.routed.map((leg) => leg.link));
  const waiting = state.problem.links.filter((other) => other.apart.length > 0 && !other.kept && !routed.has(other));
  const [, ...mates] = reachable([link], ({ apart }) =>
    waiting.filter((other) => other.apart.some((set) => apart.includes(set))),
  );
  return mates.flatMap((mate) => {
    const [from, to, third] = state.placed.isReady(mate)
      ? terminalsOf(state, mate)
      : (withFixedEnds(mate)?.terminals ?? []);
    const isPath = from && to && !third && mate.requested.sharedTag === undefined;
    return isPath ? legsBetween({ link: mate, from, to, limits: mate.limits, grounds: [] }) : [];
  });
}

/** Routes for legs that must stay apart, at the least cost in all, or `'none'` if each has routes but no set of them will do. */
export function adviseApart(state: SearchState, legs: readonly Leg[]): Advice | 'none' | undefined {
  const steps = legs.some(({ link }) => link.units.some(isFree)) ? EFFORT.free : EFFORT.bound;
  const found = state.budget.attempt(steps, () => new CheapestSet(state, legs).find() ?? 'none');
  if (found !== 'none') return found?.map((arcs) => ({ arcs }));
  return legs.every((leg) => !routesOf(state, leg).next().done) ? found : undefined;
}
