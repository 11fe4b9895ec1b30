import type { Hop, Path, RoutedLink, TaggedPort } from '../../model/plan.ts';
import type { Request } from '../../model/request.ts';
import type { TagSet } from '../../model/tags.ts';
import type { Kept } from '../formulation/kept.ts';
import { type Leg, type PendingLink, prebuiltTag } from '../search/problem.ts';
import type { Route } from '../search/routing/prefix.ts';
import type { SearchState } from '../search/state.ts';

/** For the first port of each new stretch, and for each new link inside a domain: the tags that it could have had. */
export type TagChoices = Map<TaggedPort | RoutedLink, TagSet>;

export function routedLinks(state: SearchState, request: Request, kept: Kept, choices: TagChoices): RoutedLink[] {
  const routed = new Map(state.problem.links.map((link) => [link.requested.id, linkOf(state, link, choices)]));
  return request.links.map(({ id }) => (routed.get(id) ?? kept.settled.get(id)) as RoutedLink);
}

function linkOf(state: SearchState, link: PendingLink, choices: TagChoices): RoutedLink {
  const { substrate, tags } = state;
  const { id, bandwidth } = link.requested;
  const insideDomain = (domain: number): Path => [{ domain: substrate.domain(domain).id, in: null, out: null }];
  const tag = prebuiltTag(substrate, link);
  if (tag !== undefined) {
    const domains = new Set(link.anchors.map(({ pool }) => pool.site));
    return { id, bandwidth, paths: [...domains].sort((a, b) => a - b).map(insideDomain), tag, prebuilt: true };
  }
  const { keptPaths = [], legs = [] } = link.layout ?? {};
  const [main, second] = legs;
  const local = main?.route?.stretches.find(({ ports }) => ports.length === 0);
  if (main && local) {
    const link = { id, bandwidth, paths: [insideDomain(main.from.domain)], tag: tags.tagOf(local) };
    choices.set(link, tags.choicesFor(local));
    return link;
  }
  if (main && second?.protects) {
    const path = pathOf(state, main, choices);
    return { id, bandwidth, paths: [path], backup: withEndsOf(path, pathOf(state, second, choices), state) };
  }
  return { ...link.kept, id, bandwidth, paths: [...keptPaths, ...legs.map((leg) => pathOf(state, leg, choices))] };
}

function pathOf({ substrate, tags }: SearchState, { route, from }: Leg, choices: TagChoices): Path {
  const ports: (TaggedPort | null)[] = from.stitch ? [] : [null];
  const { stretches, arcs } = route as Route;
  for (const stretch of stretches) {
    const tag = tags.tagOf(stretch);
    const first = ports.length;
    for (const { id } of stretch.ports) ports.push({ port: id, tag });
    choices.set(ports[first] as TaggedPort, tags.choicesFor(stretch));
  }
  const domains = [from.domain, ...arcs.map((arc) => substrate.arcHead[arc] as number)];
  return domains.map((domain, hop) => ({
    domain: substrate.domain(domain).id,
    in: ports[2 * hop] ?? null,
    out: ports[2 * hop + 1] ?? null,
  }));
}

/** At a stitch port of a translating domain, a backup keeps the tag that the far side already uses. */
function withEndsOf(path: Path, backup: Path, { substrate }: SearchState): Path {
  const [first, last] = [path[0], path.at(-1)] as [Hop, Hop];
  return backup.map((hop, index) => {
    if (!substrate.findDomain(hop.domain)?.translates) return hop;
    return index === 0 ? { ...hop, in: first.in } : index === backup.length - 1 ? { ...hop, out: last.out } : hop;
  });
}
