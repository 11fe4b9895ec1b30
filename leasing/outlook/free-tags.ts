import { withEndTags } from '../../embedder/changes/revise.ts';
import { claimsOf } from '../../embedder/claims.ts';
import { type Booked, combined, Load } from '../../embedder/load.ts';
import { stretchesOf } from '../../embedder/paths/stretches.ts';
import type { Substrate } from '../../embedder/substrate.ts';
import { allowedTags } from '../../model/allowed-tags.ts';
import { bookedPaths } from '../../model/paths.ts';
import type { Plan } from '../../model/plan.ts';
import type { Request, RequestLink, StitchPort } from '../../model/request.ts';
import { ALL_TAGS, intersectTags, NO_TAGS, subtractTags, type TagSet, tagRange, uniteTags } from '../../model/tags.ts';

/**
 * The tags that a plan could have at one end of a link, with no other change to it. Every stretch of the link that
 * carries the same tag is taken to change with it, which may miss some tags but never gives one that does not fit.
 * The plan is for a `trial` of the request, which may ask for fewer tags at that end.
 */
export function tagsAlong(
  { substrate, booked }: { readonly substrate: Substrate; readonly booked: Booked },
  request: Request,
  trial: { readonly request: Request; readonly plan: Plan },
  link: RequestLink,
  end: StitchPort,
): TagSet {
  const { plan } = trial;
  // Two ends may share a port, so an end's tag cannot be told from its port alone.
  const tagOf = new Map(withEndTags(substrate, trial.request, plan).stitchPorts.map(({ id, tags }) => [id, tags?.[0]]));
  const tag = tagOf.get(end.id);
  if (tag === undefined) return NO_TAGS;
  const paths = plan.links.filter(({ id }) => id === link.id).flatMap(bookedPaths);
  const stretches = paths
    .flatMap((path) => stretchesOf(substrate, path))
    .map((one) => one.flatMap(({ ports }) => ports));
  const held = combined(booked, new Load(claimsOf(substrate, plan)));
  const wishes = [
    ...(link.constraints.portTags ?? []),
    ...request.stitchPorts.filter(({ id }) => tagOf.get(id) === tag && link.ends.some(({ element }) => element === id)),
  ];
  let free = link.constraints.tags ?? ALL_TAGS;
  for (const stretch of stretches.filter((ends) => ends[0]?.tag === tag)) {
    const ports = stretch.flatMap(({ port }) => substrate.portOf(port) ?? []);
    free = intersectTags(free, allowedTags(ports));
    for (const { scope } of ports) free = subtractTags(free, held.tags(substrate.scopeId(scope)));
    for (const { port, tags = ALL_TAGS } of wishes) {
      if (ports.some((one) => one === substrate.resolvePort(port))) free = intersectTags(free, tags);
    }
  }
  return uniteTags(free, tagRange(tag));
}
