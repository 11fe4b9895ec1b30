import { sum } from '../../model/collections.ts';
import type { Component, PoolMeasure } from '../../model/domain.ts';
import { hasHardwareType, serves } from '../../model/hardware.ts';
import { localName } from '../../model/names.ts';
import type { PlacedNode, Plan, RoutedLink } from '../../model/plan.ts';
import type { Reason } from '../../model/reason.ts';
import { type Affinity, memberIds, type Request, type RequestLink, type RequestNode } from '../../model/request.ts';
import { membersOf } from '../indexing/classes.ts';
import { areApart } from '../paths/apart.ts';
import type { Substrate } from '../substrate.ts';
import { hasLostBackup, unmetByLink } from './constraints.ts';
import { adopt, type Ends, endsOf, footprintOfLink, meetsItsEnds, placedEnds } from './ends.ts';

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
      .map((link) => footprintOfLink(substrate, link, routed.get(link.id) as RoutedLink, ends));
    if (members.some((a, index) => members.slice(0, index).some((b) => !areApart(substrate, a, b, disjoint))))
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

/** A path that closes a loop counts as left over. */
function joinsJustItsEnds(substrate: Substrate, link: RequestLink, given: RoutedLink, ends: Ends): boolean {
  const wanted = placedEnds(link, ends);
  const adopted = adopt(substrate, given, wanted);
  return (
    wanted.length === 0 ||
    (adopted?.missing.length === 0 && adopted.fitsAsItIs && meetsItsEnds(substrate, link, given, wanted))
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
