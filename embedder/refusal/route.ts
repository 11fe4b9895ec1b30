import type { Reason } from '../../model/reason.ts';
import { ALL_TAGS, countTags, formatTags, intersectTags } from '../../model/tags.ts';
import { formatBandwidth } from '../../model/units.ts';
import { localName } from '../../ontology/terms.ts';
import { IDLE } from '../load.ts';
import { Books } from '../search/books.ts';
import type { Budget } from '../search/budget.ts';
import type { Leg } from '../search/problem.ts';
import { Field } from '../search/routing/field.ts';
import { NO_LIMITS, RouteQuery, type Terminal } from '../search/routing/query.ts';
import { routesFor } from '../search/routing/routes.ts';
import type { Route, Stretch } from '../search/routing/trail.ts';
import type { Gate } from '../substrate.ts';
import { neverStitches } from './never.ts';
import { counted, located, portName, terminalName } from './wording.ts';

export type Query = Pick<RouteQuery, 'books' | 'from' | 'to' | 'limits'>;

export function firstRoute({ books, from, to, limits }: Query, budget: Budget): Route | undefined {
  return routesFor(new RouteQuery(books, from, to, limits), budget, new Set()).next().value;
}

/** Why a leg has no route even on its own: lifts one demand after another, and blames the one that lets a route through. */
export function whyUnroutable(books: Books, leg: Leg, budget: Budget): Reason {
  const asked: Query = { books, from: leg.from, to: leg.to, limits: leg.net.limits };
  const unpinned = (end: Terminal): Terminal =>
    end.stitch ? { ...end, stitch: { ...end.stitch, tags: undefined } } : end;
  const loosen = (query: Query, limits: Partial<Query['limits']>): Query => ({
    ...query,
    limits: { ...query.limits, ...limits },
  });

  let query = loosen(asked, { bandwidth: 0 });
  let route = firstRoute(query, budget);
  if (route) return bottleneck(asked, leg, route, budget);

  query = loosen(query, { maxWires: NO_LIMITS.maxWires });
  route = firstRoute(query, budget);
  if (route) return tooLong(asked, leg, route);

  query = {
    ...loosen(query, { tags: ALL_TAGS, gateTags: NO_LIMITS.gateTags }),
    from: unpinned(leg.from),
    to: unpinned(leg.to),
  };
  route = firstRoute(query, budget);
  if (route) return tagUnavailable(asked, leg, route);

  const idle = new Books(books.substrate, IDLE, new Set());
  route = firstRoute({ ...query, books: idle }, budget);
  if (route) return usedUp(asked, leg, route);

  query = { ...query, books: idle, limits: NO_LIMITS };
  if (!firstRoute(query, budget)) return neverStitches(query, leg, budget);
  const message = `No path ${between(asked)} passes and avoids all that ${nameOf(leg)} asks for.`;
  return { code: 'constraint-unmet', message, element: leg.net.link.id };
}

export const nameOf = ({ net }: Leg): string => localName(net.link.id);

export function between({ books: { substrate }, from, to }: Query): string {
  const [start, end] = [terminalName(substrate, from), terminalName(substrate, to)];
  return start === end ? `inside ${start}` : `from ${start} to ${end}`;
}

/** The narrowest port of the widest route: of equals, one that no wider way leads around. */
function bottleneck(asked: Query, leg: Leg, anyRoute: Route, budget: Budget): Reason {
  const { books, from, limits } = asked;
  const widthOf = ({ gates }: Route): number => Math.min(...gates.map((gate) => books.spare(gate)));
  let widest = anyRoute;
  for (let route: Route | undefined = anyRoute; route; ) {
    widest = route;
    route = firstRoute({ ...asked, limits: { ...limits, bandwidth: widthOf(route) + 1 } }, budget);
  }
  const { arcSite, arcExit, arcEntry } = books.substrate;
  const wider = new Field(books, budget).start(from.site, widthOf(widest) + 1).spread();
  const cut = widest.arcs
    .filter((arc) => !wider.reaches(arcSite[arc] as number))
    .flatMap((arc) => [arcExit[arc], arcEntry[arc]]);
  const narrowest = [...cut, ...widest.gates].find((gate) => books.spare(gate as number) === widthOf(widest)) as number;
  const gate = books.substrate.gate(narrowest);
  const [needed, free] = [limits.bandwidth, books.spare(narrowest)];
  const message = `${nameOf(leg)} needs ${formatBandwidth(needed)} ${between(asked)}, but the widest path has ${formatBandwidth(free)} free, at ${portName(books.substrate, gate)}.`;
  return {
    code: 'insufficient-bandwidth',
    message,
    element: leg.net.link.id,
    ...located(books.substrate, gate),
    needed,
    free,
  };
}

