import { isDeepStrictEqual } from 'node:util';
import { localName } from '../../model/names.ts';
import { portsOfHop } from '../../model/paths.ts';
import type { Path, Plan, RoutedLink } from '../../model/plan.ts';
import type { Reason } from '../../model/reason.ts';
import type { Request } from '../../model/request.ts';
import { cutAtBranches, Tree, type Vertex } from '../paths/trees.ts';
import type { Substrate } from '../substrate.ts';
import { hasLostBackup } from '../verify/constraints.ts';
import { oversizeWarnings } from './oversize.ts';
import { settingWarnings } from './settings.ts';

/** What the plan does that its owner may not expect. */
export function warningsOf(
  substrate: Substrate,
  request: Request,
  { nodes, links }: Pick<Plan, 'nodes' | 'links'>,
  previous: Plan | undefined,
): Reason[] {
  const warnings = oversizeWarnings(substrate, request.nodes, nodes).concat(
    settingWarnings(substrate, request, { nodes, links }),
  );
  const sitesOfGroup = new Map<string, Set<string>>();
  for (const { group, domain } of nodes)
    if (group) sitesOfGroup.set(group, (sitesOfGroup.get(group) ?? new Set()).add(domain));
  const keptApart = new Set(
    request.affinities.flatMap(({ kind, by, nodes }) => (kind === 'apart' && !by ? nodes : [])),
  );
  for (const { id, group } of request.nodes) {
    const sites = sitesOfGroup.get(id)?.size ?? 0;
    if (sites < 2 || group?.splittable || keptApart.has(id)) continue;
    warnings.push({
      code: 'group-split',
      message: `No one site holds ${localName(id)}, so it spans ${sites}.`,
      element: id,
    });
  }
  const before = new Map(previous?.links.map((link) => [link.id, link]));
  const guarded = new Set(request.links.flatMap(({ id, constraints }) => (constraints.backup ? id : [])));
  for (const link of links) {
    const old = before.get(link.id);
    const hadBackup =
      guarded.has(link.id) && (old?.backup !== undefined || (!!previous && hasLostBackup(previous, link.id)));
    const change = old && changeOf(substrate, old, link, hadBackup);
    if (change)
      warnings.push({ code: change.code, message: `${localName(link.id)} ${change.what}.`, element: link.id });
  }
  return warnings;
}

function changeOf(
  substrate: Substrate,
  old: RoutedLink,
  link: RoutedLink,
  hadBackup: boolean,
): { code: string; what: string } | undefined {
  if (old.backup && link.paths[0] === old.backup)
    return { code: 'backup-in-use', what: 'has switched to its backup, and has no other' };
  if (!stays(substrate, old, link) || old.tag !== link.tag)
    return { code: 'link-rerouted', what: 'has a new route or tag, because it could not keep the old one' };
  return hadBackup && !link.backup ? { code: 'backup-lost', what: 'has lost its backup to a failure' } : undefined;
}

/** Whether the ends that a link has both before and after are joined as they were. */
function stays(substrate: Substrate, old: RoutedLink, link: RoutedLink): boolean {
  if (link.tag !== undefined)
    return link.paths.some((path) => old.paths.some((before) => isDeepStrictEqual(path, before)));
  if (link.paths === old.paths) return true;
  const [before, after] = [old, link].map(({ paths }) => new Tree(substrate, cutAtBranches(substrate, paths))) as [
    Tree,
    Tree,
  ];
  const keyOf = (vertex: Vertex): string => (typeof vertex === 'string' ? vertex : `${vertex.port} ${vertex.tag}`);
  const now = new Map(after.vertices.map((vertex) => [keyOf(vertex), vertex]));
  const common = before.vertices.filter((vertex) => now.has(keyOf(vertex)));
  const portsOf = (paths: readonly Path[]): string[] => paths.flat().flatMap(portsOfHop).map(keyOf).sort();
  const joined = portsOf(before.between(common));
  return (
    joined.length > 0 &&
    isDeepStrictEqual(joined, portsOf(after.between(common.map((vertex) => now.get(keyOf(vertex)) as Vertex))))
  );
}
