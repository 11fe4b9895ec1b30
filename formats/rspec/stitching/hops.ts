import { limitsOfLink } from '../../../embedder/formulation/bindings.ts';
import type { Booked } from '../../../embedder/load.ts';
import { stretchesOf } from '../../../embedder/paths/stretches.ts';
import type { IndexedPort, Substrate } from '../../../embedder/substrate.ts';
import { allowedTags } from '../../../model/allowed-tags.ts';
import type { Domain } from '../../../model/domain.ts';
import type { Path } from '../../../model/plan.ts';
import type { RequestLink } from '../../../model/request.ts';
import { ALL_TAGS, intersectTags, subtractTags, type TagSet, tagRange, uniteTags } from '../../../model/tags.ts';
import { aggregateOf, managerOf, portUrn } from '../../../model/urn.ts';

export interface RoutedHop {
  readonly port: string;
  readonly urn: string;
  readonly domain: Domain;
  readonly aggregate: string;
}

/** Hops that carry one tag. */
export interface Stretch {
  readonly hops: readonly RoutedHop[];
  readonly tag: number;
  /** Every tag that is free all along it. */
  readonly free: TagSet;
}

/**
 * A path as the stretches that a client reserves. The wire between a rack's compute and its switch is inside one
 * aggregate, so it has no hops. `held` is whatever else holds tags, this request's other circuits included.
 */
export function stretchesOfPath(network: Substrate, link: RequestLink, path: Path, held: readonly Booked[]): Stretch[] {
  const limits = limitsOfLink(network, link);
  const aggregateAt = (position: number): string | undefined => {
    const domain = network.findDomain(path[position]?.domain ?? '');
    return path[position] && domain && aggregateOf(managerOf(domain));
  };
  return stretchesOf(network, path).flatMap((crossings) => {
    const ends = crossings.flatMap(({ position, ports }) =>
      ports.map((end) => ({ position, end, indexed: network.portOf(end.port) as IndexedPort })),
    );
    const tag = ends[0]?.end.tag;
    const crossed = ends.map(({ indexed }) => indexed);
    const allowed = [allowedTags(crossed), ...crossed.map(({ index }) => limits.portTags.get(index) ?? ALL_TAGS)];
    const taken = crossed.flatMap(({ scope }) => held.map((booked) => booked.tags(network.scopeId(scope))));
    const hops = ends.flatMap(({ position, end, indexed }) => {
      const aggregate = aggregateAt(position) as string;
      const isInner = aggregate === aggregateAt(position + (end === path[position]?.in ? -1 : 1));
      return isInner
        ? []
        : { port: end.port, urn: portUrn(indexed.advertised), domain: network.domain(indexed.domain), aggregate };
    });
    if (tag === undefined || hops.length === 0) return [];
    const free = taken.reduce(subtractTags, allowed.reduce(intersectTags, limits.tags));
    return { hops, tag, free: uniteTags(free, tagRange(tag)) };
  });
}
