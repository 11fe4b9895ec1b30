import type { Path, Plan, RoutedLink } from '../../model/plan.ts';
import type { Description } from '../../ontology/description.ts';
import { GraphIndex } from '../../ontology/graph-index.ts';
import { UnreadableError } from '../../ontology/unreadable.ts';
import { withRequestedEnds } from '../../reasoner/requests/orca-manifest.ts';
import { readWiring } from './application-graph.ts';
import { readPassage } from './inside-graph.ts';
import { routesOfItems, SERVES } from './orca-routes.ts';
import { inOrder } from './ordered.ts';
import { readNodes } from './read-nodes.ts';
import { untypedDomain } from './typed-domain.ts';
import { readWarnings } from './warnings-graph.ts';
import { readWorkflow } from './workflow-graph.ts';

/**
 * The plan that a manifest states. One of ORCA's yields nodes, links and routes; it records no charges and no workflow.
 */
export function readManifest({ name, graph: triples }: Description): Plan {
  const graph = new GraphIndex(withRequestedEnds(triples));
  const subjects = graph.subjects();
  const manifest = subjects.find((id) => graph.is(id, 'request:Manifest'));
  if (manifest === undefined) throw new UnreadableError(name, 'it is no manifest: nothing in it is a request:Manifest');

  const elements = graph.resources(manifest, 'collections:element');
  const linkIds = inOrder(
    graph,
    elements.filter((id) => isLink(graph, id)),
  );
  const isOurs = graph.resource(manifest, 'sv:workflow') !== undefined;
  const nodeIds = isOurs
    ? elements.filter((id) => graph.resource(id, 'sv:fromPool'))
    : [...elements, ...subjects.filter((id) => graph.resource(id, 'request:hasReservationState'))].filter((id) =>
        isNode(graph, id),
      );
  const nodes = readNodes(graph, inOrder(graph, nodeIds), linkIds, isOurs);
  const serving = new Map(linkIds.map((id) => [id, [] as string[]]));
  for (const id of subjects) for (const link of graph.resources(id, SERVES)) serving.get(link)?.push(id);
  try {
    return {
      outcome: 'embedded',
      nodes,
      links: linkIds.map((id) => readLink(graph, id, isOurs, serving.get(id) ?? [])),
      ...readWiring(graph, manifest, nodes),
      workflow: readWorkflow(graph, graph.resource(manifest, 'sv:workflow')),
      warnings: readWarnings(graph, manifest),
    };
  } catch (error) {
    if (error instanceof SyntaxError) throw new UnreadableError(name, 'an sv:warningDetails in it is not JSON');
    throw error;
  }
}

function isLink(graph: GraphIndex, id: string): boolean {
  return (
    graph.resource(id, 'sv:path') !== undefined ||
    (['topology:NetworkConnection', 'topology:BroadcastConnection', 'topology:LinkConnection'] as const).some((type) =>
      graph.is(id, type),
    )
  );
}

/** ORCA also calls a multipoint root a compute element. */
function isNode(graph: GraphIndex, id: string): boolean {
  return (graph.is(id, 'compute:ComputeElement') || graph.is(id, 'storage:ISCSI')) && !graph.is(id, 'topology:Device');
}

function readLink(graph: GraphIndex, id: string, isOurs: boolean, serving: readonly string[]): RoutedLink {
  const orcaTag = graph.is(id, 'topology:LinkConnection') ? graph.number(id, 'rdfs:label') : undefined;
  const tag = isOurs ? graph.number(id, 'sv:assignedTag') : orcaTag;
  const backup = graph.resource(id, 'sv:backupPath');
  const [forward, back] = [graph.number(id, 'sv:bookedForward'), graph.number(id, 'sv:bookedBack')];
  const [metric, latency] = [graph.number(id, 'sv:routeMetric'), graph.number(id, 'sv:routeLatency')];
  return {
    id,
    bandwidth: graph.number(id, 'layer:bandwidth') ?? 0,
    paths: isOurs
      ? inOrder(graph, graph.resources(id, 'sv:path')).map((path) => readPath(graph, path))
      : routesOfItems(graph, id, serving),
    ...(forward !== undefined && back !== undefined && { sends: [forward, back] as const }),
    ...(metric !== undefined && { metric }),
    ...(latency !== undefined && { latency }),
    ...(tag !== undefined && { tag }),
    ...(graph.text(id, 'domain:isAllocatable') === 'false' && { prebuilt: true, ...readSiteTags(graph, id) }),
    ...(backup !== undefined && { backup: readPath(graph, backup) }),
  };
}

function readSiteTags(graph: GraphIndex, link: string): Pick<RoutedLink, 'siteTags'> {
  const hops = graph.resources(link, 'sv:path').flatMap((path) => graph.resources(path, 'sv:hop'));
  const tags = hops.flatMap((hop) => {
    const tag = graph.number(hop, 'sv:assignedTag');
    return tag === undefined ? [] : [[untypedDomain(graph.resource(hop, 'request:inDomain') ?? ''), tag] as const];
  });
  return tags.length > 0 ? { siteTags: Object.fromEntries(tags) } : {};
}

function readPath(graph: GraphIndex, id: string): Path {
  return inOrder(graph, graph.resources(id, 'sv:hop')).map((hop) => ({
    domain: untypedDomain(graph.resource(hop, 'request:inDomain') ?? ''),
    ...readPassage(graph, hop),
  }));
}
