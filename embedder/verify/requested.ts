import { sum } from '../../model/collections.ts';
import type { Component, PoolMeasure } from '../../model/domain.ts';
import { sharedTagIn } from '../../model/domain.ts';
import { hasHardwareType, serves } from '../../model/hardware.ts';
import { localName } from '../../model/names.ts';
import { bookedPaths, elementsOfPath, portsOfHop, wiresOfPath } from '../../model/paths.ts';
import type { Path, PlacedNode, Plan, RoutedLink } from '../../model/plan.ts';
import type { Reason } from '../../model/reason.ts';
import {
  type Affinity,
  memberIds,
  type Request,
  type RequestLink,
  type RequestNode,
  sendsOf,
} from '../../model/request.ts';
import { hasTag } from '../../model/tags.ts';
import { type Exposed, sharedBy } from '../apart.ts';
import { classWishesOf, membersOf } from '../classes.ts';
import { latencyOf } from '../figures.ts';
import type { Substrate } from '../substrate.ts';
import { longestWay, spansOf } from '../trees.ts';
import { type Adoption, adopt, type End, type Ends, endsOf, exposed, facesRightWay, placedEnds } from './ends.ts';

/** What the request asks for and the plan does not give. */
export function unmetWishes(substrate: Substrate, request: Request, plan: Plan): Reason[] {
  const reasons: Reason[] = [];
  const note = (element: string, wish: string | undefined): void => {
    if (!wish) return;
    const message = `The plan does not give ${localName(element)} the ${wish} that it asks for.`;
    reasons.push({ code: 'constraint-unmet', message, element });
  };
  const placed = new Map(plan.nodes.map((node) => [node.id, node]));
  for (const node of request.nodes)
    for (const id of memberIds(node)) note(id, unmetByNode(substrate, node, placed.get(id)));
  const ends = endsOf(substrate, request, placed);
  for (const { id, by } of brokenSets(request, placed)) note(id, by ? 'hosts' : 'sites');
  const routed = new Map(plan.links.map((link) => [link.id, link]));
  for (const link of request.links) {
    const given = routed.get(link.id);
    const joins = given && joinsJustItsEnds(substrate, link, given, ends);
    note(link.id, joins ? unmetByLink(substrate, link, given, hasLostBackup(plan, link.id)) : 'ends');
  }
  for (const { id, links, disjoint } of reasons.length === 0 ? (request.linkSets ?? []) : []) {
    const members = request.links
      .filter((link) => links.includes(link.id))
      .map((link) => exposed(substrate, link, routed.get(link.id) as RoutedLink, ends));
    if (members.some((a, index) => members.slice(0, index).some((b) => sharedBy(substrate, a, b, disjoint))))
      note(id, 'disjoint paths');
  }
  return reasons;
}

/** The sets of nodes that the placed members break. A volume and its node are a set that stays in one site. */
export function brokenSets({ nodes, links, affinities }: Request, placed: ReadonlyMap<string, PlacedNode>): Affinity[] {
  const volumes = new Set(nodes.flatMap(({ id, kind }) => (kind === 'volume' ? id : [])));
  const storage = links
    .filter(({ ends }) => ends.some(({ element }) => volumes.has(element)))
    .map(({ id, ends }): Affinity => ({ id, kind: 'together', nodes: ends.map(({ element }) => element) }));
  const sets = [...affinities, ...storage];
  const members = new Map(sets.length > 0 ? nodes.map((node) => [node.id, memberIds(node)]) : []);
  return sets.filter(({ kind, by, nodes }) => {
    const present = nodes.flatMap((node) => members.get(node) ?? []).flatMap((member) => placed.get(member) ?? []);
    const places = present.map((member) => member[by ?? 'domain']);
    const expected = kind === 'apart' ? places.length : Math.min(1, places.length);
    return places.includes(undefined) || new Set(places).size !== expected;
  });
}

