import { bookedPaths } from '../../model/paths.ts';
import type { Path, PlacedNode, RoutedLink, TaggedPort } from '../../model/plan.ts';
import { endsInOrder, memberIds, type Request, type RequestLink, sendsOf } from '../../model/request.ts';
import { ALL_TAGS, countTags, hasTag, type TagSet } from '../../model/tags.ts';
import { type Attachments, anyOf, attachmentsOf } from '../indexing/attachments.ts';
import { type Footprint, footprintOf } from '../paths/apart.ts';
import { branchesOf, cutAtBranches, Tree, type Vertex, verticesOf } from '../paths/trees.ts';
import type { Terminal } from '../search/routing/query.ts';
import type { Substrate } from '../substrate.ts';

/** An end of a link: some nodes on one switch, or a stitch port. IRIs outlive the advertisements that they came from. */
export type End =
  | { readonly domain: string; readonly device: string; readonly ports: Attachments }
  | { readonly port: string; readonly tags?: TagSet | undefined };

/** Where each stitch port is, and each member of each node. A member that has no place is undefined. */
export type Ends = ReadonlyMap<string, readonly (End | undefined)[]>;

export function endsOf(
  substrate: Substrate,
  { nodes, stitchPorts, openflow }: Request,
  placed: ReadonlyMap<string, PlacedNode>,
): Ends {
  const endAt = ({ domain, pool: id }: PlacedNode): End => {
    const pool = substrate.poolOf(id);
    const device = pool ? substrate.switch(pool.switch).id : domain;
    return { domain, device, ports: pool && attachmentsOf(substrate, pool, openflow) };
  };
  const ends = new Map<string, (End | undefined)[]>();
  for (const node of nodes)
    ends.set(
      node.id,
      memberIds(node)
        .map((id) => placed.get(id))
        .map((member) => member && endAt(member)),
    );
  for (const { id, port, tags } of stitchPorts) ends.set(id, [{ port: substrate.resolvePort(port)?.id ?? port, tags }]);
  return ends;
}

export function endOf(substrate: Substrate, { domain, switch: at, ports, stitch }: Terminal): End {
  return stitch
    ? { port: stitch.port.id, tags: stitch.tags }
    : { domain: substrate.domain(domain).id, device: substrate.switch(at).id, ports };
}

/** A link's ends that have a place, with each switch once. */
export function placedEnds(link: RequestLink, ends: Ends): End[] {
  const placed = endsInOrder(link)
    .flatMap(({ element }) => ends.get(element) ?? [])
    .filter((end) => end !== undefined);
  const once = new Map<unknown, End>();
  for (const end of placed) {
    const key = 'device' in end ? end.device : end;
    const other = once.get(key);
    const isMixed = other && 'device' in other && 'device' in end && other.ports !== end.ports;
    once.set(key, isMixed ? { ...end, ports: anyOf([other.ports, end.ports]) } : end);
  }
  return [...once.values()];
}

export interface Adoption {
  /** Cut at every switch where the tree could branch. */
  readonly paths: readonly Path[];
  /** The positions of the ends that the paths do not reach. */
  readonly missing: readonly number[];
  /** Whether the link's own paths will do: none is left over, and none passes through an end. */
  readonly fitsAsItIs: boolean;
  /** The paths as a plan shows them, from the same root as `before` if that still branches. */
  arranged(before?: RoutedLink): readonly Path[];
}

/**
 * The part of a routed link that serves these ends. If failures have cut it in pieces, that is the piece with the most
 * ends. Undefined if nothing of it is of use, or if it lacks some ends and has no switch where it could branch.
 */
export function adopt(substrate: Substrate, link: RoutedLink, ends: readonly End[]): Adoption | undefined {
  if (link.tag !== undefined) return adoptVlan(substrate, link, ends);
  const whole = new Tree(substrate, cutAtBranches(substrate, link.paths));
  const vertices = verticesServing(whole, ends);
  let served: Vertex[] = [];
  for (let left = vertices.filter((vertex) => vertex !== undefined); left.length > served.length; ) {
    const piece = whole.reachedFrom(left[0] as Vertex);
    const inPiece = left.filter((vertex) => piece.has(vertex));
    if (inPiece.length > served.length) served = inPiece;
    left = left.filter((vertex) => !piece.has(vertex));
  }
  const paths = whole.between(served);
  const missing = [...ends.keys()].filter((index) => !served.includes(vertices[index] as Vertex));
  if (paths.length === 0 || (missing.length > 0 && (link.backup || branchesOf(substrate, paths).length === 0)))
    return undefined;
  const stated = new Tree(substrate, link.paths);
  const fitsAsItIs = paths.length === whole.paths.length && served.every((vertex) => stated.degreeOf(vertex) > 0);
  const arranged = (before?: RoutedLink): Path[] =>
    new Tree(substrate, paths).arranged(served, before && new Tree(substrate, before.paths).vertices[0]);
  return { paths, missing, fitsAsItIs, arranged };
}

