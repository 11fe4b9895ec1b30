import { sharedTagIn } from '../../model/domain.ts';
import { localName } from '../../model/names.ts';
import { elementsOfPath, placesOf } from '../../model/paths.ts';
import type { Path, PlacedNode, Plan, RoutedLink } from '../../model/plan.ts';
import type { Reason } from '../../model/reason.ts';
import { type LinkSet, memberIds, type Request, type RequestLink } from '../../model/request.ts';
import { areApart, type Footprint } from '../paths/apart.ts';
import { cutAtBranches } from '../paths/trees.ts';
import type { Substrate } from '../substrate.ts';
import { hasLostBackup, unmetByLink, usablePart } from '../verify/constraints.ts';
import { type Ends, endsOf, footprintOfLink, placedEnds } from '../verify/ends.ts';
import { brokenSets, unmetByNode } from '../verify/requested.ts';

/** What a modify or a repair leaves where it is. */
export interface Kept {
  readonly nodes: ReadonlyMap<string, PlacedNode>;
  /** Links that need no search at all. */
  readonly settled: ReadonlyMap<string, RoutedLink>;
  /** Links that gain ends: their routes stay, if the new ends can be fitted around them. */
  readonly growing: ReadonlyMap<string, RoutedLink>;
  /** Of both kinds, those that are in an `Apart` set. */
  readonly apart: ReadonlyMap<string, Footprint>;
}

export const NOTHING_KEPT: Kept = { nodes: new Map(), settled: new Map(), growing: new Map(), apart: new Map() };

export function keptOf(substrate: Substrate, request: Request, plan: Plan, failed: ReadonlySet<string>): Kept {
  const placed = new Map(plan.nodes.map((node) => [node.id, node]));
  const nodes = new Map<string, PlacedNode>();
  for (const node of request.nodes) {
    for (const old of memberIds(node).flatMap((id) => placed.get(id) ?? []))
      if (![old.id, ...placesOf(old)].some((id) => failed.has(id)) && !unmetByNode(substrate, node, old))
        nodes.set(old.id, old);
  }
  const endsByElement = endsOf(substrate, request, nodes);
  const routed = new Map(plan.links.map((link) => [link.id, link]));
  const settled = new Map<string, RoutedLink>();
  const growing = new Map<string, RoutedLink>();
  const apart = new Map<string, Footprint>();
  for (const link of request.links) {
    const before = routed.get(link.id);
    const old = before && stillOfUse(substrate, link, before, hasLostBackup(plan, link.id), failed);
    const kept = old && refitted(substrate, link, old, endsByElement);
    if (!kept) continue;
    const sets = request.linkSets?.filter(({ links }) => links.includes(link.id)) ?? [];
    const own = sets.length > 0 && footprintOfLink(substrate, link, kept.link, endsByElement);
    // Of two links that are now to stay apart and do not, the later one moves.
    const clashes = ({ links, disjoint }: LinkSet): boolean =>
      links.some((id) => own && apart.has(id) && !areApart(substrate, own, apart.get(id) as Footprint, disjoint));
    if (sets.some(clashes)) continue;
    if (own) apart.set(link.id, own);
    (kept.isSettled ? settled : growing).set(link.id, kept.link);
  }
  return { nodes, settled, growing, apart };
}

const withoutBackup = ({ backup: _, ...link }: RoutedLink): RoutedLink => link;

/** What failures leave of a link, if it keeps the constraints that it now has. A path gives way to its backup. */
function stillOfUse(
  substrate: Substrate,
  link: RequestLink,
  before: RoutedLink,
  lostBackup: boolean,
  failed: ReadonlySet<string>,
): RoutedLink | undefined {
  const old = link.constraints.backup ? before : withoutBackup(before);
  if (unmetByLink(substrate, link, old, lostBackup)) return undefined;
  const works = (path: Path): boolean => !elementsOfPath(path).some((id) => failed.has(id));
  const { backup } = old;
  if (old.paths.every(works)) return !backup || works(backup) ? old : withoutBackup(old);
  if (backup && works(backup)) return { ...withoutBackup(old), paths: [backup] };
  // A tree loses only the pieces that have failed.
  return old.paths.length > 1 ? { ...old, paths: cutAtBranches(substrate, old.paths).filter(works) } : undefined;
}

/** The link without the paths that lead to none of its present ends. It is settled if it lacks no end. */
function refitted(
  substrate: Substrate,
  link: RequestLink,
  old: RoutedLink,
  ends: Ends,
): { link: RoutedLink; isSettled: boolean } | undefined {
  // A member that has no place yet may come to any of the link's sites, so all its paths may still be needed.
  if (link.ends.some(({ element }) => ends.get(element)?.includes(undefined)))
    return old.prebuilt || old.paths.length === 0 ? undefined : { link: old, isSettled: false };
  const part = usablePart(substrate, link, old, placedEnds(link, ends));
  return part && { link: part.link, isSettled: part.missing.length === 0 };
}

/** What the request asks of nodes that stay where they are, and that they could give only by moving. */
export function unmetInPlace(substrate: Substrate, request: Request, { nodes }: Kept): Reason[] {
  if (nodes.size === 0) return [];
  const reasons = brokenSets(request, nodes).map(({ id, kind, by = 'site' }): Reason => {
    const wish = kind === 'apart' ? `a ${by} for each of its nodes` : `one ${by} for all its nodes`;
    const message = `${localName(id)} needs ${wish}, but nodes that the slice already has do not move.`;
    return { code: 'affinity-unmet', message, element: id };
  });
  for (const { id, ends, sharedTag } of request.links) {
    if (sharedTag === undefined) continue;
    const elements = new Set(ends.map(({ element }) => element));
    for (const node of nodes.values()) {
      const isJoining = elements.has(node.group ?? node.id) && !node.interfaces.some(({ link }) => link === id);
      const domain = isJoining ? substrate.domainOf(node.domain) : undefined;
      if (!domain || sharedTagIn(domain, sharedTag) !== undefined) continue;
      const message = `${localName(node.id)} is in ${domain.name}, which does not offer shared VLAN ${sharedTag} for ${localName(id)}.`;
      reasons.push({
        code: 'shared-vlan-not-offered',
        message,
        element: node.id,
        domain: domain.id,
        needed: `${sharedTag}`,
      });
      break;
    }
  }
  return reasons;
}
