import { type Addressed, addressesOf } from '../../model/addresses.ts';
import { type GraphBuilder, literal } from '../../ontology/graph-builder.ts';
import type { GraphIndex } from '../../ontology/graph-index.ts';
import { term } from '../../ontology/terms.ts';
import { isIpv6 } from '../../reasoner/requests/ip.ts';

/** Each address of an interface, with the resource that states it: the request's own, if it has one of that version. */
export function heldAddresses(asked: GraphIndex, id: string, end: Addressed) {
  return addressesOf(end).map(({ address, netmask }, index) => ({
    holder: holderOf(asked, id, isIpv6(address)) ?? `${id}/${index === 0 ? 'address' : 'ipv6'}`,
    facts: { 'layer:label_ID': literal(address), 'ip4:netmask': literal(netmask) },
  }));
}

/** Restates an interface's addresses without their prefixes, however the request wrote them. */
export function describeAddresses(graph: GraphBuilder, asked: GraphIndex, id: string, end: Addressed): string[] {
  return heldAddresses(asked, id, end).map(({ holder, facts }) =>
    graph.describe(holder, { 'rdf:type': term('ip4:IPAddress'), ...facts }),
  );
}

export function holderOf(graph: GraphIndex, id: string, ipv6: boolean): string | undefined {
  return graph.resources(id, 'ip4:localIPAddress').find((holder) => {
    const address = graph.text(holder, 'layer:label_ID');
    return address && isIpv6(address) === ipv6;
  });
}
