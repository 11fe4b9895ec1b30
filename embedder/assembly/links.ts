import type { Hop, Path, RoutedLink, TaggedPort } from '../../model/plan.ts';
import type { Request } from '../../model/request.ts';
import type { TagSet } from '../../model/tags.ts';
import type { Kept } from '../formulation/kept.ts';
import type { Assignment, ChosenTag } from '../search/answer.ts';
import { type Layout, type Leg, type PendingLink, type Problem, prebuiltTag } from '../search/problem.ts';
import type { Route } from '../search/routing/prefix.ts';
import type { Substrate } from '../substrate.ts';

/** For the first port of each new stretch, and for each new link inside a domain: the tags that it could have had. */
export type TagChoices = Map<TaggedPort | RoutedLink, TagSet>;

interface Assembly extends Assignment {
  readonly substrate: Substrate;
  readonly choices: TagChoices;
}

export function routedLinks(
  { substrate, links }: Problem,
  assignment: Assignment,
  request: Request,
  kept: Kept,
): { links: RoutedLink[]; choices: TagChoices } {
  const assembly: Assembly = { ...assignment, substrate, choices: new Map() };
  const routed = new Map(links.map((link) => [link.requested.id, linkOf(assembly, link)]));
  return {
    links: request.links.map(({ id }) => (routed.get(id) ?? kept.settled.get(id)) as RoutedLink),
    choices: assembly.choices,
  };
}

function linkOf(assembly: Assembly, link: PendingLink): RoutedLink {
  const { substrate, placements, layouts, tags, choices } = assembly;
  const { id, bandwidth } = link.requested;
  const insideDomain = (domain: number): Path => [{ domain: substrate.domain(domain).id, in: null, out: null }];
  const sites = link.units.flatMap(({ index }) => placements[index] ?? []).map(({ pool }) => pool.site);
  const tag = prebuiltTag(substrate, link, sites[0]);
  if (tag !== undefined) {
    return { id, bandwidth, paths: [...new Set(sites)].sort((a, b) => a - b).map(insideDomain), tag, prebuilt: true };
  }
  const { keptPaths, legs } = layouts[link.index] as Layout;
  const [main, second] = legs;
  const local = main?.route?.stretches.find(({ ports }) => ports.length === 0);
  if (main && local) {
    const chosen = tags.get(local) as ChosenTag;
    const link = { id, bandwidth, paths: [insideDomain(main.from.domain)], tag: chosen.tag };
    choices.set(link, chosen.choices);
    return link;
  }
  if (main && second?.protects) {
    const path = pathOf(assembly, main);
    return { id, bandwidth, paths: [path], backup: withEndsOf(path, pathOf(assembly, second), substrate) };
  }
  return { ...link.kept, id, bandwidth, paths: [...keptPaths, ...legs.map((leg) => pathOf(assembly, leg))] };
}

function pathOf({ substrate, tags, choices }: Assembly, { route, from }: Leg): Path {
  const ports: (TaggedPort | null)[] = from.stitch ? [] : [null];
  const { stretches, arcs } = route as Route;
  for (const stretch of stretches) {
    const { tag, choices: allowed } = tags.get(stretch) as ChosenTag;
    const first = ports.length;
    for (const { id } of stretch.ports) ports.push({ port: id, tag });
    choices.set(ports[first] as TaggedPort, allowed);
  }
  const domains = [from.domain, ...arcs.map((arc) => substrate.arcHead[arc] as number)];
  return domains.map((domain, hop) => ({
    domain: substrate.domain(domain).id,
    in: ports[2 * hop] ?? null,
    out: ports[2 * hop + 1] ?? null,
  }));
}

/** At a stitch port of a translating domain, a backup keeps the tag that the far side already uses. */
function withEndsOf(path: Path, backup: Path, substrate: Substrate): Path {
  const [first, last] = [path[0], path.at(-1)] as [Hop, Hop];
  return backup.map((hop, index) => {
    if (!substrate.findDomain(hop.domain)?.translates) return hop;
    return index === 0 ? { ...hop, in: first.in } : index === backup.length - 1 ? { ...hop, out: last.out } : hop;
  });
}
