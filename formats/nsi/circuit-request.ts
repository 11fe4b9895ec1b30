import { isDeepStrictEqual } from 'node:util';
import { portsOfHop } from '../../model/paths.ts';
import type { Plan } from '../../model/plan.ts';
import { ALL_TAGS, countTags, formatTags, intersectTags, subtractTags, type TagSet } from '../../model/tags.ts';
import { BITS_PER_MEGABIT, formatTime } from '../../model/units.ts';
import type { Source } from '../../ontology/description.ts';
import { CONTEXT_IRI } from '../../ontology/terms.ts';
import type { NmlNames } from '../nml/names.ts';
import type { Course, Criteria } from './connection.ts';
import { NsiError } from './errors.ts';
import { selectionLimits } from './selections.ts';
import { findEnd, readStp, type Stp } from './stp.ts';

const LINK = '#connection';
const CONTEXT = { '@context': CONTEXT_IRI };

/** A connection as a request in the short form, so that it is validated and booked like any other. */
export function circuitRequest(names: NmlNames, { start, end, capacity, course }: Criteria): Source {
  if (course.directionality !== 'Bidirectional') {
    const message = `Every STP here is bidirectional, so a connection cannot be ${course.directionality}.`;
    throw new NsiError('directionality', message, { parameter: 'directionality' });
  }
  const ends = [course.source, course.destination].map((stp) => findEnd(names, stp));
  const endPorts = ends.map(({ port }) => port);
  if (isDeepStrictEqual(ends[0], ends[1]) && countTags(ends[0]?.tags ?? ALL_TAGS) === 1) {
    throw new NsiError('unsupportedParameter', `Both ends are ${course.source}.`, { parameter: 'destSTP' });
  }
  const members = course.route.map((stp) => findMember(names, stp));
  const { avoid, tags, barred } = selectionLimits(names, course, endPorts);
  const portTags = new Map<string, TagSet>();
  const allow = (port: string, tags: TagSet): unknown =>
    portTags.set(port, intersectTags(portTags.get(port) ?? ALL_TAGS, tags));
  for (const { place, tags } of members) if (tags) allow(place, tags);
  for (const { port, tags } of barred) allow(port, subtractTags(ALL_TAGS, tags));

  const closed = [...portTags.keys()].filter((port) => portTags.get(port)?.length === 0);
  for (const port of closed) portTags.delete(port);

  const link = {
    id: LINK,
    connects: ends.map(({ port, tags }) => ({ port, tags: tags && formatTags(tags) })),
    bandwidth: capacity * BITS_PER_MEGABIT,
    // Some requesters list the ends in the route as well.
    route: members.map(({ place }) => place).filter((place) => !endPorts.includes(place)),
    avoid: [...avoid, ...closed],
    tags: tags && formatTags(tags),
    portTags: Array.from(portTags, ([port, tags]) => ({ port, tags: formatTags(tags) })),
    backup: isProtected(course) ? 'RiskDisjoint' : undefined,
  };
  const term = { start: start && formatTime(start), end: formatTime(end) };
  return { name: 'reserve', content: JSON.stringify({ ...CONTEXT, ...term, links: link }) };
}

/** The modify request that gives a connection another capacity and schedule. */
export function circuitChange({ start, end, capacity }: Criteria, now: number): Source {
  const term = { start: formatTime(start ?? now), end: formatTime(end) };
  const changes = { subject: LINK, bandwidth: capacity * BITS_PER_MEGABIT };
  return { name: 'reserve', content: JSON.stringify({ ...CONTEXT, type: 'Modify', ...term, changes }) };
}

function findMember(names: NmlNames, text: string): { place: string; tags: Stp['tags'] } {
  const { id, tags } = readStp(text);
  const [domain, another] = tags ? [] : names.domainsNamed(id);
  const place = names.portNamed(id) ?? (another ? undefined : domain?.id);
  if (place !== undefined) return { place, tags };
  throw new NsiError('badRouteMember', `The ero lists ${text}, which is no port or switch here.`, { stp: text });
}

function isProtected({ parameters }: Course): boolean {
  let asksForIt = false;
  for (const { type, value } of parameters) {
    // This one tells an aggregator how to call its children, and Selvedge has none.
    if (type === 'pathComputationAlgorithm') continue;
    if (type !== 'protection' || !/^(un)?protected$/i.test(value)) {
      const message = `The parameter ${type}=${value} is not supported. Only protection is: PROTECTED or UNPROTECTED.`;
      throw new NsiError('unsupportedParameter', message, { parameter: type });
    }
    asksForIt ||= /^protected$/i.test(value);
  }
  return asksForIt;
}

/** The course with the one VLAN that the plan gives each end. A path begins at the first end of its request. */
export function courseAsPlanned(names: NmlNames, course: Course, { links }: Plan): Course {
  const ports = links[0]?.paths[0]?.flatMap(portsOfHop) ?? [];
  const [source, destination] = [ports[0], ports.at(-1)].map((end, side) => {
    const { id } = readStp(side === 0 ? course.source : course.destination);
    return !end || names.isUntagged(end.port) ? id : `${id}?vlan=${end.tag}`;
  }) as [string, string];
  return { ...course, source, destination };
}

/** NSI lets a modification change the schedule and the capacity. Most requesters state the rest again, as it was. */
export function requireSameCourse(names: NmlNames, committed: Course, asked: Course): void {
  const keepsEnd = (side: 'source' | 'destination'): boolean => {
    const [was, is] = [findEnd(names, committed[side]), findEnd(names, asked[side])];
    return was.port === is.port && intersectTags(was.tags ?? ALL_TAGS, is.tags ?? ALL_TAGS).length > 0;
  };
  const keepsList = (list: 'route' | 'parameters' | 'inclusions' | 'exclusions'): boolean =>
    asked[list].length === 0 || isDeepStrictEqual(asked[list], committed[list]);
  const changed =
    (['source', 'destination'] as const).find((side) => !keepsEnd(side)) ??
    (['route', 'parameters', 'inclusions', 'exclusions'] as const).find((list) => !keepsList(list)) ??
    (asked.directionality === committed.directionality ? undefined : 'directionality');
  if (!changed) return;
  const message = `A modification may change the schedule and the capacity, but not the ${changed}.`;
  throw new NsiError('unsupportedParameter', message, { parameter: changed });
}
