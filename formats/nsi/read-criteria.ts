import { readCount } from '../../model/scalars.ts';
import { childOf, childrenOf, textOf, type XmlElement } from '../../ontology/xml.ts';
import { VLAN_SERVICE } from '../nml/namespaces.ts';
import type { Course, Criteria, Selection } from './connection.ts';
import { NsiError } from './errors.ts';
import { POINT_TO_POINT } from './namespaces.ts';
import {
  missing,
  optionalBoolean,
  optionalChild,
  optionalCount,
  optionalText,
  optionalTime,
  required,
  requiredText,
  unreadable,
} from './read-call.ts';

/** Every lease ends, so a connection with no end is booked for twenty years, and its confirmation says so. */
const INDEFINITE = 20 * 365 * 24 * 3_600_000;
/** The schema makes a version an `int`. */
const LAST_VERSION = 2 ** 31 - 1;
const TESTS = ['lt', 'lte', 'gt', 'gte', 'eq'] as const;
const COURSE = [
  'directionality',
  'symmetricPath',
  'sourceSTP',
  'destSTP',
  'ero',
  'parameter',
  'inclusion',
  'exclusion',
];

/** What a `reserve` asks for. One that modifies a connection states only what differs from the `committed` version. */
export function readCriteria(reserve: XmlElement, now: number, committed?: Criteria): Criteria {
  refuseOthers(reserve, ['connectionId', 'globalReservationId', 'description', 'criteria']);
  const criteria = required(reserve, 'criteria');
  refuseOthers(criteria, ['schedule', 'serviceType', 'p2ps', 'capacity']);
  const p2ps = committed && !childOf(criteria, 'p2ps') ? undefined : required(criteria, 'p2ps', POINT_TO_POINT);
  const capacity = optionalCount(p2ps, 'capacity') ?? optionalCount(criteria, 'capacity') ?? committed?.capacity;
  if (capacity === undefined) throw missing(p2ps ?? criteria, 'capacity');

  // An absent time stays as it is. One that is nil means "now" for the start, and "for good" for the end.
  const schedule = optionalChild(criteria, 'schedule');
  refuseOthers(schedule, ['startTime', 'endTime']);
  const start = childOf(schedule, 'startTime') ? optionalTime(schedule, 'startTime') : committed?.start;
  const end = childOf(schedule, 'endTime') ? optionalTime(schedule, 'endTime') : committed?.end;
  return {
    version: versionOf(criteria, committed),
    serviceType: serviceTypeOf(criteria) ?? committed?.serviceType ?? VLAN_SERVICE,
    start,
    end: end ?? Math.max(start ?? now, now) + INDEFINITE,
    capacity,
    course: p2ps ? readCourse(p2ps) : (committed as Criteria).course,
  };
}

/** OpenNSA's client always sends 0, which on a modification is taken as "the next". */
function versionOf(criteria: XmlElement, committed: Criteria | undefined): number {
  const { version: text } = criteria.attributes;
  const stated = readCount(text);
  if (text !== undefined && (stated ?? Infinity) >= LAST_VERSION) throw unreadable(criteria, 'a version from 0', text);
  if (!committed) return stated ?? 1;
  if (!stated) return committed.version + 1;
  if (stated > committed.version) return stated;
  const message = `The version must be above the committed one, ${committed.version}, but it is ${stated}.`;
  throw new NsiError('unsupportedParameter', message, { parameter: 'version' });
}

/** Networks publish the VLAN service under several dates and names, but each has EVTS in it. */
function serviceTypeOf(criteria: XmlElement): string | undefined {
  const type = optionalText(criteria, 'serviceType');
  if (type === undefined || /\bEVTS\b/i.test(type)) return type;
  const message = `The only serviceType on offer is ${VLAN_SERVICE}, not ${type}.`;
  throw new NsiError('unsupportedParameter', message, { parameter: 'serviceType' });
}

function readCourse(p2ps: XmlElement): Course {
  refuseOthers(p2ps, ['capacity', ...COURSE]);
  const ero = optionalChild(p2ps, 'ero');
  refuseOthers(ero, ['orderedSTP']);
  const members = childrenOf(ero).map(readMember);
  return {
    source: requiredText(p2ps, 'sourceSTP'),
    destination: requiredText(p2ps, 'destSTP'),
    directionality: optionalText(p2ps, 'directionality') ?? 'Bidirectional',
    symmetricPath: optionalBoolean(p2ps, 'symmetricPath'),
    route: members.sort((a, b) => a.order - b.order).map(({ stp }) => stp),
    parameters: childrenOf(p2ps, 'parameter').map((one) => ({ type: typeOf(one), value: textOf(one).trim() })),
    inclusions: childrenOf(p2ps, 'inclusion').map(readSelection),
    exclusions: childrenOf(p2ps, 'exclusion').map(readSelection),
  };
}

function readMember(member: XmlElement): { order: number; stp: string } {
  const order = readCount(member.attributes.order);
  if (order === undefined) throw missing(member, 'order that is a whole number');
  return { order, stp: requiredText(member, 'stp') };
}

function readSelection(selection: XmlElement): Selection {
  refuseOthers(selection, TESTS);
  const conditions = TESTS.flatMap((test) =>
    childrenOf(selection, test).map((condition) => ({ test, value: textOf(condition).trim() })),
  );
  if (conditions.length === 0) throw missing(selection, 'condition, such as eq');
  return { type: typeOf(selection), conditions };
}

function typeOf(element: XmlElement): string {
  const type = element.attributes.type?.trim();
  if (type) return type;
  throw missing(element, 'type');
}

/** The schemas let anything be added here, and what is added may be a demand. */
function refuseOthers(parent: XmlElement | undefined, known: readonly string[]): void {
  const other = childrenOf(parent).find(({ local }) => !known.includes(local));
  if (!parent || !other) return;
  const message = `The ${other.local} in ${parent.local}, on line ${other.line}, is not supported.`;
  throw new NsiError('unsupportedParameter', message, { parameter: other.local });
}
