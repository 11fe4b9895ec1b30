import { allowedTags } from '../../model/allowed-tags.ts';
import { sum } from '../../model/collections.ts';
import { milliseconds } from '../../model/metrics.ts';
import { localName } from '../../model/names.ts';
import { bookedRates } from '../../model/paths.ts';
import type { Reason } from '../../model/reason.ts';
import { ALL_TAGS, countTags, formatTags, intersectTags } from '../../model/tags.ts';
import { formatBandwidth } from '../../model/units.ts';
import { IDLE } from '../load.ts';
import { Availability } from '../search/availability.ts';
import type { Budget } from '../search/budget.ts';
import type { Leg } from '../search/problem.ts';
import { Distances } from '../search/routing/distances.ts';
import { NO_LIMITS } from '../search/routing/limits.ts';
import { RouteQuery, type Stitch, type Terminal } from '../search/routing/query.ts';
import { leavesBy, type Route, type Stretch } from '../search/routing/route.ts';
import { routesFor } from '../search/routing/routes.ts';
import type { IndexedPort } from '../substrate.ts';
import { neverStitches } from './never.ts';
import { noTree } from './no-tree.ts';
import { counted, located, portName, terminalName } from './wording.ts';

export type Query = Pick<RouteQuery, 'available' | 'from' | 'to' | 'limits'>;

export function firstRoute({ available, from, to, limits }: Query, budget: Budget): Route | undefined {
  return routesFor(new RouteQuery(available, from, to, limits), budget, new Set()).next().value;
}

/**
 * Why a leg has no route, even with the request's other links out of the way.
 *
 * It searches again and again, each time with one more demand lifted: the bandwidth, the hop limit, the latency, the tags asked for,
 * other slices' bookings, and last the vias and avoids. The demand whose lifting first lets a route through is the
 * cause, and that route shows where it bites. If none does, the two ends can never be joined.
 */
export function whyUnroutable(available: Availability, leg: Leg, budget: Budget): Reason {
  const asked: Query = { available, from: leg.from, to: leg.to, limits: leg.limits };
  const unpinned = (end: Terminal): Terminal =>
    end.stitch ? { ...end, stitch: { ...end.stitch, tags: undefined } } : end;
  const loosen = (query: Query, limits: Partial<Query['limits']>): Query => ({
    ...query,
    limits: { ...query.limits, ...limits },
  });

  const idle = new Availability(available.substrate, IDLE, new Set());
  const { vias, route: inOrder, bans } = asked.limits;
  const bare: Query = { available: idle, from: unpinned(leg.from), to: unpinned(leg.to), limits: NO_LIMITS };
  // Proving that no route passes some places is the slowest of these searches, so it is done only once.
  if (!firstRoute(loosen(bare, { vias, route: inOrder, bans }), budget)) {
    if (!firstRoute(bare, budget)) return neverStitches(bare, leg, budget);
    const message = `No path ${between(asked)} passes and avoids all that ${nameOf(leg)} asks for.`;
    return { code: 'constraint-unmet', message, element: leg.link.requested.id };
  }

  let query = loosen(asked, { bandwidth: 0, sends: undefined });
  let route = firstRoute(query, budget);
  if (route) return bottleneck(asked, leg, route, budget);

  const { arcCrossings, arcLatency, costsByLatency } = available.substrate;
  const { costs, maxLatency } = asked.limits;
  const needsLatency = costs === costsByLatency || Number.isFinite(maxLatency);
  if (Number.isFinite(asked.limits.maxWires)) {
    query = loosen(query, { maxWires: NO_LIMITS.maxWires });
    const byHops = arcCrossings.map((crossings, arc) =>
      needsLatency && !Number.isFinite(arcLatency[arc])
        ? Number.POSITIVE_INFINITY
        : crossings * arcCrossings.length + 1,
    );
    route = firstRoute(loosen(query, { costs: byHops }), budget);
    if (route) return tooLong(asked, leg, route);
  }

  if (needsLatency) {
    query = loosen(query, { maxLatency: NO_LIMITS.maxLatency, costs: costsByLatency });
    route = firstRoute(query, budget);
    if (route) return tooSlow(asked, leg, route);
    query = loosen(query, { costs: undefined });
    route = firstRoute(query, budget);
    if (route) return latencyUnknown(asked, leg, route);
  }

  query = {
    ...loosen(query, { tags: ALL_TAGS, portTags: NO_LIMITS.portTags }),
    from: unpinned(leg.from),
    to: unpinned(leg.to),
  };
  route = firstRoute(query, budget);
  if (route) return tagUnavailable(asked, leg, route);

  route = firstRoute({ ...query, available: idle }, budget);
  // Only a tree's leg can still have none, since it may not pass a switch at which the tree could branch.
  return route ? usedUp(asked, leg, route) : noTree({ link: leg.link, cause: 'limits' });
}

