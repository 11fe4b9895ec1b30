import { addTo } from '../../../model/collections.ts';
import type { PlacedNode, Plan } from '../../../model/plan.ts';
import type { Graph } from '../../../ontology/description.ts';
import { GraphBuilder, literal, type Statements } from '../../../ontology/graph-builder.ts';
import { GraphIndex } from '../../../ontology/graph-index.ts';
import { iri, type TermName } from '../../../ontology/terms.ts';

/**
 * A manifest restated as the request for just what was placed, which the request mapping can write: groups give way to
 * their members, and a link's ends are the interfaces that it really joins.
 */
export function placedGraph(manifest: Graph, reservation: string, plan: Plan): Graph {
  const stated = new GraphIndex(manifest);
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
  const isOurs = plan.workflow.steps.length > 0;

  for (const [index, node] of plan.nodes.entries()) {
    const isMember = node.group !== undefined;
    restate(node.id, {
      'rdf:type': iri(node.kind === 'volume' ? 'storage:ISCSI' : 'compute:ComputeElement'),
      'request:inDomain': node.domain,
      'compute:diskImage': stated.resource(node.id, 'compute:diskImage') ?? iri('sv:SiteDefaultImage'),
      'request:postBootScript': literal(scriptOf(stated, node)),
      'sv:rspecPosition': stated.number(node.group ?? node.id, 'sv:rspecPosition') ?? index,
      ...(isMember && { 'sv:clientId': undefined }),
      // ORCA gives a node further interfaces that only stand for these.
      ...(!isOurs && { 'topology:hasInterface': node.interfaces.map(({ id }) => id) }),
    });
    for (const { id, link, address, netmask } of node.interfaces) {
      addTo(ends, link, id);
      if (isOurs) continue;
      const ip = { 'layer:label_ID': literal(address), 'ip4:netmask': literal(netmask) };
      restate(id, { 'ip4:localIPAddress': address && restate(`${id}/address`, ip) });
    }
  }
  for (const { id, bandwidth } of plan.links) {
    const ports = stated.resources(id, 'topology:hasInterface').filter((end) => stitched.has(end));
    restate(id, {
      'topology:hasInterface': [...(ends.get(id) ?? []), ...ports],
      'layer:bandwidth': bandwidth || undefined,
    });
  }
  restate(reservation, {
    'collections:element': [...plan.nodes, ...plan.links].map(({ id }) => id).concat(stitchPorts),
  });
  return manifest
    .filter(({ subject, predicate }) => !replaced.has(`${subject.id} ${predicate.id}`))
    .concat(graph.quads);
}

/** A script that stands for `install` and `execute` elements is left as it was, so that they come back. */
function scriptOf(stated: GraphIndex, { id, group }: PlacedNode): string | undefined {
  const hasCommands = /<(install|execute) /.test(stated.text(id, 'sv:rspecRemainder') ?? '');
  const template =
    group === undefined ? stated.text(id, 'sv:bootTemplate') : stated.text(group, 'request:postBootScript');
  return (hasCommands ? template : undefined) ?? stated.text(id, 'request:postBootScript');
}
