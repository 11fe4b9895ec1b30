import { sharedTagIn } from '../../model/domain.ts';
import { bookedPaths, elementsOfPath, portsOfHop, wiresOfPath } from '../../model/paths.ts';
import type { Path, Plan, RoutedLink } from '../../model/plan.ts';
import { type RequestLink, sendsOf } from '../../model/request.ts';
import { hasTag } from '../../model/tags.ts';
import { membersOf } from '../indexing/classes.ts';
import { areApart, type Footprint, footprintOf } from '../paths/apart.ts';
import { latencyOf } from '../paths/figures.ts';
import { longestWay, spansOf } from '../paths/trees.ts';
import type { Substrate } from '../substrate.ts';
import { type Adoption, adopt, type End, meetsItsEnds } from './ends.ts';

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
  const { route = [], maxLatency, minimize } = constraints;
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
  if (minimize && ways.some((way) => !Number.isFinite(latencyOf(substrate, way)))) return 'sv:minimize';
  if (paths.some((path) => avoid.some((name) => passes(path, name)))) return 'sv:avoid';
  if (tags && ![routed, ...ports].every(({ tag }) => tag === undefined || hasTag(tags, tag))) return 'sv:tags';
  if (portTags.some(({ port, tags }) => ports.some((end) => end.port === idOf(port) && !hasTag(tags, end.tag))))
    return 'sv:portTags';
  if (!backup || routed.paths.every((path) => wiresOfPath(path).length === 0)) return undefined;
  if (!routed.backup) return lostBackup ? undefined : 'backup';
  const endDomains = [routed.backup[0], routed.backup.at(-1)].map((hop) => hop?.domain as string);
  const [main, spare] = ways.map((way) => footprintOf(substrate, way, endDomains)) as [Footprint, Footprint];
  const hasSameEnds = (path: Path): boolean => outlineOf(path) === outlineOf(routed.backup as Path);
  return routed.paths.every(hasSameEnds) && areApart(substrate, main, spare, backup) ? undefined : 'backup';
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

/** The part of a routed link that serves these ends, unless that part breaks a constraint that the whole kept. */
export function usablePart(
  substrate: Substrate,
  link: RequestLink,
  routed: RoutedLink,
  ends: readonly End[],
): (Adoption & { readonly link: RoutedLink }) | undefined {
  const adopted = meetsItsEnds(substrate, link, routed, ends) ? adopt(substrate, routed, ends) : undefined;
  if (!adopted) return undefined;
  const part = adopted.fitsAsItIs ? routed : { ...routed, paths: adopted.arranged(routed) };
  const lostBackup = adopted.fitsAsItIs && link.constraints.backup !== undefined && !routed.backup;
  return unmetByLink(substrate, link, part, lostBackup) ? undefined : { ...adopted, link: part };
}
