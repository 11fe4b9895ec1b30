import { addTo } from '../../model/collections.ts';
import type { Domain } from '../../model/domain.ts';
import { hostsOf } from '../../model/hardware.ts';
import { localName } from '../../model/names.ts';
import { nearest } from '../../model/nearest.ts';
import type { RequestNode } from '../../model/request.ts';
import type { IndexedPool, Substrate } from '../substrate.ts';
import { fold } from './directory.ts';

/** The ids of the domains, ports, pools and hosts that are in a class. */
type Members = ReadonlySet<string>;

const indexes = new WeakMap<Substrate, ReadonlyMap<string, Members>>();

/** A switch stands for its ports and pools. */
function placesOf({ switches, ports }: Domain, member: string): readonly string[] {
  const pools = switches?.find(({ id }) => id === member)?.pools;
  return pools ? ports.flatMap(({ id, device }) => (device === member ? id : [])).concat(pools) : [member];
}

/** By each class's IRI, and by its folded short name where no other class has that. */
function classesOf(substrate: Substrate): ReadonlyMap<string, Members> {
  const known = indexes.get(substrate);
  if (known) return known;
  const byId = new Map<string, Set<string>>();
  for (const domain of substrate.domains) {
    for (const [id, members] of Object.entries(domain.classes ?? {})) {
      const all = byId.get(id) ?? new Set();
      for (const member of members) for (const place of placesOf(domain, member)) all.add(place);
      byId.set(id, all);
    }
  }
  const byName = new Map<string, Members[]>();
  for (const [id, members] of byId) addTo(byName, fold(localName(id)), members);
  const index = new Map<string, Members>(byId);
  for (const [name, [only, other]] of byName) if (only && !other) index.set(name, only);
  indexes.set(substrate, index);
  return index;
}

export const hasClasses = (substrate: Substrate): boolean => classesOf(substrate).size > 0;

/** Undefined if the name is no class's. A domain, a port or a host of the same name comes first. */
export function membersOf(substrate: Substrate, name: string | undefined): Members | undefined {
  const classes = classesOf(substrate);
  const members = name === undefined || classes.size === 0 ? undefined : (classes.get(name) ?? classes.get(fold(name)));
  if (!members || name === undefined) return undefined;
  return substrate.findDomain(name) || substrate.resolvePort(name) || substrate.hosts.named(name)[0]
    ? undefined
    : members;
}

const classIds = (substrate: Substrate): string[] => [...classesOf(substrate).keys()].filter((id) => URL.canParse(id));

/** The IRIs of the classes that have this short name. */
export const classesCalled = (substrate: Substrate, name: string): string[] =>
  classIds(substrate).filter((id) => fold(localName(id)) === fold(name));

export const nearestClass = (substrate: Substrate, name: string): string | undefined =>
  nearest(localName(name), classIds(substrate), localName);

/** The classes that a node names: those that it must be in, and those that it must stay out of. */
export interface ClassWishes {
  /** The first of them that rules out a place, which is given by the ids of its domain, its pool and its host. */
  unmetAt(place: readonly (string | undefined)[]): { name: string; isAvoided: boolean } | undefined;
}

/** Undefined if the node names no class. A place is in a class if its domain, its pool or its host is. */
export function classWishesOf(
  substrate: Substrate,
  { domain, host, avoid = [] }: RequestNode,
): ClassWishes | undefined {
  const wishes = [domain, host, ...avoid].flatMap((name, position) => {
    const members = membersOf(substrate, name);
    return members ? { name: name as string, members, isAvoided: position >= 2 } : [];
  });
  if (wishes.length === 0) return undefined;
  return {
    unmetAt: (place) =>
      wishes.find(({ members, isAvoided }) => place.some((id) => members.has(id ?? '')) === isAvoided),
  };
}

/** Each host of a pool, as `unmetAt` takes it. */
export function placesIn(substrate: Substrate, { site, advertised }: IndexedPool): [string, string, string][] {
  return hostsOf(advertised).map(({ id }) => [substrate.domain(site).id, advertised.id, id]);
}
