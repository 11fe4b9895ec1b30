import type { Domain, Host, Pool, PoolMeasure, Port, Resources } from '../model/domain.ts';
import { countTags, formatTags, rangesOf, type TagSet } from '../model/tags.ts';
import type { Graph } from '../ontology/description.ts';
import { GraphBuilder, literal, type Statements } from '../ontology/graph-builder.ts';
import { iri, ORCA, term } from '../ontology/terms.ts';
import { describeDevices } from './advertisements/describe-devices.ts';
import { describeClasses } from './advertisements/summary.ts';
import { describeComponents } from './hardware.ts';
import { RESOURCE_TYPES } from './resource-types.ts';

/** Advertises domains in plain NDL-OWL. The graph reads back to the same domains. */
export function advertisementGraph(domains: readonly Domain[]): Graph {
  const graph = new GraphBuilder();
  for (const domain of domains) describeDomain(graph, domain);
  return graph.quads;
}

function describeDomain(graph: GraphBuilder, domain: Domain): void {
  const { id, location } = domain;
  const labels = new Labels(graph, id);
  graph.describe(id, {
    'rdf:type': term('topology:NetworkDomain'),
    'topology:hasName': literal(domain.name),
    'topology:hasURN': domain.aliases.map((alias) => literal(alias)),
    'layer:isLabelProducer': domain.producesLabels,
    'sv:acceptsLabels': domain.acceptsLabels ? undefined : false,
    'sv:applies': domain.applies?.map((name) => literal(name)),
    'sv:sharedVlan': describeSharedVlans(graph, id, domain.sharedVlans),
    'sv:labelKey': domain.labelKeys?.map((key) => literal(key)),
    'domain:hasService': `${id}/service`,
    'collections:element': `${id}/pop`,
  });
  graph.describe(`${id}/service`, {
    'rdf:type': term('domain:NetworkService'),
    'layer:hasCastType': domain.multipoint ? term('layer:Multicast') : undefined,
    'layer:availableLabelSet': domain.pools.map((pool) => describePool(graph, pool)),
    'ethernet:availableVLANSet': [
      domain.localTags.length > 0 ? labels.set(domain.localTags, 'local') : undefined,
      domain.sharedTags.length > 0 ? labels.set(domain.sharedTags, 'shared') : undefined,
    ],
  });
  const devices = describeDevices(graph, domain, (port) => describePort(graph, port, labels));
  graph.describe(`${id}/pop`, {
    'rdf:type': term('collections:Set'),
    'collections:element': devices,
    'location:locatedAt':
      location && graph.describe(`${id}/location`, { 'geo:lat': location.latitude, 'geo:long': location.longitude }),
  });
  describeClasses(graph, domain);
}

function sizeOf({ cores, memory, disk }: Resources): Statements {
  return { 'compute:numCPUCores': cores, 'compute:memoryCapacity': memory, 'storage:storageCapacity': disk };
}

/** A reader that knows only ORCA's terms counts unit servers, so it is told how many whole ones fit. */
function unitServersIn(capacity: Resources, unit: Resources = {}): number | undefined {
  const counts = Object.entries(unit).map(
    ([measure, each = 0]) => (capacity[measure as PoolMeasure] ?? Number.NaN) / each,
  );
  const count = Math.floor(Math.min(...counts));
  return Number.isFinite(count) ? count : undefined;
}

function describePool(graph: GraphBuilder, pool: Pool): string {
  const { id, kind, types, capacity, unit, hosts } = pool;
  const [type = iri(RESOURCE_TYPES[kind]), ...above] = types;
  if (!type.startsWith(ORCA)) graph.describe(type, { 'rdfs:subClassOf': above });
  return graph.describe(id, {
    'rdf:type': term('layer:LabelSet'),
    'domain:hasResourceType': type,
    'collections:size': capacity.units ?? (kind === 'vm' && !hosts ? unitServersIn(capacity, unit) : undefined),
    ...sizeOf(capacity),
    'compute:hasUnitServer': unit && graph.describe(`${id}/unit`, sizeOf(unit)),
    ...hardwareOf(graph, pool),
    'sv:hasHost': hosts?.map((host) =>
      graph.describe(host.id, {
        'topology:hasURN': host.aliases?.map((alias) => literal(alias)),
        'collections:size': host.capacity.units,
        ...sizeOf(host.unit ?? host.capacity),
        ...hardwareOf(graph, host),
      }),
    ),
  });
}

