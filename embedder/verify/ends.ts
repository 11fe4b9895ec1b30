import type { Hop, Path, PlacedNode, RoutedLink, TaggedPort } from '../../model/plan.ts';
import { endsInOrder, memberIds, type Request, type RequestLink, sendsOf } from '../../model/request.ts';
import { hasTag, type TagSet } from '../../model/tags.ts';
import type { Substrate } from '../substrate.ts';

/** An end of a link by its IRIs, which outlive the advertisements that they came from. */
export type End = { readonly domain: string } | { readonly port: string; readonly tags: TagSet | undefined };

export const isStar = (link: RoutedLink): boolean => link.paths.length > 1;

/** Where each stitch port is, and each member of each node. A member that has no place is undefined. */
export function endsOf(
  substrate: Substrate,
  { nodes, stitchPorts }: Request,
  placed: ReadonlyMap<string, PlacedNode>,
): Map<string, (End | undefined)[]> {
  const ends = new Map<string, (End | undefined)[]>(
    nodes.map((node) => [node.id, memberIds(node).map((id) => placed.get(id))]),
  );
  for (const { id, port, tags } of stitchPorts) ends.set(id, [{ port: substrate.resolvePort(port)?.id ?? port, tags }]);
  return ends;
}

/** A link's ends, with each site once. */
export function distinct(ends: readonly (End | undefined)[]): End[] {
  return [
    ...new Map(
      ends.filter((end) => end !== undefined).map((end) => ['domain' in end ? end.domain : end, end]),
    ).values(),
  ];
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

/** A `route` and what each end `sends` count from a link's first end, so its path must begin there. */
export function facesRightWay(
  link: RequestLink,
  { paths }: RoutedLink,
  ends: ReadonlyMap<string, readonly (End | undefined)[]>,
): boolean {
  if (!link.constraints.route && !sendsOf(link)) return true;
  const [end] = ends.get(endsInOrder(link)[0]?.element ?? '') ?? [];
  const hop = paths[0]?.[0];
  return !end || ('domain' in end ? !hop?.in && hop?.domain === end.domain : hop?.in?.port === end.port);
}
