import { mapPorts } from '../../model/paths.ts';
import type { Path, RoutedLink, TaggedPort } from '../../model/plan.ts';
import { type Request, sendsOf } from '../../model/request.ts';
import type { TagSet } from '../../model/tags.ts';
import type { Kept } from '../formulation/kept.ts';
import { withFigures } from '../paths/figures.ts';
import { pathThrough } from '../paths/trees.ts';
import type { Assignment, ChosenTag } from '../search/answer.ts';
import { type Layout, type Leg, type PendingLink, type Problem, prebuiltTag } from '../search/problem.ts';
import type { Route } from '../search/routing/route.ts';
import type { Substrate } from '../substrate.ts';
import { adopt, endOf } from '../verify/ends.ts';

/** For each port of each new stretch, and for each new link inside a domain: the tags that it could have had. */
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
  const assembly: Assembly = { substrate, choices: new Map(), ...assignment };
  const routed = new Map(links.map((link) => [link.requested.id, withFigures(substrate, linkOf(assembly, link))]));
  return {
    links: request.links.map(({ id }) => routed.get(id) ?? withFigures(substrate, kept.settled.get(id) as RoutedLink)),
    choices: assembly.choices,
  };
}

function linkOf(assembly: Assembly, link: PendingLink): RoutedLink {
  const { substrate, placements, layouts, tags, choices } = assembly;
  const sends = sendsOf(link.requested);
  const asked = { id: link.requested.id, bandwidth: link.requested.bandwidth, ...(sends && { sends }) };
  const insideDomain = (domain: number): Path => [{ domain: substrate.domain(domain).id, in: null, out: null }];
  const sites = link.units.flatMap(({ index }) => placements[index] ?? []).map(({ pool }) => pool.site);
  const tag = prebuiltTag(substrate, link, sites[0]);
  if (tag !== undefined) {
    const used = [...new Set(sites)].sort((a, b) => a - b);
    const others = used
      .map((site) => [substrate.domain(site).id, prebuiltTag(substrate, link, site) ?? tag] as const)
      .filter(([, own]) => own !== tag);
    const siteTags = others.length > 0 && { siteTags: Object.fromEntries(others) };
    return { ...asked, paths: used.map(insideDomain), tag, prebuilt: true, ...siteTags };
  }
  const { terminals, keptPaths, legs } = layouts[link.index] as Layout;
  const [main, second] = legs;
  const local = main?.route?.stretches.find(({ ports }) => ports.length === 0);
  if (main && local) {
    const chosen = tags.get(local) as ChosenTag;
    const { domain, switch: at } = main.from;
    // A VLAN is on its domain's main switch unless the hop says otherwise.
    const inside = at === domain ? {} : { inside: [{ device: substrate.switch(at).id, in: null, out: null }] };
    const link = { ...asked, paths: [insideDomain(domain).map((hop) => ({ ...hop, ...inside }))], tag: chosen.tag };
    choices.set(link, chosen.choices);
    return link;
  }
  if (main && second?.protects) {
    const path = pathOf(assembly, main);
    return { ...asked, paths: [path], backup: withEndsOf(path, pathOf(assembly, second), substrate) };
  }
  if (main && !link.kept && !main.from.branch) return Object.assign(asked, { paths: [pathOf(assembly, main)] });
  const pieces = { ...link.kept, ...asked, paths: [...keptPaths, ...legs.map((leg) => pathOf(assembly, leg))] };
  const ends = terminals.map((terminal) => endOf(substrate, terminal));
  if (link.kept && !main && adopt(substrate, link.kept, ends)?.fitsAsItIs) return link.kept;
  return { ...pieces, paths: adopt(substrate, pieces, ends)?.arranged(link.kept) ?? [] };
}

function pathOf({ substrate, tags, choices }: Assembly, { route, from }: Leg): Path {
  const ports: (TaggedPort | null)[] = from.stitch ? [] : [null];
  const { stretches, arcs } = route as Route;
  for (const stretch of stretches) {
    const { tag, choices: allowed } = tags.get(stretch) as ChosenTag;
    for (const { id } of stretch.ports) {
      const end = { port: id, tag };
      ports.push(end);
      choices.set(end, allowed);
    }
  }
  const switches = [from.switch, ...arcs.map((arc) => substrate.arcHead[arc])].map((at) => substrate.switch(at));
  return pathThrough(
    switches.map(({ id, domain }, position) => ({
      domain: substrate.domain(domain).id,
      device: id,
      in: ports[2 * position] ?? null,
      out: ports[2 * position + 1] ?? null,
    })),
  );
}

/** At a stitch port of a translating switch, a backup keeps the tag that the far side already uses. */
function withEndsOf(path: Path, backup: Path, substrate: Substrate): Path {
  const ends = new Map([
    [backup[0]?.in, path[0]?.in],
    [backup.at(-1)?.out, path.at(-1)?.out],
  ]);
  return backup.map((hop) =>
    mapPorts(hop, (end) => (ends.has(end) && substrate.translatesAt(end.port) && ends.get(end)) || end),
  );
}
