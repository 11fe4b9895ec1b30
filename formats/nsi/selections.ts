import type { Domain } from '../../model/domain.ts';
import { readCount } from '../../model/scalars.ts';
import { ALL_TAGS, intersectTags, NO_TAGS, subtractTags, type TagSet, tagRange, uniteTags } from '../../model/tags.ts';
import type { NmlNames } from '../nml/names.ts';
import type { Course, Selection } from './connection.ts';
import { NsiError } from './errors.ts';
import { readStp } from './stp.ts';

/** Inclusions and exclusions, as the constraints of a link. */
export interface SelectionLimits {
  readonly avoid: readonly string[];
  /** The tags of the whole path. */
  readonly tags: TagSet | undefined;
  /** Tags that the path may not carry at a port. */
  readonly barred: readonly { readonly port: string; readonly tags: TagSet }[];
}

interface Selected {
  readonly domains: Domain[];
  readonly ports: { readonly port: string; readonly tags: TagSet | undefined }[];
  tags: TagSet | undefined;
}

/** With inclusions, a path may use only what they name, and its own ends. Exclusions are then taken out of that. */
export function selectionLimits(names: NmlNames, course: Course, ends: readonly string[]): SelectionLimits {
  const [included, excluded] = [selected(names, course.inclusions), selected(names, ownExclusions(names, course))];
  const avoid = [
    ...notIncluded(names, included, ends),
    ...excluded.domains.map(({ id }) => id),
    ...excluded.ports.filter(({ tags }) => !tags).map(({ port }) => port),
  ];
  const barred = [
    ...included.ports.flatMap(({ port, tags }) => (tags ? { port, tags: subtractTags(ALL_TAGS, tags) } : [])),
    ...excluded.ports.flatMap(({ port, tags }) => (tags ? { port, tags } : [])),
  ];
  const tags = (included.tags ?? excluded.tags) && subtractTags(included.tags ?? ALL_TAGS, excluded.tags ?? NO_TAGS);
  return { avoid, tags, barred };
}

/** An aggregator may hand on the exclusions of a whole path. Those in other organisations are met whatever is done here. */
function ownExclusions(names: NmlNames, { exclusions }: Course): Selection[] {
  return exclusions.map(({ type, conditions }) => ({
    type,
    conditions: conditions.filter(({ value }) => !names.isElsewhere(value) || names.portNamed(readStp(value).id)),
  }));
}

/** A domain that is included only through some of its ports may be entered and left only there. */
function notIncluded({ substrate }: NmlNames, { domains, ports }: Selected, ends: readonly string[]): string[] {
  if (domains.length + ports.length === 0) return [];
  const named = [...ends, ...ports.map(({ port }) => port)].flatMap((id) => substrate.portOf(id) ?? []);
  const open = new Set(named.flatMap((port) => [port, ...substrate.wiring.peersOf(port)]));
  const whole = new Set(domains);
  return substrate.domains.flatMap((domain, index) => {
    if (whole.has(domain)) return [];
    const own = substrate.portsAt(index);
    if (!own.some((port) => open.has(port))) return domain.id;
    const leadsOut = (port: (typeof own)[number]): boolean =>
      substrate.wiring.peersOf(port).some((far) => far.domain !== index && !whole.has(substrate.domain(far.domain)));
    return own.filter((port) => !open.has(port) && leadsOut(port)).map(({ id }) => id);
  });
}

/** Requesters do not agree on the names of the types, so a value is told by what it names. Only VLANs need a type. */
function selected(names: NmlNames, selections: readonly Selection[]): Selected {
  const found: Selected = { domains: [], ports: [], tags: undefined };
  for (const selection of selections) {
    if (/(^|[#/])vlan$/i.test(selection.type)) {
      found.tags = uniteTags(found.tags ?? NO_TAGS, tagsOf(selection));
      continue;
    }
    for (const { test, value } of selection.conditions) {
      const { id, tags } = readStp(value);
      const port = names.portNamed(id);
      const domains = port === undefined && !tags ? names.domainsNamed(id) : [];
      if (test !== 'eq' || (port === undefined && domains.length === 0)) throw unsupported(selection, value);
      if (port !== undefined) found.ports.push({ port, tags });
      found.domains.push(...domains);
    }
  }
  return found;
}

function tagsOf(selection: Selection): TagSet {
  let listed: TagSet = NO_TAGS;
  let between: TagSet | undefined;
  for (const { test, value } of selection.conditions) {
    const tag = readCount(value);
    if (tag === undefined) throw unsupported(selection, value);
    if (test === 'eq') listed = uniteTags(listed, tagRange(tag));
    else {
      const [low, high] = { lt: [0, tag - 1], lte: [0, tag], gt: [tag + 1, Infinity], gte: [tag, Infinity] }[test];
      between = intersectTags(between ?? ALL_TAGS, tagRange(low as number, high));
    }
  }
  return intersectTags(uniteTags(listed, between ?? NO_TAGS), ALL_TAGS);
}

function unsupported({ type }: Selection, value: string): NsiError {
  const rule = 'An inclusion or an exclusion may list STPs, switches and networks of this provider, or bound VLANs';
  return new NsiError('unsupportedParameter', `${rule}. "${value}", of type ${type}, does neither.`, {
    parameter: type,
  });
}
