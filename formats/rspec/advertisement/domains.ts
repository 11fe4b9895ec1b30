import { readBoolean } from '../../../model/scalars.ts';
import { NO_TAGS, parseTags, subtractTags, type TagSet, tagRange, uniteTags } from '../../../model/tags.ts';
import { componentOfUrn, domainOfUrn, managerUrn, parseUrn } from '../../../model/urn.ts';
import { type GraphBuilder, literal } from '../../../ontology/graph-builder.ts';
import { iri } from '../../../ontology/terms.ts';
import { describeSharedVlans } from '../../../reasoner/advertisement-graph.ts';
import { all, type Draft, first, type Name } from '../mapping/draft.ts';
import type { Rule } from '../mapping/rule.ts';
import { STITCHING_ROOT, vlanText } from '../mapping/stitching.ts';
import { SELVEDGE } from '../namespaces.ts';
import { linksOf, matrixOf } from './aggregates.ts';
import { describeHosts } from './hosts.ts';
import { ATTACHED, describePool, poolKindOf } from './pools.ts';
import { describePorts, type Listing } from './ports.ts';
import { listedSharedVlans, ownSharedVlans, tagsOfVlans } from './shared-vlans.ts';
import { describeTagSet } from './tag-sets.ts';

export const DOMAIN: Name = [SELVEDGE, 'domain'];

/** An RSpec has no element for a domain: one is implied for each manager, as one switch with pools and ports. */
export const DOMAINS: Rule = {
  read(xml, _, reading) {
    const listings = new Map<string, Listing>();
    const listingOf = (manager: string): Listing => {
      const id = domainOfUrn(manager);
      const listing = listings.get(id) ?? { manager, nodes: [], aggregates: [] };
      listings.set(id, listing);
      return listing;
    };
    for (const aggregate of all(first(xml, STITCHING_ROOT), 'aggregate')) {
      if (aggregate.attributes.id) listingOf(aggregate.attributes.id).aggregates.push(aggregate);
    }
    for (const node of all(xml, 'node')) {
      const { component_id: component = '', component_manager_id: stated } = node.attributes;
      const manager = stated || (parseUrn(component) && managerUrn(domainOfUrn(component)));
      if (component && manager) listingOf(manager).nodes.push(node);
    }
    for (const [id, listing] of listings) {
      reading.lines.set(id, (listing.aggregates[0] ?? listing.nodes[0])?.line ?? 1);
      describeDomain(reading, id, listing, xml);
    }
    describePorts(reading, xml, listings);
  },
  write() {},
};

function describeDomain(graph: GraphBuilder, id: string, { manager, nodes, aggregates }: Listing, rspec: Draft): void {
  const devices = new Map(nodes.map((node) => [componentOfUrn(node.attributes.component_id ?? ''), node]));
  const pools = [...devices].flatMap(([device, node]) => {
    const kind = poolKindOf(node);
    return kind ? describePool(graph, `${device}/availableLabelSet`, node, kind) : [];
  });
  const holders = [...devices].flatMap(([device, node]) => {
    const ports = all(node, ATTACHED).map(({ attributes }) => componentOfUrn(attributes.port ?? ''));
    const holding = { 'topology:hasInterface': ports, 'layer:availableLabelSet': `${device}/availableLabelSet` };
    return ports.length > 0
      ? graph.describe(`${device}/attached`, { 'rdf:type': iri('topology:Device'), ...holding })
      : [];
  });
  pools.push(...describeHosts(graph, id, nodes));

  const links = aggregates.flatMap(linksOf);
  const extension = nodes.map((node) => first(node, DOMAIN)).find(Boolean);
  const stated = extension?.attributes;
  const onPorts = links.map((link) => parseTags(vlanText(link, 'vlanRangeAvailability') ?? '') ?? NO_TAGS);
  const spare = pools.length > 0 ? spareTags(onPorts) : NO_TAGS;
  const vlans = extension ? ownSharedVlans(extension) : pools.length > 0 ? listedSharedVlans(rspec, spare) : [];
  const localTags = stated ? parseTags(stated.local_tags ?? '') : subtractTags(spare, tagsOfVlans(vlans));
  const sharedTags = parseTags(stated?.shared_tags ?? '');
  const service = graph.describe(`${id}/service`, {
    'rdf:type': iri('domain:NetworkService'),
    'layer:availableLabelSet': pools,
    'layer:hasCastType': readBoolean(stated?.multipoint) ? iri('layer:Multicast') : undefined,
    'ethernet:availableVLANSet': [
      localTags?.length ? describeTagSet(graph, `${id}/local-tags`, localTags) : undefined,
      sharedTags?.length
        ? graph.describe(describeTagSet(graph, `${id}/shared-tags`, sharedTags), { 'domain:isAllocatable': false })
        : undefined,
    ],
  });
  const backplane = graph.describe(`${id}/switch`, {
    'rdf:type': iri('topology:Device'),
    'topology:hasInterface': links
      .map(({ attributes }) => attributes.id && componentOfUrn(attributes.id))
      .filter(Boolean),
    'topology:hasSwitchMatrix': graph.describe(matrixOf(id), {
      'rdf:type': iri('ethernet:EthernetSwitchingMatrix'),
      'layer:switchingCapability': iri('ethernet:EthernetNetworkElement'),
    }),
  });
  const located = [...devices].find(([, node]) => first(node, 'location')?.attributes.latitude);
  graph.describe(id, {
    'rdf:type': iri('topology:NetworkDomain'),
    'topology:hasName': literal(stated?.name ?? parseUrn(manager)?.authority.replace(/^exogeni\.net:/, '')),
    'topology:hasURN': aggregates.length === 0 ? literal(manager) : undefined,
    'domain:hasService': service,
    'sv:sharedVlan': describeSharedVlans(graph, id, vlans),
    'sv:applies': stated?.applies?.match(/\S+/g)?.map((name) => literal(name)),
    'collections:element': graph.describe(`${id}/pop`, {
      'rdf:type': iri('collections:Set'),
      'collections:element': [backplane, ...holders, ...devices.keys()],
      'location:locatedAt': located && `${located[0]}/locatedAt`,
    }),
  });
}

/** RSpec does not advertise the VLANs inside a site, so it is given those that none of its ports offers. */
function spareTags(onPorts: readonly TagSet[]): TagSet {
  const usable = tagRange(2, 4094);
  const spare = subtractTags(usable, onPorts.reduce(uniteTags, NO_TAGS));
  return spare.length > 0 ? spare : usable;
}
