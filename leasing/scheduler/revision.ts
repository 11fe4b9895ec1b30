import { embed, QUICK_BUDGET } from '../../embedder/embed.ts';
import { unknownNames } from '../../embedder/formulation/bindings.ts';
import type { Substrate } from '../../embedder/substrate.ts';
import { classUnmetBy } from '../../embedder/verify/classes.ts';
import { hasLostBackup, unmetByLink } from '../../embedder/verify/constraints.ts';
import { unmetWishes } from '../../embedder/verify/requested.ts';
import { elementsOfPath, portsOfHop } from '../../model/paths.ts';
import type { Embedding, Plan, Refusal } from '../../model/plan.ts';
import type { Reason } from '../../model/reason.ts';
import type { Request, RequestLink, RequestNode } from '../../model/request.ts';
import { tagRange } from '../../model/tags.ts';
import { type Interval, type Lease, overlaps } from '../lease.ts';
import { type Search, unexplained } from '../searcher.ts';
import { withoutNamesakes } from './namesakes.ts';
import { elementsUsedBy, maintenanceReasons, mayStayThrough, type Outage, partsOn, timeToLeave } from './outages.ts';
import { excusingOutdated } from './outdated.ts';
import { place, refuse } from './placement.ts';
import type { Scheduler } from './scheduler.ts';

/** What a lease that has a plan needs of its next one. */
export interface Revision {
  readonly request: Request;
  /** What is left of its term. Absent while it waits in the queue. */
  readonly window: Interval | undefined;
  /** The plan to stay close to. */
  readonly keep: Plan;
  /** In a repair, the elements and nodes that it must get off. */
  readonly leave?: readonly string[];
  /** Links to route anew, even where the paths that they have would do. */
  readonly anew: readonly string[];
}

/** How far one attempt at the next plan gives way. */
interface Attempt {
  /** The windows whose elements it keeps off. */
  readonly outages: readonly Outage[];
  /** Failed elements on which the parts that are there already may stay. */
  readonly staying: readonly string[];
  /** Elements with maintenance ahead. The parts that are there leave in their own time, and no other link joins them. */
  readonly shunned: readonly string[];
}

/** Finds the next plan of a lease: the first that any of the attempts gives. */
export function revised<L extends Lease>(
  scheduler: Scheduler<L>,
  lease: L,
  revision: Revision,
  search: Search,
): Embedding {
  const { world } = scheduler;
  const { keep, leave } = revision;
  const unknown = newUnknownNames(world.substrate, lease.request, revision.request);
  if (unknown.length > 0) return refuse('infeasible', ...unknown);

  const rebound = reboundNodes(world.substrate, lease, revision.request);
  const present = withoutNamesakes(world.substrate, lease.request, lease.plan);
  const request = withoutNamesakes(world.substrate, revision.request, lease.plan);
  const planIn = ({ outages, staying, shunned }: Attempt, how: Search): Embedding => {
    const failed = new Set([...world.failed, ...(leave ?? []), ...rebound, ...outages.map(({ element }) => element)]);
    for (const element of staying) failed.delete(element);
    const narrowed = keptOff({ ...revision, request }, [...staying, ...shunned]);
    return excusingOutdated(world.substrate, { ...lease, request: present }, request, (excuse) => {
      const excused = { ...lease, request: excuse(present) };
      return planAround(scheduler, excused, { ...revision, request: excuse(narrowed) }, failed, how);
    });
  };
  const attempts = attemptsAt(scheduler, lease, revision);
  let refusal: Refusal | undefined;
  for (const attempt of attempts) {
    const plan = planIn(attempt, search);
    if (plan.outcome === 'embedded') {
      if (attempt.staying.every((element) => addsNothingOn(element, keep, plan))) return plan;
      continue;
    }
    // The last refusal has the fewest causes. But it must not blame the owner for what `keptOff` has added.
    if (attempt.staying.length === 0 || plan.reasons[0]?.code !== 'constraint-unmet') refusal = plan;
  }
  // The first attempt lets nothing stay, so there is a refusal by now.
  const { reasons, ...rest } = refusal as Refusal;
  const last = attempts.at(-1) as Attempt;
  const windows = leave
    ? []
    : maintenanceReasons(request, last.outages, (outages) => planIn({ ...last, outages }, quickly));
  return { ...rest, reasons: [...windows, ...reasons] };
}

/**
 * The best attempt avoids every failure and all maintenance in the term. The others give way, first in what matters
 * least. A link may join others on an element that has maintenance ahead. A repair may take a way round that has
 * maintenance later, since that is better than none. And what is down already may stay where it is, so that one failure
 * with no way round does not block every other change.
 */
function attemptsAt<L extends Lease>(
  { world, now }: Scheduler<L>,
  lease: L,
  { window, keep, leave }: Revision,
): Attempt[] {
  const during = world.outages.filter((outage) => window && overlaps(outage, window));
  const planned = during.filter((outage) => !mayStayThrough(outage, lease));
  const imminent = planned.filter((outage) => timeToLeave(outage, lease, world.policy) <= now);
  const isOptional = (element: string): boolean => elementsUsedBy(keep).has(element) && !leave?.includes(element);
  const down = [...world.failed].filter(isOptional);
  const ahead = during.flatMap((outage) => (mayStayThrough(outage, lease) ? outage.element : [])).filter(isOptional);
  return (down.length > 0 ? [[], down] : [[]]).flatMap((staying) =>
    (leave && imminent.length < planned.length ? [planned, imminent] : [planned]).flatMap((outages) =>
      (ahead.length > 0 ? [ahead, []] : [[]]).map((shunned) => ({ outages, staying, shunned })),
    ),
  );
}

