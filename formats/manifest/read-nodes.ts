import { addressed } from '../../model/addresses.ts';
import { compact, sortedSet, unlessEmpty } from '../../model/collections.ts';
import { type Component, type NodeKind, POOL_MEASURES } from '../../model/domain.ts';
import { byModel } from '../../model/hardware.ts';
import type { PlacedInterface, PlacedNode } from '../../model/plan.ts';
import type { GraphIndex } from '../../ontology/graph-index.ts';
import { iri } from '../../ontology/terms.ts';
import { RESOURCE_TYPES } from '../../reasoner/resource-types.ts';
import { holderOf } from './addresses.ts';
import { CHARGES } from './describe-nodes.ts';
import { inOrder } from './ordered.ts';
import { typedDomain, untypedDomain } from './typed-domain.ts';

export function readNodes(
  graph: GraphIndex,
  nodes: readonly string[],
  links: readonly string[],
  isOurs: boolean,
): PlacedNode[] {
  // ORCA gives an interface several names, tied by `owl:sameAs` to the one in the request.
  const requested = (id: string): string => (isOurs ? id : (graph.resource(id, 'owl:sameAs') ?? id));
  const linkOf = new Map(
    links.flatMap((link) => graph.resources(link, 'topology:hasInterface').map((id) => [requested(id), link] as const)),
  );

  function readInterfaces(node: string): PlacedInterface[] {
    const stated = inOrder(graph, graph.resources(node, 'topology:hasInterface'), 'sv:interfaceNumber').filter(
      (id) => !isOurs || graph.text(id, 'sv:interfaceNumber'),
    );
    const own = new Set(stated);
    return stated.flatMap((id) => {
      const link = linkOf.get(requested(id));
      if (link === undefined || (requested(id) !== id && own.has(requested(id)))) return [];
      const holders = [false, true].flatMap(
        (ipv6) => holderOf(graph, id, ipv6) ?? holderOf(graph, requested(id), ipv6) ?? [],
      );
      // Each member of a group has its own address only on its stand-in.
      const ofMember = requested(id) === id ? undefined : graph.text(id, 'layer:label_ID');
      const addresses = (holders.length === 0 && ofMember ? [id] : holders).map((holder, index) =>
        compact({
          address: ((index === 0 && ofMember) || (graph.text(holder, 'layer:label_ID') as string)).replace(
            /\/\d+$/,
            '',
          ),
          netmask: graph.text(holder, 'ip4:netmask'),
        }),
      );
      const mac = graph.text(id, 'ethernet:macAddress') ?? graph.text(holders[0], 'ethernet:macAddress') ?? '';
      return { id, link, mac, ...addressed(addresses) };
    });
  }

  return nodes.map((id) => {
    const stated = graph.resource(id, 'request:inDomain') ?? '';
    const domain = untypedDomain(stated);
    const kind = kindOf(graph, id, stated);
    const group = graph.text(id, 'compute:hasRequestGroupURL');
    const host = graph.resource(id, 'sv:onHost');
    const components = graph
      .resources(id, 'sv:grantedComponent')
      .map((one) => readComponent(graph, one))
      .sort(byModel);
    const charges = POOL_MEASURES.map((measure) => [measure, graph.number(id, CHARGES[measure])] as const);
    return {
      id,
      kind,
      domain,
      pool: graph.resource(id, 'sv:fromPool') ?? typedDomain(domain, kind),
      ...(host !== undefined && { host }),
      charge: Object.fromEntries(charges.filter(([, amount]) => amount !== undefined)),
      ...(components.length > 0 && { components }),
      ...(group !== undefined && group !== id && { group }),
      interfaces: readInterfaces(id),
    };
  });
}

function readComponent(graph: GraphIndex, id: string): Component {
  return compact({
    kind: graph.text(id, 'sv:componentKind') ?? '',
    model: graph.text(id, 'sv:model'),
    count: graph.number(id, 'sv:count') ?? 1,
    countsAs: unlessEmpty(sortedSet(graph.objects(id, 'sv:countsAs').map(({ value }) => value))),
  });
}

function kindOf(graph: GraphIndex, id: string, statedDomain: string): NodeKind {
  const kinds = Object.keys(RESOURCE_TYPES) as NodeKind[];
  const type = graph.resource(id, 'domain:hasResourceType');
  return (
    kinds.find((kind) => typedDomain(untypedDomain(statedDomain), kind) === statedDomain) ??
    kinds.find((kind) => iri(RESOURCE_TYPES[kind]) === type) ??
    'vm'
  );
}
