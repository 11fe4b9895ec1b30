import type { Reason } from '../../model/reason.ts';
import { countTags, formatTags } from '../../model/tags.ts';
import { formatBandwidth } from '../../model/units.ts';
import type { Budget } from '../search/budget.ts';
import { isFree, isUnit, type Net } from '../search/problem.ts';
import type { Route } from '../search/routing/trail.ts';
import type { DeadEnd, SearchState } from '../search/state.ts';
import { between, firstRoute, nameOf, type Query, tightest, whyUnroutable } from './route.ts';
import { counted, located, portName } from './wording.ts';

type StuckLeg = DeadEnd & { kind: 'leg' };

/** Why a leg found no route: on its own, or because the request's other links need the same things. */
export function whyStuck(state: SearchState, stuck: StuckLeg, budget: Budget): Reason {
  const { books, substrate } = state;
  const { leg, crowded, clash } = stuck;
  const query: Query = { books, from: leg.from, to: leg.to, limits: leg.net.limits };
  const alone = firstRoute(query, budget);
  if (!alone) return whyUnroutable(books, leg, budget);
  if (leg.protects && !clash && crowded.length === 0) return noDisjointPath(query, stuck, alone, budget);

  const element = leg.net.link.id;
  const contenders = [leg.net, ...laterTwins(state, stuck)];
  const onRoute = crowded.find(({ gate }) => alone.gates.includes(gate));
  const crowding = onRoute ?? (clash ? undefined : crowded[0]);
  if (crowding) {
    const gate = substrate.gate(crowding.gate);
    const nets = [...crowding.rivals.map(({ net }) => net), ...contenders];
    const who = `${counted(nets.length, 'circuit')}, ${nameOf(leg)} among them, need`;
    const needed = nets.reduce((sum, { limits }) => sum + limits.bandwidth, 0);
    const free = books.spare(gate.index);
    if (needed > free) {
      const message = `${who} ${formatBandwidth(needed)} at ${portName(substrate, gate)}, which has ${formatBandwidth(free)} free.`;
      return { code: 'insufficient-bandwidth', message, element, ...located(substrate, gate), needed, free };
    }
    const message = `${who} a tag each from the pool of ${portName(substrate, gate)}, which has ${crowding.rivals.length} free.`;
    return {
      code: 'tags-exhausted',
      message,
      element,
      ...located(substrate, gate),
      needed: nets.length,
      free: crowding.rivals.length,
    };
  }
  if (!clash?.saturated) {
    return {
      code: 'tags-exhausted',
      message: `The request's other links leave ${nameOf(leg)} no tag ${between(query)}.`,
      element,
    };
  }
  const { scope, tags } = clash.saturated;
  const stretch = [...alone.stretches, ...clash.rivals].find(({ scopes }) => scopes.includes(scope));
  const gate = stretch && tightest(books, stretch);
  const [needed, free] = [clash.rivals.length + contenders.length, countTags(tags)];
  const place = gate ? `at ${portName(substrate, gate)}` : between(query);
  const message = `${counted(needed, 'circuit')}, ${nameOf(leg)} among them, need a tag each ${place}, but ${free} ${free === 1 ? 'is' : 'are'} free (${formatTags(tags)}).`;
  const where = gate ? located(substrate, gate) : { domain: substrate.scopeId(scope) };
  return { code: 'tags-exhausted', message, element, ...where, needed, free };
}

/** The links that the search had not come to yet, and that are bound to the very same ends. */
function laterTwins({ problem }: SearchState, { leg, routed }: StuckLeg): Net[] {
  const endsOf = ({ ends }: Net): string => {
    const sites = ends.map((end) =>
      isUnit(end)
        ? isFree(end)
          ? `unit ${end.index}`
          : (end.offers[0] ?? end.parts[0]?.offer)?.site
        : `port ${end.stitch?.id}`,
    );
    return [...new Set(sites)].sort().join();
  };
  const ends = endsOf(leg.net);
  return problem.nets.filter(
    (net) => net !== leg.net && !routed.has(net) && net.link.sharedTag === undefined && endsOf(net) === ends,
  );
}

function noDisjointPath(query: Query, { leg }: StuckLeg, { arcs }: Route, budget: Budget): Reason {
  const { substrate } = query.books;
  const isBridge = (ban: { gate: number } | { site: number }): boolean =>
    !firstRoute({ ...query, limits: { ...query.limits, bans: [...query.limits.bans, ban] } }, budget);
  const gates = arcs.map((arc) => substrate.gate(substrate.arcExit[arc]));
  const gate = gates.find(({ index }) => isBridge({ gate: index }));
  const site =
    leg.net.link.constraints.backup === 'domains'
      ? gates.slice(1).find(({ site }) => isBridge({ site }))?.site
      : undefined;
  const domain = site === undefined ? undefined : substrate.domain(site);
  const shared = gate ? portName(substrate, gate) : domain?.name;
  const why = shared ? `every path ${between(query)} passes ${shared}` : `no two paths ${between(query)} are disjoint`;
  const where = gate ? located(substrate, gate) : domain && { domain: domain.id };
  return {
    code: 'no-disjoint-path',
    message: `${nameOf(leg)} asks for a backup, but ${why}.`,
    element: leg.net.link.id,
    ...where,
  };
}