/** The request, in which each link avoids those of the elements that it is not on yet. */
function keptOff({ request, keep }: Revision, elements: readonly string[]): Request {
  if (elements.length === 0) return request;
  const users = new Map(elements.map((element) => [element, new Set(partsOn(keep, element))]));
  const links = request.links.map(({ constraints, ...link }) => {
    const avoid = [...(constraints.avoid ?? []), ...elements.filter((element) => !users.get(element)?.has(link.id))];
    return { ...link, constraints: { ...constraints, avoid } };
  });
  return { ...request, links };
}

function addsNothingOn(element: string, before: Plan, after: Plan): boolean {
  const there = new Set(partsOn(before, element));
  return partsOn(after, element).every((part) => there.has(part));
}

/** An explanation is not worth a long search. */
const quickly: Search = ({ substrate, request, ...options }) =>
  embed(substrate, request, { ...options, budget: QUICK_BUDGET, explain: false });

/** A link that keeps its route is not searched for, so a mistyped name in its constraints would go unnoticed. */
function newUnknownNames(substrate: Substrate, before: Request, after: Request): Reason[] {
  if (after === before) return [];
  const known = new Set(unknownNames(substrate, before).map(({ message }) => message));
  return unknownNames(substrate, after).filter(({ message }) => !known.has(message));
}

/** A node stays where it is when a class changes under it. But one that is asked for anew must be in its classes. */
function reboundNodes(substrate: Substrate, { request: before, plan }: Lease, after: Request): string[] {
  if (after === before) return [];
  const [old, asked] = [before, after].map(({ nodes }) => new Map(nodes.map((node) => [node.id, node])));
  const wishesOf = (node?: RequestNode): string => JSON.stringify([node?.domain, node?.host, node?.avoid]);
  return plan.nodes.flatMap((placed) => {
    const [was, is] = [old, asked].map((nodes) => nodes?.get(placed.group ?? placed.id));
    return classUnmetBy(substrate, is, placed) && wishesOf(was) !== wishesOf(is) ? placed.id : [];
  });
}

/** A link that needs a backup first looks for one beside the path that it has, so that its traffic need not move. */
function planAround<L extends Lease>(
  scheduler: Scheduler<L>,
  lease: L,
  { request, window, keep, anew }: Revision,
  failed: ReadonlySet<string>,
  search: Search,
): Embedding {
  const { substrate } = scheduler.world;
  const before = new Map(lease.request.links.map((link) => [link.id, link]));
  const mustMove = request.links.filter((link) => hasNewGoal(before.get(link.id), link)).map(({ id }) => id);
  const unexcused = request.links.filter((link) => isNoLongerExcused(substrate, lease.plan, before.get(link.id), link));
  const reroute = new Set([...anew, ...mustMove, ...unexcused.map(({ id }) => id)]);
  const question = { request, window, keep: window && keep, reroute, failed };

  const needsBackup = ({ id, constraints: { backup } }: RequestLink): boolean =>
    backup !== undefined &&
    (anew.includes(id) || hasLostBackup(keep, id) || backup !== before.get(id)?.constraints.backup);
  const links = request.links.map(
    (link) => (window && needsBackup(link) && !mustMove.includes(link.id) && onItsPath(link, keep, failed)) || link,
  );
  const held = links.filter((link, index) => link !== request.links[index]).map(({ id }) => id);
  if (held.length > 0) {
    const inPlace = { ...question, request: { ...request, links }, reroute: new Set([...reroute, ...held]) };
    const plan = place(scheduler, unexplained(search), inPlace);
    if (plan.outcome === 'embedded' && unmetWishes(substrate, request, plan).length === 0) return plan;
  }
  return place(scheduler, search, question);
}

/** The link, bound to the ports and tags that its path has. Undefined unless it has one path, and that works. */
function onItsPath(link: RequestLink, plan: Plan, failed: ReadonlySet<string>): RequestLink | undefined {
  const [path, other] = plan.links.find(({ id }) => id === link.id)?.paths ?? [];
  if (!path || other || elementsOfPath(path).some((element) => failed.has(element))) return undefined;
  const ports = path.flatMap(portsOfHop);
  const tags = ports.map(({ port, tag }) => ({ port, tags: tagRange(tag) }));
  const portTags = [...(link.constraints.portTags ?? []), ...tags];
  return { ...link, constraints: { ...link.constraints, route: ports.map(({ port }) => port), portTags } };
}

/** Any route meets a wish for the least of something, so a link that states another is always routed again. */
function hasNewGoal(old: RequestLink | undefined, { constraints: { minimize } }: RequestLink): boolean {
  return minimize !== undefined && minimize !== old?.constraints.minimize;
}

/** A link that has lost its backup is excused from the backup and the stops that it had, but not from new ones. */
function isNoLongerExcused(substrate: Substrate, plan: Plan, old: RequestLink | undefined, link: RequestLink): boolean {
  const routed = old && hasLostBackup(plan, link.id) && plan.links.find(({ id }) => id === link.id);
  if (!routed) return false;
  const { backup, ...constraints } = link.constraints;
  if (backup && backup !== old.constraints.backup) return true;
  const stopsOf = ({ constraints: { via, route } }: RequestLink): string => JSON.stringify([via, route]);
  return (
    stopsOf(old) !== stopsOf(link) && unmetByLink(substrate, { ...link, constraints }, routed, false) !== undefined
  );
}
