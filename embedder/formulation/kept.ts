import { portsOfHop } from '../../model/paths.ts';
import type { Hop, Path, PlacedNode, Plan, RoutedLink, TaggedPort } from '../../model/plan.ts';
import { memberId, type Request, type RequestLink, type RequestNode } from '../../model/request.ts';
import { hasTag, type TagSet } from '../../model/tags.ts';
import type { Terminal } from '../search/routing/query.ts';
import type { Substrate } from '../substrate.ts';

/** What a modify or a repair leaves where it is. */
export interface Kept {
  readonly nodes: ReadonlyMap<string, PlacedNode>;
  /** Links that need no search at all. */
  readonly settled: ReadonlyMap<string, RoutedLink>;
  /** Links that gain ends: their routes stay, if the new ends can be fitted around them. */
  readonly growing: ReadonlyMap<string, RoutedLink>;
}

export const NOTHING_KEPT: Kept = { nodes: new Map(), settled: new Map(), growing: new Map() };

/** An end of a link by its IRIs, which outlive the advertisements that they came from. */
export type End = { readonly domain: string } | { readonly port: string; readonly tags: TagSet | undefined };

export function memberIds({ id, group }: RequestNode): string[] {
  return group ? group.members.map((member) => memberId(id, member)) : [id];
}

export function endOf(substrate: Substrate, { domain, stitch }: Terminal): End {
  return stitch ? { port: stitch.port.id, tags: stitch.tags } : { domain: substrate.domain(domain).id };
}

export const isStar = (link: RoutedLink): boolean => link.paths.length > 1;

export function keptOf(substrate: Substrate, request: Request, plan: Plan, failed: ReadonlySet<string>): Kept {
  const placed = new Map(plan.nodes.map((node) => [node.id, node]));
  const nodes = new Map<string, PlacedNode>();
  const endsOf = new Map<string, (End | undefined)[]>();
  for (const node of request.nodes) {
    const ends = memberIds(node).map((id) => {
      const old = placed.get(id);
      if (old?.kind !== node.kind || failed.has(id) || failed.has(old.domain)) return undefined;
      nodes.set(id, old);
      return { domain: old.domain };
    });
    endsOf.set(node.id, ends);
  }
  for (const { id, port, tags } of request.stitchPorts) {
    endsOf.set(id, [{ port: substrate.resolvePort(port)?.advertised.id ?? port, tags }]);
  }

  const routed = new Map(plan.links.map((link) => [link.id, link]));
  const settled = new Map<string, RoutedLink>();
  const growing = new Map<string, RoutedLink>();
  for (const link of request.links) {
    const old = intact(link, routed.get(link.id), failed);
    if (!old || !keepsConstraints(substrate, link, old)) continue;
    const members = link.ends.flatMap(({ element }) => endsOf.get(element) ?? []);
    const ends = distinct(members.filter((end) => end !== undefined));
    const hasPending = members.includes(undefined);
    const adopted = adopt(old, ends);
    if (adopted?.missing.length === 0 && !hasPending) settled.set(link.id, { ...old, paths: adopted.paths });
    else if (adopted && isStar(old)) growing.set(link.id, old);
    else if (hasPending && !old.prebuilt) growing.set(link.id, old);
  }
  return { nodes, settled, growing };
}

/** A link may be asked for again under other constraints, as when a stitcher settles on another tag. */
function keepsConstraints(
  substrate: Substrate,
  { constraints }: RequestLink,
  { paths, tag, prebuilt }: RoutedLink,
): boolean {
  const { via = [], avoid = [], portTags = [], tags, maxHops = Number.POSITIVE_INFINITY, backup } = constraints;
  const idOf = (name: string): string => substrate.findDomain(name)?.id ?? substrate.resolvePort(name)?.id ?? name;
  const keptBy = (path: Path): boolean => {
    const ends = path.flatMap(portsOfHop);
    const passed = new Set([...path.map(({ domain }) => domain), ...ends.map(({ port }) => port)]);
    const carried = tag === undefined ? ends.map((end) => end.tag) : [tag];
    return (
      path.length <= maxHops &&
      // The path may be a backup that has taken over, and `via` does not apply to those.
      (backup !== undefined || via.every((name) => passed.has(idOf(name)))) &&
      !avoid.some((name) => passed.has(idOf(name))) &&
      (!tags || carried.every((tag) => hasTag(tags, tag))) &&
      portTags.every(({ port, tags }) => ends.every((end) => end.port !== idOf(port) || hasTag(tags, end.tag)))
    );
  };
  return prebuilt === true || paths.every(keptBy);
}

function distinct(ends: readonly End[]): End[] {
  return [...new Map(ends.map((end) => ['domain' in end ? end.domain : end, end])).values()];
}

/** What failures leave of a link. A star loses branches; a path gives way to its backup. */
function intact(link: RequestLink, old: RoutedLink | undefined, failed: ReadonlySet<string>): RoutedLink | undefined {
  if (old?.bandwidth !== link.bandwidth) return undefined;
  const works = (path: Path): boolean =>
    !path.some((hop) => [hop.domain, hop.in?.port, hop.out?.port].some((id) => id && failed.has(id)));
  const { backup, ...unprotected } = old;
  const paths = old.paths.filter(works);
  if (paths.length === old.paths.length) return !backup || works(backup) ? old : unprotected;
  if (backup && works(backup)) return { ...unprotected, paths: [backup] };
  return paths.length > 1 ? { ...old, paths } : undefined;
}

/**
 * The paths of a routed link that serve these ends, and the positions of the ends that they do not reach. Undefined
 * if the link would have to change its shape: only a star can gain or lose ends.
 */
export function adopt(link: RoutedLink, ends: readonly End[]): { paths: Path[]; missing: number[] } | undefined {
  const served = new Set<End>();
  const serve = (hop: Hop | undefined, port: TaggedPort | null | undefined): boolean => {
    const end = ends.find((end) =>
      'domain' in end
        ? !port && end.domain === hop?.domain
        : !served.has(end) && end.port === port?.port && (!end.tags || hasTag(end.tags, port.tag)),
    );
    if (end) served.add(end);
    return end !== undefined;
  };
  const paths = link.paths.filter((path) => {
    const startIsServed = serve(path[0], path[0]?.in);
    return serve(path.at(-1), path.at(-1)?.out) && (startIsServed || isStar(link));
  });
  const missing = [...ends.keys()].filter((index) => !served.has(ends[index] as End));
  const holds = isStar(link) && !link.prebuilt ? ends.length > 1 : paths.length > 0 && missing.length === 0;
  return holds ? { paths, missing } : undefined;
}
