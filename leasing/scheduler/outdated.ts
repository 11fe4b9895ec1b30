/**
 * A provider may restate a wire's latency or risks, or a host's type, under a slice that runs there. The plan then
 * falls short of its request through no act of its owner. That must neither move those parts nor block every later
 * change. So a part is excused from such wishes for as long as it stays where it is, and is held to them once it moves.
 */
import { isDeepStrictEqual } from 'node:util';
import type { Substrate } from '../../embedder/substrate.ts';
import { unmetWishes } from '../../embedder/verify/requested.ts';
import type { Embedding, Plan } from '../../model/plan.ts';
import type { Disjoint, Request } from '../../model/request.ts';
import type { Lease } from '../lease.ts';

/** Takes the wishes that depend on what providers state from a request's excused parts. */
type Excuse = (request: Request) => Request;

/** The plan that `planWith` finds when every part that it leaves in place is excused. It warns of what is unmet. */
export function excusingOutdated(
  substrate: Substrate,
  lease: Pick<Lease, 'request' | 'plan'>,
  request: Request,
  planWith: (excuse: Excuse) => Embedding,
): Embedding {
  if (unmetWishes(substrate, lease.request, lease.plan).length === 0) return planWith((same) => same);
  const before = wishesIn(lease.request);
  const excused = new Set([...wishesIn(request)].flatMap(([id, wishes]) => (before.get(id) === wishes ? id : [])));
  for (;;) {
    const plan = planWith((asked) => without(asked, excused));
    if (plan.outcome !== 'embedded') return plan;
    const moved = movedParts(lease.plan, plan).filter((id) => excused.delete(id));
    if (moved.length > 0) continue;
    const unmet = unmetWishes(substrate, request, plan).map((reason) => ({
      ...reason,
      message: `${reason.message} An advertisement has changed, and what runs there stays.`,
    }));
    return { ...plan, warnings: [...plan.warnings, ...unmet] };
  }
}

/** By element, the wishes that an advertisement can outdate. */
function wishesIn({ nodes, links, linkSets = [] }: Request): Map<string, string> {
  const wishes = [
    ...nodes.map(({ id, hardwareType }) => ({ id, values: [hardwareType] })),
    ...links.map(({ id, constraints: { maxLatency, minimize, backup } }) => ({
      id,
      values: [maxLatency, minimize, backup],
    })),
    ...linkSets.map(({ id, links, disjoint }) => ({ id, values: [disjoint, ...links] })),
  ];
  return new Map(wishes.map(({ id, values }) => [id, JSON.stringify(values)]));
}

const ignoringRisks = (rule: Disjoint): Disjoint => (rule === 'risks' ? 'wires' : rule);

function without(request: Request, excused: ReadonlySet<string>): Request {
  const nodes = request.nodes.map((node) => (excused.has(node.id) ? { ...node, hardwareType: undefined } : node));
  const links = request.links.map((link) => {
    if (!excused.has(link.id)) return link;
    const { maxLatency: _, minimize: __, backup, ...rest } = link.constraints;
    return { ...link, constraints: { ...rest, ...(backup && { backup: ignoringRisks(backup) }) } };
  });
  const linkSets = request.linkSets?.map((set) =>
    [set.id, ...set.links].every((id) => excused.has(id)) ? { ...set, disjoint: ignoringRisks(set.disjoint) } : set,
  );
  return { ...request, nodes, links, linkSets };
}

/** The nodes, groups and links that use something new. A link that only loses its backup has not moved. */
function movedParts(before: Plan, after: Plan): string[] {
  const placed = new Map(before.nodes.map((node) => [node.id, node]));
  const routed = new Map(before.links.map((link) => [link.id, link]));
  const nodes = after.nodes.filter(
    ({ id, pool, host }) => placed.get(id)?.pool !== pool || placed.get(id)?.host !== host,
  );
  const links = after.links.filter(({ id, paths, backup }) => {
    const old = routed.get(id);
    return !isDeepStrictEqual(paths, old?.paths) || (backup && !isDeepStrictEqual(backup, old?.backup));
  });
  return [...nodes.map(({ id, group }) => group ?? id), ...links.map(({ id }) => id)];
}
