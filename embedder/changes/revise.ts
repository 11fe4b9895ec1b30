import { addTo, groupBy } from '../../model/collections.ts';
import { localName } from '../../model/names.ts';
import { bookedPaths, elementsOfPath } from '../../model/paths.ts';
import type { Path, Plan, RoutedLink, TaggedPort } from '../../model/plan.ts';
import type { Reason } from '../../model/reason.ts';
import { type Request, type RequestLink, type StitchPort, sendsOf } from '../../model/request.ts';
import { ALL_TAGS, formatTags, hasTag, intersectTags, parseTags, tagRange, uniteTags } from '../../model/tags.ts';
import type { ProducedLabel } from '../../model/workflow.ts';
import { claimsOf, overdrawn } from '../claims.ts';
import { speedLimitOf, speedOf } from '../indexing/link-speed.ts';
import { type Booked, claimsBeyond, combined, Load } from '../load.ts';
import type { Substrate } from '../substrate.ts';
import { hasLostBackup } from '../verify/constraints.ts';
import { matchEnds } from '../verify/ends.ts';

/**
 * The request with each stitch port pinned to the tag that the plan gives it, unless the request now rules that tag out.
 * The equipment behind a stitch port is not ours to configure, so a circuit that came back on another tag would be down.
 */
export function withEndTags(substrate: Substrate, request: Request, plan: Plan): Request {
  if (request.stitchPorts.length === 0) return request;
  const stitchPorts = new Map(request.stitchPorts.map((stitch) => [stitch.id, stitch]));
  const routed = new Map(plan.links.map((link) => [link.id, link]));
  const ids = new Map(request.stitchPorts.map(({ port }) => [port, substrate.resolvePort(port)?.id]));
  const idOf = (port: string): string => ids.get(port) ?? substrate.resolvePort(port)?.id ?? port;
  for (const { id, ends, constraints } of request.links) {
    const stitches = ends.flatMap(({ element }) => stitchPorts.get(element) ?? []);
    const suits = (stitch: StitchPort, { port, tag }: TaggedPort): boolean => {
      if (idOf(stitch.port) !== port) return false;
      const atPort = constraints.portTags?.filter((limit) => idOf(limit.port) === port) ?? [];
      return [stitch, constraints, ...atPort].every(({ tags = ALL_TAGS }) => hasTag(tags, tag));
    };
    for (const [stitch, { tag }] of matchEnds(stitches, outerPorts(routed.get(id)), suits))
      stitchPorts.set(stitch.id, { ...stitch, tags: tagRange(tag), ...(!stitch.tags && { isUnasked: true }) });
  }
  return { ...request, stitchPorts: [...stitchPorts.values()] };
}

/** A stretch that stays has the choices of its old plan. Its producer may no longer pick one that the request rules out. */
export function withinAskedTags(substrate: Substrate, request: Request, plan: Plan): Plan {
  const stitchPorts = new Map(request.stitchPorts.map((stitch) => [stitch.id, stitch]));
  const links = new Map(request.links.map((link) => [link.id, link]));
  const portsOf = new Map<string, string[]>();
  for (const { produces, consumes } of plan.workflow.steps)
    for (const { label, ports } of [...produces, ...consumes]) for (const port of ports) addTo(portsOf, label, port);

  const narrowed = (produced: ProducedLabel, { ends, constraints }: RequestLink): ProducedLabel => {
    const idOf = (port: string): string => substrate.resolvePort(port)?.id ?? port;
    const stitches = ends
      .flatMap(({ element }) => stitchPorts.get(element) ?? [])
      .filter(({ tags = ALL_TAGS }) => hasTag(tags, produced.planned));
    // Where two ends share a port and the planned tag suits both, the stretch may be either's.
    const atEnds = groupBy(stitches, ({ port }) => idOf(port)).map((sharing) => ({
      port: sharing[0].port,
      tags: sharing.map(({ tags = ALL_TAGS }) => tags).reduce(uniteTags),
    }));
    const onStretch = [...(constraints.portTags ?? []), ...atEnds].filter(({ port }) =>
      portsOf.get(produced.label)?.includes(idOf(port)),
    );
    const limits = [constraints, ...onStretch].flatMap(({ tags }) =>
      tags && hasTag(tags, produced.planned) ? [tags] : [],
    );
    const allowed = limits.length > 0 && parseTags(produced.allowed);
    return allowed ? { ...produced, allowed: formatTags(limits.reduce(intersectTags, allowed)) } : produced;
  };
  const steps = plan.workflow.steps.map((step) => {
    const link = links.get(step.element);
    return link ? { ...step, produces: step.produces.map((produced) => narrowed(produced, link)) } : step;
  });
  return { ...plan, workflow: { steps } };
}