/** The part of a routed link that serves these ends, unless that part breaks a constraint that the whole kept. */
export function usablePart(
  substrate: Substrate,
  link: RequestLink,
  routed: RoutedLink,
  ends: readonly End[],
): (Adoption & { readonly link: RoutedLink }) | undefined {
  const adopted = facesRightWay(substrate, link, routed, ends) ? adopt(substrate, routed, ends) : undefined;
  if (!adopted) return undefined;
  const part = adopted.fitsAsItIs ? routed : { ...routed, paths: adopted.arranged(routed) };
  const lostBackup = adopted.fitsAsItIs && link.constraints.backup !== undefined && !routed.backup;
  return unmetByLink(substrate, link, part, lostBackup) ? undefined : { ...adopted, link: part };
}

/** A path that closes a loop counts as left over. */
function joinsJustItsEnds(substrate: Substrate, link: RequestLink, given: RoutedLink, ends: Ends): boolean {
  const wanted = placedEnds(link, ends);
  const adopted = adopt(substrate, given, wanted);
  return (
    wanted.length === 0 ||
    (adopted?.missing.length === 0 && adopted.fitsAsItIs && facesRightWay(substrate, link, given, wanted))
  );
}

export function unmetByNode(
  substrate: Substrate,
  node: RequestNode,
  placed: PlacedNode | undefined,
): string | undefined {
  if (placed?.kind !== node.kind) return 'place';
  // Once a domain is withdrawn, nothing says which names were its own.
  const isHere = (name: string): boolean => substrate.findDomain(name)?.id === placed.domain;
  const isPlace = (name: string | undefined): name is string => name !== undefined && !membersOf(substrate, name);
  const isAdvertised = substrate.domainOf(placed.domain) !== undefined;
  const isElsewhere = isPlace(node.domain) && isAdvertised && !isHere(node.domain);
  if (isElsewhere || node.avoid?.some(isHere)) return 'site';
  const isPinnedHere = (name: string): boolean =>
    substrate.hosts.named(name).some(({ advertised }) => advertised.id === placed.host);
  const isWithdrawn = placed.host !== undefined && !substrate.hosts.of(placed.host);
  if (isPlace(node.host) && !isWithdrawn && !isPinnedHere(node.host)) return 'host';
  const outOfClass = classWishesOf(substrate, node)?.unmetAt([placed.domain, placed.pool, placed.host]);
  if (outOfClass && isAdvertised && !isWithdrawn) return 'site';
  const holder = placed.host === undefined ? substrate.poolOf(placed.pool) : substrate.hosts.of(placed.host);
  if (node.hardwareType !== undefined && holder && !hasHardwareType(holder.advertised, node.hardwareType))
    return 'hardware type';
  if (node.components && !coversAll(placed.components ?? [], node.components)) return 'components';
  const isShort = (measure: PoolMeasure): boolean => (node.size?.[measure] ?? 0) > (placed.charge[measure] ?? Infinity);
  return (Object.keys(node.size ?? {}) as PoolMeasure[]).some(isShort) ? 'size' : undefined;
}

/** What is wanted of a model counts against what is wanted of its kind too, so no component is counted twice. */
function coversAll(given: readonly Component[], wants: readonly Component[]): boolean {
  const count = (components: readonly Component[]): number => sum(components.map((one) => one.count));
  return wants.every((wanted) => {
    const suitable = given.filter((one) => serves(one, wanted));
    const rivals = wants.filter((other) => given.every((one) => !serves(one, other) || suitable.includes(one)));
    return count(suitable) >= count(rivals);
  });
}

/** Only a failure leaves a protected link without its backup, and the plan then warns of it. */
export function hasLostBackup({ warnings }: Plan, link: string): boolean {
  return warnings.some(({ code, element }) => element === link && (code === 'backup-lost' || code === 'backup-in-use'));
}