/** A VLAN that uses no port stays on its switch. One that was built beforehand serves whole sites, and may have several. */
function adoptVlan(
  substrate: Substrate,
  { paths: all, prebuilt }: RoutedLink,
  ends: readonly End[],
): Adoption | undefined {
  const isAt = (end: End, [hop]: Path): boolean => {
    if (!('domain' in end) || end.domain !== hop?.domain) return false;
    const device = hop.inside?.[0]?.device ?? substrate.switches[substrate.domainIndexOf(hop.domain) ?? -1]?.id;
    // The end of a node whose pool has been withdrawn knows only its domain.
    return prebuilt || end.device === device || end.device === end.domain;
  };
  const paths = all.filter((path) => ends.some((end) => isAt(end, path)));
  const serves =
    paths.length > 0 && (prebuilt || ends.length === 1) && ends.every((end) => paths.some((path) => isAt(end, path)));
  return serves ? { paths, missing: [], fitsAsItIs: paths.length === all.length, arranged: () => paths } : undefined;
}

/**
 * Gives as many ends as can be one each of the ports that suit them. Several ends may share a port, so one that has
 * taken the only tag that suits another moves over. Those with the least choice of tags go first.
 */
export function matchEnds<E extends { readonly tags?: TagSet | undefined }>(
  ends: readonly E[],
  ports: readonly TaggedPort[],
  suits: (end: E, port: TaggedPort) => boolean,
): Map<E, TaggedPort> {
  const holders = new Map<TaggedPort, E>();
  const serve = (end: E, tried: Set<TaggedPort>): boolean => {
    const open = ports.filter((port) => !tried.has(port) && suits(end, port));
    for (const port of open) tried.add(port);
    const port = open.find((one) => !holders.has(one)) ?? open.find((one) => serve(holders.get(one) as E, tried));
    if (port) holders.set(port, end);
    return port !== undefined;
  };
  const choiceOf = ({ tags = ALL_TAGS }: E): number => countTags(tags);
  for (const end of ends.toSorted((a, b) => choiceOf(a) - choiceOf(b))) serve(end, new Set());
  return new Map([...holders].map(([port, end]) => [end, port]));
}

function verticesServing({ vertices }: Tree, ends: readonly End[]): (Vertex | undefined)[] {
  const matched = matchEnds(
    ends.filter((end) => 'port' in end),
    vertices.filter((vertex) => typeof vertex !== 'string'),
    ({ port, tags = ALL_TAGS }, at) => at.port === port && hasTag(tags, at.tag),
  );
  const switches = new Set(vertices);
  return ends.map((end) => ('port' in end ? matched.get(end) : switches.delete(end.device) ? end.device : undefined));
}

/** All that a link books, for keeping others apart from it. */
export function footprintOfLink(substrate: Substrate, link: RequestLink, routed: RoutedLink, ends: Ends): Footprint {
  const domainOf = (end: End): string | undefined =>
    'domain' in end ? end.domain : substrate.domains[substrate.portOf(end.port)?.domain ?? -1]?.id;
  return footprintOf(
    substrate,
    bookedPaths(routed),
    placedEnds(link, ends).flatMap((end) => domainOf(end) ?? []),
  );
}

/** Whether a link that is one path leaves its nodes by their own ports, and begins at the right end. */
export function meetsItsEnds(
  substrate: Substrate,
  link: RequestLink,
  routed: RoutedLink,
  ends: readonly End[],
): boolean {
  const [[path, second], [first]] = [routed.paths, ends];
  if (!first || !path || routed.tag !== undefined) return true;
  const isAttached = (end: End): boolean => {
    if (!('device' in end) || !end.ports) return true;
    const used = new Tree(substrate, bookedPaths(routed)).portsAt(end.device);
    // A wire that is no longer advertised is for `unadvertised` to report.
    const wired = used
      .flatMap(({ port }) => substrate.portOf(port)?.index ?? [])
      .filter((port) => substrate.countAtPort[port]);
    return wired.every((port) => end.ports?.has(port));
  };
  if (!second && !ends.every(isAttached)) return false;
  // A `route` and what each end `sends` count from the first end.
  if (!link.constraints.route && !sendsOf(link)) return true;
  const [start] = verticesOf(substrate, path);
  return 'device' in first ? start === first.device : typeof start !== 'string' && start.port === first.port;
}