export const nameOf = ({ link }: Leg): string => localName(link.requested.id);

export function between({ available: { substrate }, from, to }: Query): string {
  const [start, end] = [terminalName(substrate, from), terminalName(substrate, to)];
  return start === end ? `inside ${start}` : `from ${start} to ${end}`;
}

/**
 * The narrowest port of the widest route: of equals, one that no wider way leads around. Where the two directions
 * differ, it is the widest in the direction that is short.
 */
function bottleneck(asked: Query, leg: Leg, anyRoute: Route, budget: Budget): Reason {
  const { available, from, limits } = asked;
  const { substrate } = available;
  const sending = (forward: number, back: number): Query => ({
    ...asked,
    limits: { ...limits, bandwidth: Math.min(forward, back), sends: [forward, back] },
  });
  const [forward, back] = bookedRates(limits);
  const wideEnoughBack = limits.sends && firstRoute(sending(0, back), budget);
  const isBack = limits.sends !== undefined && !wideEnoughBack;
  const needing = (width: number): Query => (isBack ? sending(0, width) : sending(width, limits.sends ? back : width));
  const widthsOf = (route: Route): number[] =>
    route.ports.map((port, position) => {
      // Two ends on one port both go in and out by it.
      if (route.ports.indexOf(port) !== route.ports.lastIndexOf(port))
        return limits.sends
          ? Math.max(0, available.spare(port) - (isBack ? 0 : back))
          : Math.floor(available.spare(port) / 2);
      return limits.sends
        ? available.spareOneWay(port, leavesBy(route, position) === isBack ? 'inbound' : 'outbound')
        : available.spare(port);
    });
  let widest = anyRoute;
  let free = 0;
  for (
    let route: Route | undefined = wideEnoughBack ?? anyRoute;
    route;
    route = firstRoute(needing(free + 1), budget)
  ) {
    widest = route;
    free = Math.min(...widthsOf(route));
  }
  const wider = new Distances(available, budget).start(from.switch, free + 1).spread();
  const cut = widest.arcs
    .filter((arc) => !wider.reaches(substrate.arcHead[arc] as number))
    .flatMap((arc) => [substrate.arcExit[arc], substrate.arcEntry[arc]]);
  const widths = widthsOf(widest);
  const port = substrate.port(
    [...cut, ...widest.ports].find((port) => widths[widest.ports.indexOf(port as number)] === free),
  );
  const needed = isBack ? back : forward;
  const where = between(isBack ? { ...asked, from: asked.to, to: from } : asked);
  const message = `${nameOf(leg)} needs ${formatBandwidth(needed)} ${where}, but the widest path has ${formatBandwidth(free)} free, at ${portName(substrate, port)}.`;
  return {
    code: 'insufficient-bandwidth',
    message,
    element: leg.link.requested.id,
    ...located(substrate, port),
    needed,
    free,
  };
}

function tooLong(asked: Query, leg: Leg, { arcs }: Route): Reason {
  const wires = arcs.filter((arc) => !asked.available.substrate.isInner(arc));
  const [needed, free] = [wires.length + 1, asked.limits.maxWires + 1];
  const message = `${nameOf(leg)} may cross ${counted(free, 'domain')}, but the shortest path ${between(asked)} crosses ${needed}.`;
  return { code: 'hop-limit', message, element: leg.link.requested.id, needed, free };
}

function tooSlow(asked: Query, leg: Leg, { arcs }: Route): Reason {
  const { arcLatency } = asked.available.substrate;
  const needed = milliseconds(sum(arcs.map((arc) => arcLatency[arc] as number)));
  const free = milliseconds(asked.limits.maxLatency);
  const unknown = arcLatency.includes(Number.POSITIVE_INFINITY) ? ' Wires of unknown latency are not used.' : '';
  const message = `${nameOf(leg)} may take ${free} ms, but the fastest path ${between(asked)} takes ${needed} ms.${unknown}`;
  return { code: 'latency-limit', message, element: leg.link.requested.id, needed, free };
}

function latencyUnknown(asked: Query, leg: Leg, { arcs }: Route): Reason {
  const { substrate } = asked.available;
  const port = substrate.port(
    substrate.arcExit[arcs.find((arc) => !Number.isFinite(substrate.arcLatency[arc])) as number],
  );
  const message = `${nameOf(leg)} can use only wires of known latency, but every path ${between(asked)} has one whose latency is unknown, such as that at ${portName(substrate, port)}.`;
  return { code: 'latency-unknown', message, element: leg.link.requested.id, ...located(substrate, port) };
}

