import { addTo, sum } from '../../../model/collections.ts';
import type { PlacedNode, Plan } from '../../../model/plan.ts';
import type { Graph } from '../../../ontology/description.ts';
import { GraphBuilder, literal, type Statements } from '../../../ontology/graph-builder.ts';
import { GraphIndex } from '../../../ontology/graph-index.ts';
import { iri, type TermName } from '../../../ontology/terms.ts';
import { describeComponents } from '../../../reasoner/hardware.ts';
import { RESOURCE_TYPES } from '../../../reasoner/resource-types.ts';
import { heldAddresses } from '../../manifest/addresses.ts';

/** A plan, and what its request said of the things that it places. */
export interface Placement {
  readonly plan: Plan;
  /** Describes each of a group's members, as well as the group. */
  readonly graph: Graph;
  /** The expanded boot script of each node that has one. */
  readonly scripts: ReadonlyMap<string, string | undefined>;
}

/**
 * The request for just what was placed, which the request mapping can write. Groups give way to their members, every
 * node is bound, and a link's ends are the interfaces that it really joins.
 */
export function placedGraph({ plan, graph: asked, scripts }: Placement, reservation: string): Graph {
  const stated = new GraphIndex(asked);
  const graph = new GraphBuilder();
  const replaced = new Set<string>();
  const restate = (id: string, statements: Statements): string => {
    for (const property in statements) replaced.add(`${id} ${iri(property as TermName)}`);
    return graph.describe(id, statements);
  };

  const ends = new Map<string, string[]>();
  const isStitchPort = (id: string): boolean =>
    /Stitching\/Domain$/.test(stated.resource(id, 'request:inDomain') ?? '') || stated.is(id, 'topology:Device');
  const stitchPorts = stated.resources(reservation, 'collections:element').filter(isStitchPort);
  const stitched = new Set(stitchPorts.flatMap((port) => stated.resources(port, 'topology:hasInterface')));
  const defaultImage = stated.resource(reservation, 'compute:diskImage') ?? iri('sv:SiteDefaultImage');

  const awaited = awaitedMembers(stated, plan.nodes);
  for (const [index, node] of plan.nodes.entries()) {
    restate(node.id, {
      'rdf:type': iri(node.kind === 'volume' ? 'storage:ISCSI' : 'compute:ComputeElement'),
      'domain:hasResourceType': stated.resource(node.id, 'domain:hasResourceType') ?? iri(RESOURCE_TYPES[node.kind]),
      'request:inDomain': node.domain,
      ...(node.components && { 'sv:hasComponent': describeComponents(graph, `${node.id}/given`, node.components) }),
      'compute:diskImage': stated.resource(node.id, 'compute:diskImage') ?? defaultImage,
      'request:postBootScript': literal(commandsOf(stated, node) ?? scripts.get(node.id)),
      'sv:rspecPosition': stated.number(node.group ?? node.id, 'sv:rspecPosition') ?? index,
      ...(awaited && { 'request:dependOn': awaited(node).flat() }),
      ...(node.group !== undefined && { 'sv:clientId': undefined }),
    });
    graph.describe(node.id, { 'topology:hasInterface': node.interfaces.map(({ id }) => id) });
    for (const end of node.interfaces) {
      const { id, link, mac } = end;
      addTo(ends, link, id);
      if (mac) restate(id, { 'ethernet:macAddress': literal(mac) });
      const held = heldAddresses(stated, id, end);
      for (const { holder, facts } of held) restate(holder, facts);
      if (held.length > 0) restate(id, { 'ip4:localIPAddress': held.map(({ holder }) => holder) });
    }
  }
  for (const { id, bandwidth } of plan.links) {
    const ports = stated.resources(id, 'topology:hasInterface').filter((end) => stitched.has(end));
    const joined = [...(ends.get(id) ?? []), ...ports];
    restate(id, {
      // A point-to-point link to a group has an end for each member.
      ...(joined.length !== 2 && { 'rdf:type': iri('topology:BroadcastConnection') }),
      'topology:hasInterface': joined,
      'layer:bandwidth': bandwidth || undefined,
    });
  }
  restate(reservation, {
    'collections:element': [...plan.nodes, ...plan.links].map(({ id }) => id).concat(stitchPorts),
  });
  return asked.filter(({ subject, predicate }) => !replaced.has(`${subject.id} ${predicate.id}`)).concat(graph.quads);
}

const MOST_DEPENDENCIES = 100_000;

/** For each thing that a node waits for, the placed nodes. Undefined if large groups wait for each other. */
function awaitedMembers(stated: GraphIndex, nodes: readonly PlacedNode[]) {
  const members = new Map<string, string[]>();
  for (const { id, group = id } of nodes) addTo(members, group, id);
  const awaited = ({ id }: PlacedNode): string[][] =>
    stated.resources(id, 'request:dependOn').map((other) => members.get(other) ?? [other]);
  return sum(nodes.flatMap(awaited).map(({ length }) => length)) <= MOST_DEPENDENCIES ? awaited : undefined;
}

/** A script that stands for `install` and `execute` elements is left as it was, so that they come back. */
function commandsOf(stated: GraphIndex, { id, group = id }: PlacedNode): string | undefined {
  if (!/<(install|execute) /.test(stated.text(id, 'sv:rspecRemainder') ?? '')) return undefined;
  return stated.text(group, 'sv:bootTemplate') ?? stated.text(group, 'request:postBootScript');
}