function hardwareOf(graph: GraphBuilder, { id, hardwareTypes, components }: Host | Pool): Statements {
  return {
    'sv:hardwareType': hardwareTypes?.map((type) => literal(type)),
    'sv:hasComponent': describeComponents(graph, id, components),
  };
}

function describePort(graph: GraphBuilder, port: Port, labels: Labels): string {
  return graph.describe(port.id, {
    'rdf:type': [term('topology:Interface'), term('ethernet:EthernetNetworkElement')],
    'topology:hasURN': port.aliases.map((alias) => literal(alias)),
    'topology:linkTo': port.linkTo,
    'sv:peerName': port.peerNames?.map((name) => literal(name)),
    'layer:bandwidth': port.bandwidth,
    'ethernet:availableVLANSet': port.tags && labels.set(port.tags, 'tags'),
    'ethernet:vlan': port.fixedTag === undefined ? undefined : labels.tag(port.fixedTag),
    'sv:inService': port.services,
    'sv:bindsWire': port.bindsWire || undefined,
    'sv:untagged': port.untagged,
    'sv:metric': port.metric,
    'sv:latency': port.latency,
    'sv:risk': port.risks?.map((risk) => literal(risk)),
    'sv:usedTags': port.usedTags && literal(formatTags(port.usedTags)),
    'sv:usedBandwidth': port.usedBandwidth,
    'sv:usedCircuits': port.usedCircuits,
    'openflow:openflowCapable': port.openflow ? term('openflow:OpenFlow-1.0') : undefined,
  });
}

/** A domain's tags, ranges and sets, each described once however many ports have it. */
class Labels {
  readonly #ids = new Map<string, string>();
  #sets = 0;

  constructor(
    readonly graph: GraphBuilder,
    readonly domain: string,
  ) {}

  tag(tag: number): string {
    return this.#once(`tag/${tag}`, (id) =>
      this.graph.describe(id, { 'rdf:type': term('ethernet:VLAN'), 'layer:label_ID': tag }),
    );
  }

  set(tags: TagSet, use: 'tags' | 'local' | 'shared'): string {
    return this.#once(`${use} ${tags}`, () =>
      this.graph.describe(`${this.domain}/${use === 'tags' ? `tags/${this.#sets++}` : `${use}-tags`}`, {
        'rdf:type': term('layer:LabelSet'),
        'domain:hasResourceType': term('domain:VLAN'),
        'domain:isAllocatable': use === 'shared' ? false : undefined,
        'collections:size': countTags(tags),
        'collections:element': rangesOf(tags).map(([low, high]) =>
          low === high ? this.tag(low) : this.#range(low, high),
        ),
      }),
    );
  }

  #range(low: number, high: number): string {
    return this.#once(`range/${low}-${high}`, (id) =>
      this.graph.describe(id, {
        'rdf:type': term('layer:LabelRange'),
        'layer:lowerBound': this.tag(low),
        'layer:upperBound': this.tag(high),
      }),
    );
  }

  #once(key: string, describe: (id: string) => string): string {
    if (!this.#ids.has(key)) this.#ids.set(key, describe(`${this.domain}/${key}`));
    return this.#ids.get(key) as string;
  }
}

export function describeSharedVlans(graph: GraphBuilder, domain: string, vlans: Domain['sharedVlans'] = []): string[] {
  return vlans.map(({ name, tag }, index) =>
    graph.describe(`${domain}/shared-vlan/${index}`, { 'topology:hasName': literal(name), 'sv:sharedTag': tag }),
  );
}
