import { allowedTags } from '../../model/allowed-tags.ts';
import { prebuiltTags } from '../../model/domain.ts';
import { bookedPaths, portsOfHop, switchHopsOf, wiresOfPath } from '../../model/paths.ts';
import type { Path, Plan, RoutedLink } from '../../model/plan.ts';
import type { Reason } from '../../model/reason.ts';
import type { Request } from '../../model/request.ts';
import { hasTag } from '../../model/tags.ts';
import { stretchesOf } from '../stretches.ts';
import type { Substrate } from '../substrate.ts';

type Lack = readonly [what: string, where: Pick<Reason, 'domain' | 'port'>];

/** The pools, domains, ports, wires and tags of a plan that the advertisements do not offer at all. */
export function unadvertised(substrate: Substrate, { nodes, links }: Plan, request?: Request): Reason[] {
  const pinned = new Set(
    request?.stitchPorts.flatMap(({ port, tags }) => (tags && substrate.resolvePort(port)?.id) ?? []),
  );
  // With no request to say which tags were asked for, any of them may have been.
  const isPinned = (port: string): boolean => !request || pinned.has(port);
  const reasons: Reason[] = [];
  const note = (element: string, [what, where]: Lack): void => {
    reasons.push({ code: 'no-longer-advertised', message: `${what} is no longer advertised.`, element, ...where });
  };
  for (const { id, pool, domain } of nodes) if (!substrate.poolOf(pool)) note(id, [`The pool ${pool}`, { domain }]);
  for (const link of links) {
    for (const path of bookedPaths(link)) {
      const lacks = path.flatMap((_, position) => [lackAt(substrate, link, path, position)].filter((lack) => !!lack));
      for (const lack of lacks.length > 0 ? lacks : stretchLacks(substrate, path, isPinned)) note(link.id, lack);
    }
  }
  return reasons;
}

function lackAt(substrate: Substrate, { tag, prebuilt }: RoutedLink, path: Path, position: number): Lack | undefined {
  const hop = path[position] as Path[number];
  const where = { domain: hop.domain };
  const domain = substrate.domainOf(hop.domain);
  if (!domain) return [`The domain ${hop.domain}`, where];
  if (tag !== undefined && !hasTag(prebuilt ? prebuiltTags(domain) : domain.localTags, tag))
    return [`Tag ${tag} in ${hop.domain}`, where];
  for (const { port, tag } of portsOfHop(hop)) {
    const offered = substrate.portOf(port);
    if (!offered || substrate.domain(offered.domain) !== domain) return [`The port ${port}`, { ...where, port }];
    if (!hasTag(offered.tags, tag)) return [`Tag ${tag} on ${port}`, { ...where, port }];
  }
  for (const { in: entry, out } of switchHopsOf(hop)) {
    if (
      entry &&
      out &&
      entry.tag !== out.tag &&
      !(substrate.translatesAt(entry.port) || substrate.translatesAt(out.port))
    )
      return [`Translation from tag ${entry.tag} to ${out.tag} in ${hop.domain}`, where];
  }
  const next = path[position + 1];
  for (const ends of wiresOfPath(next ? [hop, { domain: next.domain, in: next.in, out: null }] : [hop])) {
    const [from, to] = ends.map(({ port }) => substrate.portOf(port));
    if (from && to && !substrate.wiring.isWire(from, to))
      return [`The wire from ${from.id} to ${to.id}`, { ...where, port: from.id }];
  }
  return undefined;
}

/** Each stretch has one tag, which its ports allow, and at most one domain that insists on picking it. */
function* stretchLacks(substrate: Substrate, path: Path, isPinned: (port: string) => boolean): Generator<Lack> {
  for (const crossings of stretchesOf(substrate, path)) {
    const ends = crossings.flatMap(({ ports }) => ports);
    const allowed = allowedTags(
      ends.flatMap(({ port }) => substrate.portOf(port) ?? []),
      ends.some(({ port }) => isPinned(port)),
    );
    const stray = ends.find(({ tag }) => tag !== ends[0]?.tag || !hasTag(allowed, tag));
    if (stray) yield [`Tag ${stray.tag} on ${stray.port}`, { port: stray.port }];
    const [, picker] = crossings.flatMap(({ domain }) => (domain && !domain.acceptsLabels ? domain.id : []));
    if (picker) yield [`Taking the tag of another domain in ${picker}`, { domain: picker }];
  }
}
