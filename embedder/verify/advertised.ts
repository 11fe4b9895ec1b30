import { allowedTags } from '../../model/allowed-tags.ts';
import { prebuiltTags } from '../../model/domain.ts';
import { hostsOf, suits } from '../../model/hardware.ts';
import { elementsOfPath, portsOfHop, switchHopsOf, wiresOfPath } from '../../model/paths.ts';
import type { Path, PlacedNode, Plan, RoutedLink } from '../../model/plan.ts';
import type { Reason } from '../../model/reason.ts';
import type { Request, RequestNode } from '../../model/request.ts';
import { canJoin } from '../../model/services.ts';
import { hasTag } from '../../model/tags.ts';
import { formatBandwidth } from '../../model/units.ts';
import { fastestPortOf, portSpeed, speedOf } from '../indexing/link-speed.ts';
import { Tree } from '../paths/trees.ts';
import { visitsOf } from '../paths/visits.ts';
import type { Substrate } from '../substrate.ts';

type Lack = readonly [what: string, where: Pick<Reason, 'domain' | 'port' | 'host'>];

/** The pools, hosts, domains, ports, wires and tags of a plan that the advertisements do not offer at all. */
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
  const asked = new Map(request?.nodes.map((node) => [node.id, node]));
  const lackOfSpeed = speedCheck(substrate, links, request);
  for (const node of nodes) {
    const lack = nodeLack(substrate, node, asked.get(node.group ?? node.id)) ?? lackOfSpeed(node);
    if (lack) note(node.id, [lack, { domain: node.domain, ...(node.host && { host: node.host }) }]);
  }
  for (const link of links) {
    for (const paths of link.backup ? [link.paths, [link.backup]] : [link.paths]) {
      const lacks = paths
        .flatMap((path) => path.map((_, position) => lackAt(substrate, link, path, position)))
        .filter((lack) => !!lack);
      for (const lack of lacks.length > 0 ? lacks : stretchLacks(substrate, paths, isPinned)) note(link.id, lack);
    }
    if (link.paths.length > 1 && !link.prebuilt)
      for (const lack of branchLacks(substrate, link.paths)) note(link.id, lack);
  }
  return reasons;
}

/** A link that passes the pool's fastest port is charged there, and needs no check of its own. */
function speedCheck(
  substrate: Substrate,
  links: Plan['links'],
  request?: Request,
): (node: PlacedNode) => string | undefined {
  const speeds = new Map(request?.links.map((link) => [link.id, speedOf(link)]));
  return ({ pool: id, interfaces }) => {
    const pool = substrate.poolOf(id);
    const port = pool && fastestPortOf(substrate, pool);
    const passes = (link: string): boolean =>
      links.some((one) => one.id === link && one.paths.flatMap(elementsOfPath).includes(port?.id as string));
    const tooFast = port && interfaces.find(({ link }) => (speeds.get(link) ?? 0) > portSpeed(port) && !passes(link));
    return tooFast && `A port of ${formatBandwidth(speeds.get(tooFast.link) ?? 0)} for the pool ${id}`;
  };
}

function nodeLack(substrate: Substrate, node: PlacedNode, asked: RequestNode | undefined): string | undefined {
  const pool = substrate.poolOf(node.pool);
  if (!pool) return `The pool ${node.pool}`;
  const listed = node.host === undefined ? undefined : substrate.hosts.of(node.host);
  if (node.host !== undefined && listed?.pool !== pool) return `The host ${node.host}`;
  // A node that was placed before its pool listed hosts has none.
  const host = listed?.advertised ?? (pool.advertised.hosts ? undefined : hostsOf(pool.advertised)[0]);
  return host && asked && !suits(host, pool.advertised, asked) ? `The type and size of ${host.id}` : undefined;
}

function lackAt(substrate: Substrate, link: RoutedLink, path: Path, position: number): Lack | undefined {
  const hop = path[position] as Path[number];
  const where = { domain: hop.domain };
  const domain = substrate.domainOf(hop.domain);
  if (!domain) return [`The domain ${hop.domain}`, where];
  const tag = link.siteTags?.[hop.domain] ?? link.tag;
  if (tag !== undefined && !hasTag(link.prebuilt ? prebuiltTags(domain) : domain.localTags, tag))
    return [`Tag ${tag} in ${hop.domain}`, where];
  for (const { port, tag } of portsOfHop(hop)) {
    const offered = substrate.portOf(port);
    if (!offered || substrate.domain(offered.domain) !== domain) return [`The port ${port}`, { ...where, port }];
    if (!hasTag(offered.tags, tag)) return [`Tag ${tag} on ${port}`, { ...where, port }];
  }
  for (const { in: entry, out } of switchHopsOf(hop)) {
    const [one, other] = [entry, out].map((end) => end && substrate.portOf(end.port)?.advertised);
    if (one && other && !canJoin(one, other)) return [`A service that joins ${one.id} to ${other.id}`, where];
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
function* stretchLacks(
  substrate: Substrate,
  paths: readonly Path[],
  isPinned: (port: string) => boolean,
): Generator<Lack> {
  for (const crossings of visitsOf(substrate, paths).stretches) {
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

/** Paths meet only in a multipoint domain, and on ports that it can join. */
function* branchLacks(substrate: Substrate, paths: readonly Path[]): Generator<Lack> {
  const tree = new Tree(substrate, paths);
  for (const ends of tree.vertices.map((vertex) => tree.portsAt(vertex))) {
    const ports = ends.flatMap(({ port }) => substrate.portOf(port) ?? []);
    const [first, second] = ports;
    if (!first || !second) continue;
    const domain = substrate.domain(first.domain).id;
    if (!substrate.canBranch(first.switch)) yield [`Multipoint in ${domain}`, { domain }];
    const stranger = ports.find((port) => ports.some(({ advertised }) => !canJoin(advertised, port.advertised)));
    if (stranger) yield [`A service that joins ${stranger.id} to the other branches`, { domain, port: stranger.id }];
  }
}