/** The first constraint that the link's paths break. Whether they reach its ends is for `adopt` to say. */
export function unmetByLink(
  substrate: Substrate,
  link: RequestLink,
  routed: RoutedLink,
  lostBackup: boolean,
): string | undefined {
  const { bandwidth, sharedTag, constraints } = link;
  const { route = [], maxLatency } = constraints;
  const { via = [], avoid = [], portTags = [], tags, maxHops = Number.POSITIVE_INFINITY, backup } = constraints;
  if (routed.bandwidth !== bandwidth || `${routed.sends}` !== `${sendsOf(link)}`) return 'bandwidth';
  const isOnVlan = ({ domain: id }: Path[number]): boolean => {
    const domain = substrate.domainOf(id);
    const wanted = typeof sharedTag === 'string' ? domain && sharedTagIn(domain, sharedTag) : sharedTag;
    return wanted === (routed.siteTags?.[id] ?? routed.tag);
  };
  if (sharedTag !== undefined && !(routed.prebuilt && routed.paths.flat().every(isOnVlan))) return 'shared VLAN';
  if (routed.prebuilt) return undefined;
  const idOf = (name: string): string => substrate.findDomain(name)?.id ?? substrate.resolvePort(name)?.id ?? name;
  const idsOf = (name: string): ReadonlySet<string> => membersOf(substrate, name) ?? new Set([idOf(name)]);
  const passes = (path: Path, name: string): boolean => {
    const ids = idsOf(name);
    return elementsOfPath(path).some((id) => ids.has(id));
  };
  const paths = bookedPaths(routed);
  const ports = paths.flat().flatMap(portsOfHop);
  // Limits on length hold between any two ends, and for the backup too.
  const ways = routed.backup ? [routed.paths, [routed.backup]] : [routed.paths];
  const hopsOf = (way: readonly Path[]): number =>
    way.length > 1 ? 1 + longestWay(spansOf(substrate, way, substrate.arcCrossings)) : (way[0]?.length ?? 0);
  if (Number.isFinite(maxHops) && ways.some((way) => hopsOf(way) > maxHops)) return 'sv:maxHops';
  // A backup that has taken over need not pass the vias.
  if (!lostBackup && !via.every((name) => routed.paths.some((path) => passes(path, name)))) return 'sv:via';
  if (!lostBackup && !routed.paths.every((path) => passesInOrder(path, route.map(idsOf)))) return 'sv:route';
  if (maxLatency !== undefined && ways.some((way) => latencyOf(substrate, way) > maxLatency)) return 'sv:maxLatency';
  if (paths.some((path) => avoid.some((name) => passes(path, name)))) return 'sv:avoid';
  if (tags && ![routed, ...ports].every(({ tag }) => tag === undefined || hasTag(tags, tag))) return 'sv:tags';
  if (portTags.some(({ port, tags }) => ports.some((end) => end.port === idOf(port) && !hasTag(tags, end.tag))))
    return 'sv:portTags';
  if (!backup || routed.paths.every((path) => wiresOfPath(path).length === 0)) return undefined;
  if (!routed.backup) return lostBackup ? undefined : 'backup';
  const endDomains = [routed.backup[0], routed.backup.at(-1)].map((hop) => hop?.domain as string);
  const [main, spare] = ways.map((way): Exposed => ({ paths: way, endDomains })) as [Exposed, Exposed];
  const hasSameEnds = (path: Path): boolean => outlineOf(path) === outlineOf(routed.backup as Path);
  return routed.paths.every(hasSameEnds) && !sharedBy(substrate, main, spare, backup) ? undefined : 'backup';
}

/** A domain is passed for as long as the path is in it, so it may be named before or after its own ports. */
function passesInOrder(path: Path, places: readonly ReadonlySet<string>[]): boolean {
  let passed = 0;
  for (const hop of path) {
    for (const port of [undefined, ...portsOfHop(hop).map(({ port }) => port)])
      while (places[passed]?.has(hop.domain) || places[passed]?.has(port ?? '')) passed++;
  }
  return passed === places.length;
}

const outlineOf = (path: Path): string =>
  `${path[0]?.domain} ${path[0]?.in?.port} ${path.at(-1)?.domain} ${path.at(-1)?.out?.port}`;
