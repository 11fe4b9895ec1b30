import { elementsOfPath, placesOf } from '../../model/paths.ts';
import type { Path, PlacedNode, Plan, RoutedLink } from '../../model/plan.ts';
import { memberIds, type Request } from '../../model/request.ts';
import type { Terminal } from '../search/routing/query.ts';
import type { Substrate } from '../substrate.ts';
import { adopt, distinct, type End, endsOf, facesRightWay, isStar } from '../verify/ends.ts';
import { hasLostBackup, unmetByLink, unmetByNode } from '../verify/requested.ts';

/** What a modify or a repair leaves where it is. */
export interface Kept {
  readonly nodes: ReadonlyMap<string, PlacedNode>;
  /** Links that need no search at all. */
  readonly settled: ReadonlyMap<string, RoutedLink>;
  /** Links that gain ends: their routes stay, if the new ends can be fitted around them. */
  readonly growing: ReadonlyMap<string, RoutedLink>;
}

export const NOTHING_KEPT: Kept = { nodes: new Map(), settled: new Map(), growing: new Map() };

export function endOf(substrate: Substrate, { domain, stitch }: Terminal): End {
  return stitch ? { port: stitch.port.id, tags: stitch.tags } : { domain: substrate.domain(domain).id };
}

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
  for (const link of request.links) {
    const before = routed.get(link.id);
    // A link may be asked for again under other constraints, as when a stitcher settles on another tag.
    const asked = before && (link.constraints.backup ? before : withoutBackup(before));
    const old = asked && !unmetByLink(substrate, link, asked, hasLostBackup(plan, link.id)) && intact(asked, failed);
    if (!old || !facesRightWay(link, old, endsByElement)) continue;
    const members = link.ends.flatMap(({ element }) => endsByElement.get(element) ?? []);
    const hasPending = members.includes(undefined);
    const adopted = adopt(old, distinct(members));
    if (adopted?.missing.length === 0 && !hasPending) settled.set(link.id, { ...old, paths: adopted.paths });
    else if (adopted && isStar(old)) growing.set(link.id, old);
    else if (hasPending && !old.prebuilt) growing.set(link.id, old);
  }
  return { nodes, settled, growing };
}

const withoutBackup = ({ backup: _, ...link }: RoutedLink): RoutedLink => link;

/** What failures leave of a link. A star loses branches; a path gives way to its backup. */
function intact(old: RoutedLink, failed: ReadonlySet<string>): RoutedLink | undefined {
  const works = (path: Path): boolean => !elementsOfPath(path).some((id) => failed.has(id));
  const { backup } = old;
  const paths = old.paths.filter(works);
  if (paths.length === old.paths.length) return !backup || works(backup) ? old : withoutBackup(old);
  if (backup && works(backup)) return { ...withoutBackup(old), paths: [backup] };
  return paths.length > 1 ? { ...old, paths } : undefined;
}
