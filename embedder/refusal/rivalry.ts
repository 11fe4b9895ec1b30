import { sum } from '../../model/collections.ts';
import { localName } from '../../model/names.ts';
import { bookedRates } from '../../model/paths.ts';
import type { Reason } from '../../model/reason.ts';
import { countTags, formatTags } from '../../model/tags.ts';
import { formatBandwidth } from '../../model/units.ts';
import { DIRECTIONS } from '../load.ts';
import type { DeadEnd } from '../search/answer.ts';
import { Availability } from '../search/availability.ts';
import type { Holding } from '../search/backjump.ts';
import type { Budget } from '../search/budget.ts';
import { isFree, isUnit, type Leg, type PendingLink, type Problem } from '../search/problem.ts';
import { leavesBy, type Route } from '../search/routing/route.ts';
import type { IndexedPort } from '../substrate.ts';
import { between, firstRoute, nameOf, type Query, tightest, whyUnroutable } from './route.ts';
import { counted, located, portName } from './wording.ts';

type Shortage = Record<'needed' | 'free', number>;
type StuckLeg = DeadEnd & { kind: 'leg' };

/** Why a leg found no route: on its own, or because the request's other links need the same things. */
export function whyStuck(problem: Problem, stuck: StuckLeg, budget: Budget): Reason {
  const { substrate, booked, failed } = problem;
  const available = new Availability(substrate, booked, failed);
  const { leg, crowded, clash } = stuck;
  const query: Query = { available, from: leg.from, to: leg.to, limits: leg.limits };
  const alone = firstRoute(query, budget);
  if (!alone) return whyUnroutable(available, leg, budget);
  if ((leg.protects || leg.link.apart.length > 0) && !clash && crowded.length === 0)
    return noDisjointPath(query, stuck, alone, budget);

  const element = leg.link.requested.id;
  const contenders = [leg.link, ...laterTwins(problem, stuck)];
  const onRoute = crowded.find(({ port }) => alone.ports.includes(port));
  const crowding = onRoute ?? (clash ? undefined : crowded[0]);
  if (crowding) {
    const port = substrate.port(crowding.port);
    const where = located(substrate, port);
    const links = [...crowding.rivals.map(({ link }) => link), ...contenders];
    const who = `${counted(links.length, 'circuit')}, ${nameOf(leg)} among them, need`;
    const crossings = [...crowding.rivals, ...contenders.map((link) => ({ link, route: alone }))];
    const { needed, free } = busierWay(available, port.index, crossings);
    if (needed > free) {
      const message = `${who} ${formatBandwidth(needed)} at ${portName(substrate, port)}, which has ${formatBandwidth(free)} free.`;
      return { code: 'insufficient-bandwidth', message, element, ...where, needed, free };
    }
    const message = `${who} a tag each from the pool of ${portName(substrate, port)}, which has ${crowding.rivals.length} free.`;
    return { code: 'tags-exhausted', message, element, ...where, needed: links.length, free: crowding.rivals.length };
  }
  if (!clash?.saturated) {
    const message = `The request's other links leave ${nameOf(leg)} no tag ${between(query)}.`;
    return { code: 'tags-exhausted', message, element };
  }
  const { scope, tags } = clash.saturated;
  const stretch = [...alone.stretches, ...clash.rivals].find(({ scopes }) => scopes.includes(scope));
  const port = stretch && tightest(available, stretch);
  const [needed, free] = [clash.rivals.length + contenders.length, countTags(tags)];
  const place = port ? `at ${portName(substrate, port)}` : between(query);
  const message = `${counted(needed, 'circuit')}, ${nameOf(leg)} among them, need a tag each ${place}, but ${free} ${free === 1 ? 'is' : 'are'} free (${formatTags(tags)}).`;
  const where = port ? located(substrate, port) : { domain: substrate.scopeId(scope) };
  return { code: 'tags-exhausted', message, element, ...where, needed, free };
}

