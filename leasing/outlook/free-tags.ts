import { claimsOf } from '../../embedder/claims.ts';
import { type Booked, combined, Load } from '../../embedder/load.ts';
import { stretchesOf } from '../../embedder/paths/stretches.ts';
import type { Substrate } from '../../embedder/substrate.ts';
import { allowedTags } from '../../model/allowed-tags.ts';
import { bookedPaths } from '../../model/paths.ts';
import type { Plan } from '../../model/plan.ts';
import type { Request, RequestLink } from '../../model/request.ts';
import { ALL_TAGS, intersectTags, NO_TAGS, subtractTags, type TagSet, tagRange, uniteTags } from '../../model/tags.ts';

/**
 * The tags that a plan could have at one port of a link, with no other change to it. Every stretch of the link that
 * carries the same tag is taken to change with it, which may miss some tags but never gives one that does not fit.
 */
export function tagsAlong(
  { substrate, booked }: { readonly substrate: Substrate; readonly booked: Booked },
  { request, plan }: { readonly request: Request; readonly plan: Plan },
  link: RequestLink,
  port: string,
): TagSet {
  const paths = plan.links.filter(({ id }) => id === link.id).flatMap(bookedPaths);
  const stretches = paths
    .flatMap((path) => stretchesOf(substrate, path))
    .map((one) => one.flatMap(({ ports }) => ports));
  const tag = stretches.flat().find((end) => end.port === port)?.tag;
  if (tag === undefined) return NO_TAGS;

  const held = combined(booked, new Load(claimsOf(substrate, plan)));
  const wishes = [
    ...(link.constraints.portTags ?? []),
    ...request.stitchPorts.filter(({ id }) => link.ends.some(({ element }) => element === id)),
  ];
  let free = link.constraints.tags ?? ALL_TAGS;
  for (const stretch of stretches.filter((ends) => ends[0]?.tag === tag)) {
    const ports = stretch.flatMap((end) => substrate.portOf(end.port) ?? []);
    free = intersectTags(free, allowedTags(ports));
    for (const { scope } of ports) free = subtractTags(free, held.tags(substrate.scopeId(scope)));
    for (const { port, tags = ALL_TAGS } of wishes) {
      if (ports.some((one) => one === substrate.resolvePort(port))) free = intersectTags(free, tags);
    }
  }
  return uniteTags(free, tagRange(tag));
}