function tagUnavailable({ available, from, to, limits }: Query, leg: Leg, { stretches }: Route): Reason {
  const { substrate } = available;
  const pinnedOn = (stretch: Stretch): (Stitch | undefined)[] => {
    const ends = [from.stitch, to.stitch].filter((end) => end?.tags && stretch.ports.includes(end.port));
    return ends.length > 0 ? ends : [undefined];
  };
  const demands = stretches.flatMap((stretch) =>
    pinnedOn(stretch).map((stitch) => {
      const limited = stretch.ports.filter(({ index }) => limits.portTags.has(index));
      const sets = [stitch?.tags, ...limited.map(({ index }) => limits.portTags.get(index))];
      const tags = sets.reduce((all: typeof ALL_TAGS, set) => intersectTags(all, set ?? all), limits.tags);
      // A stitch tag binds, so the translator's inner pool does not limit it.
      const free =
        stitch && stretch.ports.length > 0
          ? stretch.ports.map((port) => available.freeTags(port)).reduce(intersectTags)
          : stretch.allowed;
      return { stretch, stitch, tags, free, port: stitch?.port ?? limited[0] ?? tightest(available, stretch) };
    }),
  );
  const lacking = demands.find(({ tags, free }) => intersectTags(tags, free).length === 0);
  const [near, far] = [from.stitch, to.stitch];
  if (!lacking && stretches.length === 1 && near?.tags && far?.tags) {
    const [needed, free] = [formatTags(far.tags), formatTags(near.tags)];
    const message = `${nameOf(leg)} asks for tag ${free} at ${portName(substrate, near.port)} and ${needed} at ${portName(substrate, far.port)}, but nothing between them translates tags.`;
    return { code: 'no-common-tag', message, element: far.id, ...located(substrate, far.port), needed, free };
  }
  const unmet = lacking ?? (demands[0] as (typeof demands)[number]);
  const { stitch, port } = unmet;
  // A translator would take any free tag at a stitch port, but those on offer are its pool's.
  const [needed, free] = [formatTags(unmet.tags) || 'none', formatTags(unmet.stretch.allowed)];
  const place = port ? `at ${portName(substrate, port)}` : between({ available, from, to, limits });
  const message = `${nameOf(leg)} asks for tag ${needed} ${place}, but the tags that are free there are ${free}.`;
  const where = port ? located(substrate, port) : { domain: substrate.domain(from.domain).id };
  return { code: 'tag-unavailable', message, element: stitch?.id ?? leg.link.requested.id, ...where, needed, free };
}

/** The port that lets the fewest tags through, of those on the stretch or only in one scope. */
export function tightest(available: Availability, { ports }: Stretch, scope?: number): IndexedPort | undefined {
  const width = (port: IndexedPort): number => countTags(intersectTags(allowedTags([port]), available.freeTags(port)));
  return ports.filter((port) => port.scope === (scope ?? port.scope)).sort((a, b) => width(a) - width(b))[0];
}

/** `route` would do in the idle federation. */
function usedUp(asked: Query, leg: Leg, { stretches }: Route): Reason {
  const { available } = asked;
  const { substrate } = available;
  const element = leg.link.requested.id;
  const ports = stretches.flatMap((stretch) => stretch.ports);
  // There is never a way round an end, so the ends are blamed first.
  const ends = [asked.from, asked.to].flatMap(({ stitch }) => stitch?.port ?? []);
  const broken = [...ends, ...ports].find((port) => available.hasFailed(port));
  if (broken) {
    const message = `${nameOf(leg)} has no path ${between(asked)} while ${portName(substrate, broken)} is out of service.`;
    return { code: 'port-failed', message, element, ...located(substrate, broken) };
  }
  const isSpent = (stretch: Stretch): boolean =>
    stretch.ports.reduce((tags, port) => intersectTags(tags, available.freeTags(port)), stretch.allowed).length === 0;
  const spent = stretches.find(isSpent);
  const port = ports.find(({ index }) => available.spare(index) < 0) ?? (spent && tightest(available, spent));
  const place = port ? `at ${portName(substrate, port)}` : between(asked);
  const where = port ? located(substrate, port) : { domain: substrate.domain(asked.from.domain).id };
  const message = `${nameOf(leg)} needs 1 tag ${place}, but 0 are free: every one that stitches is booked.`;
  return { code: 'tags-exhausted', message, element, ...where, needed: 1, free: 0 };
}