function tooLong(asked: Query, leg: Leg, { arcs }: Route): Reason {
  const [needed, free] = [arcs.length + 1, asked.limits.maxWires + 1];
  const message = `${nameOf(leg)} may cross ${counted(free, 'domain')}, but the shortest path ${between(asked)} crosses ${needed}.`;
  return { code: 'hop-limit', message, element: leg.net.link.id, needed, free };
}

function tagUnavailable({ books, from, to, limits }: Query, leg: Leg, { stretches }: Route): Reason {
  const { substrate } = books;
  const demands = stretches.map((stretch) => {
    const stitch = [from.stitch, to.stitch].find((end) => end?.tags && stretch.gates.includes(end.gate));
    const limited = stretch.gates.filter(({ index }) => limits.gateTags.has(index));
    const sets = [stitch?.tags, ...limited.map(({ index }) => limits.gateTags.get(index))];
    const tags = sets.reduce((all: typeof ALL_TAGS, set) => intersectTags(all, set ?? all), limits.tags);
    // A stitch tag binds, so the translator's inner pool does not limit it.
    const free =
      stitch && stretch.gates.length > 0
        ? stretch.gates.map((gate) => books.freeTags(gate)).reduce(intersectTags)
        : stretch.allowed;
    return { stretch, stitch, tags, free, gate: stitch?.gate ?? limited[0] ?? tightest(books, stretch) };
  });
  const unmet =
    demands.find(({ tags, free }) => intersectTags(tags, free).length === 0) ??
    (demands[0] as (typeof demands)[number]);
  const { stitch, gate } = unmet;
  const [needed, free] = [formatTags(unmet.tags) || 'none', formatTags(unmet.free)];
  const place = gate ? `at ${portName(substrate, gate)}` : between({ books, from, to, limits });
  const message = `${nameOf(leg)} asks for tag ${needed} ${place}, but the tags that are free there are ${free}.`;
  const where = gate ? located(substrate, gate) : { domain: substrate.domain(from.site).id };
  return { code: 'tag-unavailable', message, element: stitch?.id ?? leg.net.link.id, ...where, needed, free };
}

/** The port that lets the fewest tags through, of those on the stretch or only in one scope. */
export function tightest(books: Books, { gates }: Stretch, scope?: number): Gate | undefined {
  const width = (gate: Gate): number =>
    countTags(gate.binds ? books.freeTags(gate) : intersectTags(gate.inner, books.freeTags(gate)));
  return gates.filter((gate) => gate.scope === (scope ?? gate.scope)).sort((a, b) => width(a) - width(b))[0];
}

/** `route` would do in the idle federation. */
function usedUp(asked: Query, leg: Leg, { stretches }: Route): Reason {
  const { books } = asked;
  const { substrate, failed } = books;
  const element = leg.net.link.id;
  const gates = stretches.flatMap((stretch) => stretch.gates);
  const broken = gates.find(({ port, site }) => failed.has(port.id) || failed.has(substrate.domain(site).id));
  if (broken) {
    const message = `${nameOf(leg)} has no path ${between(asked)} while ${portName(substrate, broken)} is out of service.`;
    return { code: 'port-failed', message, element, ...located(substrate, broken) };
  }
  const isSpent = (stretch: Stretch): boolean =>
    stretch.gates.reduce((tags, gate) => intersectTags(tags, books.freeTags(gate)), stretch.allowed).length === 0;
  const spent = stretches.find(isSpent);
  const gate = gates.find(({ index }) => books.spare(index) < 0) ?? (spent && tightest(books, spent));
  const place = gate ? `at ${portName(substrate, gate)}` : between(asked);
  const where = gate ? located(substrate, gate) : { domain: substrate.domain(asked.from.site).id };
  const message = `${nameOf(leg)} needs 1 tag ${place}, but 0 are free: every one that stitches is booked.`;
  return { code: 'tags-exhausted', message, element, ...where, needed: 1, free: 0 };
}
