import type { GraphBuilder } from '../../../ontology/graph-builder.ts';
import { iri } from '../../../ontology/terms.ts';
import { largestCapacity } from '../mapping/capacities.ts';
import { all, type Draft, first, type Name } from '../mapping/draft.ts';
import { CAPACITY, NUMBER } from '../mapping/values.ts';
import { SELVEDGE } from '../namespaces.ts';
import { componentOfUrn, domainOfUrn, parseUrn } from '../urn.ts';
import { bandwidthOf, linksOf, portsOf } from './aggregates.ts';
import type { Listing } from './domains.ts';

export const PORT: Name = [SELVEDGE, 'port'];

const idOf = ({ attributes }: Draft): string => componentOfUrn(attributes.component_id ?? attributes.id ?? '');

/** What follows for the ports of the advertised domains from the RSpec as a whole. */
export function describePorts(graph: GraphBuilder, rspec: Draft, listings: ReadonlyMap<string, Listing>): void {
  const owners = new Map<string, string>();
  const stitched = new Set<string>();
  for (const [domain, { nodes, aggregates }] of listings) {
    const interfaces = new Map(nodes.flatMap((node) => all(node, 'interface')).map((xml) => [idOf(xml), xml]));
    for (const [id, xml] of interfaces) {
      owners.set(id, domain);
      describeExtras(graph, id, first(xml, PORT)?.attributes ?? {});
    }
    for (const id of aggregates.flatMap(linksOf).map(idOf)) {
      owners.set(id, domain);
      stitched.add(id);
      const binds = first(interfaces.get(id), PORT)?.attributes.binds_wire !== 'false';
      graph.describe(id, { 'rdf:type': iri('topology:Interface'), 'sv:bindsWire': binds || undefined });
    }
    for (const port of aggregates.flatMap(portsOf)) {
      const bits = bandwidthOf(port);
      const unlimited = all(port, 'link').filter((link) => bits && bandwidthOf(link) === undefined);
      for (const link of unlimited) graph.describe(idOf(link), { 'layer:bandwidth': CAPACITY.term(bits ?? '') });
    }
  }
  for (const link of all(rspec, 'link')) describeBorder(graph, link, owners, stitched);
}

/** A link between two domains is a wire, unless the stitching extension says more of its ends. */
function describeBorder(
  graph: GraphBuilder,
  link: Draft,
  owners: ReadonlyMap<string, string>,
  stitched: ReadonlySet<string>,
): void {
  const ends = all(link, 'interface_ref');
  const [a, b] = ends.map((end) => {
    const urn = end.attributes.component_id ?? '';
    return { id: idOf(end), domain: owners.get(idOf(end)) ?? (parseUrn(urn) && domainOfUrn(urn)) };
  });
  if (ends.length !== 2 || !a?.domain || !b?.domain || a.domain === b.domain) return;
  const bits = largestCapacity(link);
  for (const [near, far] of [
    [a.id, b.id],
    [b.id, a.id],
  ] as const) {
    if (!owners.has(near) || stitched.has(near)) continue;
    graph.describe(near, { 'topology:linkTo': far, 'layer:bandwidth': bits && CAPACITY.term(bits) });
  }
}

function describeExtras(graph: GraphBuilder, id: string, stated: Readonly<Record<string, string>>): void {
  // ExoGENI names the sub-interface of a storage VLAN after its tag.
  const fixedTag = stated.fixed_tag ?? /\/VLAN\/(\d+)$/.exec(id)?.[1];
  graph.describe(id, {
    'openflow:openflowCapable': stated.openflow === 'true' ? iri('openflow:OpenFlow-1.0') : undefined,
    'ethernet:vlan': fixedTag
      ? graph.describe(`${id}/tag`, { 'rdf:type': iri('ethernet:VLAN'), 'layer:label_ID': NUMBER.term(fixedTag) })
      : undefined,
  });
}
