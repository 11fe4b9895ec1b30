import type { Quad } from 'n3';
import type { Plan } from '../../model/plan.ts';
import type { Request, RequestNode } from '../../model/request.ts';
import type { Graph } from '../../ontology/description.ts';
import { GraphBuilder } from '../../ontology/graph-builder.ts';
import { GraphIndex } from '../../ontology/graph-index.ts';
import { iri, term } from '../../ontology/terms.ts';
import { expandBootScripts } from '../boot-scripts/boot-scripts.ts';
import { describeAddresses } from './addresses.ts';
import { describeWiring } from './application-graph.ts';
import { describeLink } from './describe-links.ts';
import { CHARGES, describeMembers, describeNode } from './describe-nodes.ts';
import { describeSlice, reservationState, type SliceFacts } from './slice-facts.ts';
import { describeWarnings } from './warnings-graph.ts';
import { workflowGraph } from './workflow-graph.ts';

const MANIFEST = iri('request:Manifest');

/** What only a plan may say. A request holds these if it was copied from an earlier manifest. */
const RESULTS = new Set(
  (
    [
      'request:hasReservationState',
      'geni:hasSliceGeniState',
      'compute:hasRequestGroupURL',
      'domain:isAllocatable',
      'sv:assignedTag',
      'sv:onHost',
      'sv:grantedComponent',
      'sv:path',
      'sv:backupPath',
      'sv:planWarning',
      'sv:interfaceNumber',
      ...Object.values(CHARGES),
    ] as const
  ).map(iri),
);

export const withoutResults = (request: Graph): Graph =>
  request.filter(({ predicate, object }) => !RESULTS.has(predicate.id) && object.id !== MANIFEST);

/** The request's own graph plus the plan, in the shape of ORCA's manifests. `readManifest` gives the plan back. */
export async function manifestOf(
  requestGraph: Graph,
  request: Request,
  plan: Plan,
  slice: SliceFacts = {},
): Promise<Graph> {
  const { scripts } = await expandBootScripts(request, plan, slice);
  const stated = withoutResults(requestGraph);
  const asked = new GraphIndex(stated);
  const graph = new GraphBuilder();
  const id = manifestIri(request, asked);
  const state = reservationState(slice);
  const context = { graph, asked, scripts, state, reservation: request.id, slice };
  describeMembers(context, plan.nodes);

  graph.describe(id, {
    'rdf:type': term('request:Manifest'),
    'collections:element': [...plan.nodes, ...request.stitchPorts, ...plan.links].map((element) => element.id),
    'sv:answers': request.id,
    'sv:workflow': `${id}/workflow`,
  });
  describeSlice(graph, id, request.id, slice);

  const wanted = new Map(request.nodes.map((node) => [node.id, node]));
  const joined = new Map(
    plan.links.map((link) => [link.id, { members: new Set<string>(), interfaces: [] as string[] }]),
  );
  for (const [position, node] of plan.nodes.entries()) {
    describeNode(context, node, wanted.get(node.group ?? node.id) as RequestNode, {
      ...state,
      'sv:position': position,
    });
    for (const end of node.interfaces) {
      joined.get(end.link)?.members.add(node.id);
      joined.get(end.link)?.interfaces.push(end.id);
    }
  }
  for (const { id: link, ends } of request.links) {
    for (const end of ends) {
      const node = wanted.get(end.element);
      if (!node) joined.get(link)?.members.add(end.element);
      if (node?.group) describeAddresses(context.graph, context.asked, end.interface, end);
    }
  }
  for (const [position, link] of plan.links.entries()) {
    const { members = [], interfaces } = joined.get(link.id) ?? {};
    describeLink(context, link, members, { 'topology:hasInterface': interfaces, 'sv:position': position });
  }
  describeWiring(graph, id, plan);
  graph.describe(id, { 'sv:planWarning': describeWarnings(graph, id, plan.warnings) });

  return restated(stated, graph.quads).concat(workflowGraph(plan.workflow, `${id}/workflow`));
}

function manifestIri({ id }: Request, asked: GraphIndex): string {
  let name = id.includes('#') ? `${id.slice(0, id.indexOf('#'))}#manifest` : `${id}#manifest`;
  while (asked.about(name).length > 0) name += '_';
  return name;
}

const MANY_VALUED = new Set([iri('rdf:type'), iri('topology:hasInterface')]);

/** A result replaces what the request said of the same thing, such as its binding or its script. */
export function restated(requestGraph: Graph, results: Graph): Quad[] {
  const keyOf = ({ predicate, object }: Quad): string =>
    MANY_VALUED.has(predicate.id) ? `${predicate.id} ${object.id}` : predicate.id;
  const replaced = new Map(requestGraph.map(({ subject }) => [subject.id, undefined as Set<string> | undefined]));
  for (const quad of results) {
    const { id } = quad.subject;
    if (replaced.has(id)) replaced.set(id, (replaced.get(id) ?? new Set<string>()).add(keyOf(quad)));
  }
  return requestGraph.filter((quad) => !replaced.get(quad.subject.id)?.has(keyOf(quad))).concat(results);
}
