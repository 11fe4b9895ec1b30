import { unescape as percentDecode } from 'node:querystring';
import { addTo } from '../../../model/collections.ts';
import { readBoolean } from '../../../model/scalars.ts';
import { componentOfUrn, domainOfUrn, parseUrn } from '../../../model/urn.ts';
import { type GraphBuilder, literal } from '../../../ontology/graph-builder.ts';
import { iri } from '../../../ontology/terms.ts';
import { inRisingOrder } from '../mapping/capacities.ts';
import { all, type Draft, first, type Name } from '../mapping/draft.ts';
import { CAPACITY, NUMBER } from '../mapping/values.ts';
import { SELVEDGE } from '../namespaces.ts';
import { bandwidthOf, linksOf, portsOf } from './aggregates.ts';

/** What an advertisement lists under one manager. */
export interface Listing {
  readonly manager: string;
  readonly nodes: Draft[];
  readonly aggregates: Draft[];
}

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
      const binds = readBoolean(first(interfaces.get(id), PORT)?.attributes.binds_wire) ?? true;
      graph.describe(id, { 'rdf:type': iri('topology:Interface'), 'sv:bindsWire': binds || undefined });
    }
    for (const port of aggregates.flatMap(portsOf)) {
      const bits = bandwidthOf(port);
      const unlimited = all(port, 'link').filter((link) => bits && bandwidthOf(link) === undefined);
      for (const link of unlimited) graph.describe(idOf(link), { 'layer:bandwidth': CAPACITY.term(bits ?? '') });
    }
  }
  // An interface may be on several links, and so have several capacities.
  const limits = new Map<string, string[]>();
  // RSpec does not say which nodes switch, nor with what tags, so the cables inside a domain are not wires.
  const [inner, outer] = [new Set<string>(), new Set<string>()];
  for (const link of all(rspec, 'link')) {
    const ends = endsOf(link, owners);
    const isInner = new Set(ends.map((end) => owners.get(end))).size === 1;
    for (const [index, near] of ends.entries()) {
      if (!owners.has(near) || stitched.has(near)) continue;
      if (isInner) {
        inner.add(near);
        continue;
      }
      graph.describe(near, { 'topology:linkTo': ends[1 - index] });
      outer.add(near);
      for (const { attributes } of all(link, 'property')) addTo(limits, near, attributes.capacity ?? '');
    }
  }
  for (const id of inner) if (!outer.has(id)) graph.describe(id, { 'sv:innerPort': true });
  for (const [id, capacities] of limits) {
    const [least] = inRisingOrder(capacities);
    graph.describe(id, { 'layer:bandwidth': least && CAPACITY.term(least) });
  }
}

/** The two interfaces that a link joins. None, if it has more, or if it stays in a domain that does not list both. */
function endsOf(link: Draft, owners: ReadonlyMap<string, string>): string[] {
  const ends = all(link, 'interface_ref');
  const [a, b] = ends.map((end) => {
    const urn = end.attributes.component_id ?? '';
    return owners.get(idOf(end)) ?? (parseUrn(urn) && domainOfUrn(urn));
  });
  const isKnown = a === b ? ends.every((end) => owners.has(idOf(end))) : a && b;
  return ends.length === 2 && isKnown ? ends.map(idOf) : [];
}

/** Our extension lists texts with spaces between them, so each is percent-encoded. */
const literalsIn = (texts = '') => texts.match(/\S+/g)?.map((text) => literal(percentDecode(text)));

function describeExtras(graph: GraphBuilder, id: string, stated: Readonly<Record<string, string>>): void {
  // ExoGENI names the sub-interface of a storage VLAN after its tag.
  const fixedTag = stated.fixed_tag ?? /\/VLAN\/(\d+)$/.exec(id)?.[1];
  graph.describe(id, {
    'openflow:openflowCapable': readBoolean(stated.openflow) ? iri('openflow:OpenFlow-1.0') : undefined,
    'sv:untagged': literal(stated.untagged),
    'sv:metric': stated.metric && NUMBER.term(stated.metric),
    'sv:latency': stated.latency && NUMBER.term(stated.latency),
    'sv:risk': literalsIn(stated.risks),
    'topology:hasName': literalsIn(stated.names),
    'ethernet:vlan': fixedTag
      ? graph.describe(`${id}/tag`, { 'rdf:type': iri('ethernet:VLAN'), 'layer:label_ID': NUMBER.term(fixedTag) })
      : undefined,
  });
}