/** What the routes need of a port and what it has, in the direction in which it falls shortest. */
function busierWay(available: Availability, port: number, legs: readonly Pick<Leg, 'link' | 'route'>[]): Shortage {
  const [outbound, inbound] = DIRECTIONS.map((direction) => {
    const rates = legs.map(({ link, route }) => {
      const [forward, back] = bookedRates(link.limits);
      const position = route?.ports.indexOf(port) ?? -1;
      if (!route || position < 0) return Math.max(forward, back);
      return leavesBy(route, position) === (direction === 'outbound') ? forward : back;
    });
    return { needed: sum(rates), free: available.spareOneWay(port, direction) };
  }) as [Shortage, Shortage];
  return outbound.needed - outbound.free >= inbound.needed - inbound.free ? outbound : inbound;
}

/** The links that the search had not come to yet, and that are bound to the very same ends. */
function laterTwins(problem: Problem, { leg, routed }: StuckLeg): PendingLink[] {
  const endsOf = ({ ends }: PendingLink): string => {
    const domains = ends.map((end) =>
      isUnit(end)
        ? isFree(end)
          ? `unit ${end.index}`
          : (end.pools[0] ?? end.kept[0]?.pool)?.site
        : `port ${end.stitch?.id}`,
    );
    return [...new Set(domains)].sort().join();
  };
  const ends = endsOf(leg.link);
  return problem.links.filter(
    (link) => link !== leg.link && !routed.has(link) && link.requested.sharedTag === undefined && endsOf(link) === ends,
  );
}

function noDisjointPath(query: Query, { leg }: StuckLeg, { arcs }: Route, budget: Budget): Reason {
  const { substrate } = query.available;
  const { requested, apart } = leg.link;
  const disjoint = (leg.protects && requested.constraints.backup) || apart[0]?.disjoint;
  const isBridge = (ban: Holding): boolean =>
    !firstRoute({ ...query, limits: { ...query.limits, bans: [...query.limits.bans, ban] } }, budget);
  const ports = arcs.map((arc) => substrate.port(substrate.arcExit[arc]));
  const bridgeOf = (): [why: string, where: Partial<Reason>] | undefined => {
    const port = ports.find(({ index }) => isBridge({ port: index }));
    if (port) return [`passes ${portName(substrate, port)}`, located(substrate, port)];
    const transit = ports.filter(({ domain }) => domain !== leg.from.domain && domain !== leg.to.domain);
    const inDomain = disjoint === 'domains' && transit.find(({ domain }) => isBridge({ domain }));
    if (inDomain)
      return [`passes ${substrate.domain(inDomain.domain).name}`, { domain: substrate.domain(inDomain.domain).id }];
    for (const [position, arc] of disjoint === 'risks' ? arcs.entries() : []) {
      const risks = substrate.risksOf(arc);
      const risk = risks.find((name) => isBridge({ risk: name }));
      const [near, far] = [substrate.arcTail[arc], substrate.arcHead[arc]].map(
        (at) => substrate.domain(substrate.switch(at).domain).name,
      );
      const why =
        risk === risks.at(-1)
          ? `takes one of the wires from ${near} to ${far}, which share a risk`
          : `has the risk "${risk}"`;
      if (risk !== undefined) return [why, located(substrate, ports[position] as IndexedPort)];
    }
    return undefined;
  };
  const [bridge, where] = bridgeOf() ?? [];
  const wish = leg.protects
    ? 'asks for a backup'
    : `must stay apart from the other links of ${localName(apart[0]?.id ?? '')}`;
  const otherwise = leg.protects
    ? `no two paths ${between(query)} are disjoint`
    : `they leave it no path ${between(query)}`;
  const message = `${nameOf(leg)} ${wish}, but ${bridge ? `every path ${between(query)} ${bridge}` : otherwise}.`;
  return { code: 'no-disjoint-path', message, element: requested.id, ...where };
}