/** The ports at which a link leaves the federation. */
export function outerPorts(link: RoutedLink | undefined): TaggedPort[] {
  return (link?.paths ?? []).flatMap((path) => [path[0]?.in ?? [], path.at(-1)?.out ?? []].flat());
}

/**
 * The plan with each link at the bandwidth that is now asked for, wherever its route has room for that. Undefined if no
 * link can be resized in place.
 */
export function resizedInPlace(substrate: Substrate, booked: Booked, request: Request, plan: Plan): Plan | undefined {
  const asked = new Map(request.links.map((link) => [link.id, link]));
  const claimsOfLink = (link: RoutedLink) => claimsOf(substrate, { nodes: [], links: [link] });
  const staying = plan.links.filter(({ id }) => asked.has(id));
  const changes = staying.flatMap((old) => {
    const link = resized(old, asked.get(old.id) as RequestLink);
    return link ? { old, link, more: claimsBeyond(claimsOfLink(link), claimsOfLink(old)) } : [];
  });
  if (changes.length === 0) return undefined;
  const held = new Load(claimsOf(substrate, { nodes: [], links: staying }));
  // What one link gives up may be the room that another needs.
  for (const { old, link } of changes) held.remove(claimsBeyond(claimsOfLink(old), claimsOfLink(link)));
  const speedLimits = speedLimitsOf(substrate, plan);
  const granted = new Map<RoutedLink, RoutedLink>();
  for (const { old, link, more } of changes) {
    const isTooFast = speedOf(asked.get(link.id) as RequestLink) > (speedLimits.get(link.id) ?? Infinity);
    if (isTooFast || overdrawn(substrate, combined(booked, held), more).length > 0) continue;
    held.add(more);
    granted.set(old, link);
  }
  return granted.size > 0 ? { ...plan, links: plan.links.map((link) => granted.get(link) ?? link) } : undefined;
}

/** By link, the speed of the slowest pool that has a node on it. A link inside a site passes no port that could say so. */
function speedLimitsOf(substrate: Substrate, { nodes }: Plan): Map<string, number> {
  const limits = new Map<string, number>();
  for (const node of nodes) {
    const pool = substrate.poolOf(node.pool);
    const limit = pool ? speedLimitOf(substrate, pool) : Infinity;
    for (const { link } of node.interfaces) limits.set(link, Math.min(limits.get(link) ?? Infinity, limit));
  }
  return limits;
}

function resized({ sends: old, ...link }: RoutedLink, asked: RequestLink): RoutedLink | undefined {
  const [{ bandwidth }, sends] = [asked, sendsOf(asked)];
  return link.bandwidth === bandwidth && `${old}` === `${sends}`
    ? undefined
    : { ...link, bandwidth, ...(sends && { sends }) };
}

/**
 * The request without the backups of the links that failures have cut, and a warning for each. A circuit that runs
 * unprotected is better than one that stays down for want of two disjoint paths. Undefined if there is no such link.
 */
export function withoutBackups(
  request: Request,
  plan: Plan,
  failed?: ReadonlySet<string>,
): { request: Request; warnings: Reason[] } | undefined {
  const isCut = (path: Path): boolean => elementsOfPath(path).some((element) => failed?.has(element));
  const cut = new Set(
    plan.links.flatMap((link) =>
      (link.backup || hasLostBackup(plan, link.id)) && bookedPaths(link).every(isCut) ? link.id : [],
    ),
  );
  const warnings: Reason[] = [];
  const links = request.links.map((link) => {
    const { backup, ...constraints } = link.constraints;
    if (!backup || !cut.has(link.id)) return link;
    warnings.push({
      code: 'backup-lost',
      message: `${localName(link.id)} has lost its backup to a failure.`,
      element: link.id,
    });
    return { ...link, constraints };
  });
  return warnings.length > 0 ? { request: { ...request, links }, warnings } : undefined;
}
