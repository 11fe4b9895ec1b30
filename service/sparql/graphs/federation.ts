import type { IndexedPort, Substrate } from '../../../embedder/substrate.ts';
import { typedDomain } from '../../../formats/manifest/typed-domain.ts';
import { allowedTags } from '../../../model/allowed-tags.ts';
import { sortedSet } from '../../../model/collections.ts';
import type { Host, Pool, Resources } from '../../../model/domain.ts';
import { componentMeasure, namesOf } from '../../../model/hardware.ts';
import { wireFigures } from '../../../model/metrics.ts';
import { countTags, formatTags, rangesOf, type TagSet, tagRange } from '../../../model/tags.ts';
import { hostName, portLabel } from '../../../model/urn.ts';
import type { Graph } from '../../../ontology/description.ts';
import { GraphBuilder, literal, type Statements } from '../../../ontology/graph-builder.ts';
import { term } from '../../../ontology/terms.ts';
import { componentId } from '../../../reasoner/hardware.ts';
import { advertisementGraphName } from './names.ts';

/**
 * One domain as the embedder reads it, with adaptation chains followed and wires confirmed. It uses none of NDL-OWL's
 * terms, so that a query in those gives the same answer with it as without.
 */
export function domainSummary(substrate: Substrate, index: number, advertisements: readonly string[]): Graph {
  const graph = new GraphBuilder();
  const domain = substrate.domain(index);
  const ports = substrate.portsAt(index).map((port) => ({ port, peers: substrate.wiring.peersOf(port) }));
  const neighbours = new Set(ports.flatMap(({ peers }) => peers.map((peer) => substrate.domain(peer.domain).id)));
  neighbours.delete(domain.id);
  graph.describe(domain.id, {
    'rdf:type': term('sv:Domain'),
    'sv:name': literal(domain.name),
    'sv:advertisedIn': advertisements.map(advertisementGraphName),
    'sv:boundAs': [...domain.pools.map(({ kind }) => kind), 'circuit' as const].map((kind) =>
      typedDomain(domain.id, kind),
    ),
    'sv:translates': domain.translates,
    'sv:multipoint': domain.multipoint,
    'sv:producesLabels': domain.producesLabels,
    'sv:acceptsLabels': domain.acceptsLabels,
    'sv:neighbour': [...neighbours],
    'sv:sharedTags': literal(formatTags(domain.sharedTags) || undefined),
    'sv:pool': domain.pools.map((pool) => describePool(graph, pool)),
    'sv:hasPort': ports.map(({ port, peers }) => describePort(graph, port, peers)),
    ...tagStatements(graph, domain.id, domain.localTags),
  });
  graph.describe(domain.id, { 'geo:lat': domain.location?.latitude, 'geo:long': domain.location?.longitude });
  for (const [type, members] of Object.entries(domain.classes ?? {})) {
    for (const member of members) graph.describe(member, { 'rdf:type': type });
  }
  return graph.quads;
}

/** The tags that a port offers: those that may pass, a translator's inner pool, or the one of a pre-built VLAN. */
export const offeredTags = (port: IndexedPort): TagSet =>
  port.advertised.fixedTag === undefined ? allowedTags([port]) : tagRange(port.advertised.fixedTag);

function describePool(graph: GraphBuilder, pool: Pool): string {
  return graph.describe(pool.id, {
    'sv:poolKind': literal(pool.kind),
    ...totalsOf(graph, pool, pool.capacity),
    'sv:listsHost': pool.hosts?.map((host) =>
      graph.describe(host.id, {
        'sv:name': literal(hostName(host.id)),
        ...totalsOf(graph, host, { ...host.unit, ...host.capacity }),
      }),
    ),
  });
}

function totalsOf(graph: GraphBuilder, { id, hardwareTypes, components }: Host | Pool, size: Resources): Statements {
  return {
    'sv:totalUnits': size.units,
    'sv:totalCores': size.cores,
    'sv:totalMemory': size.memory,
    'sv:totalDisk': size.disk,
    'sv:typeName': hardwareTypes?.map((name) => literal(name)),
    'sv:stock': components?.map((component) =>
      graph.describe(componentId(id, componentMeasure(component)), {
        'sv:stockKind': literal(component.kind),
        'sv:stockModel': literal(component.model),
        'sv:answersTo': namesOf(component).map((name) => literal(name)),
        'sv:totalUnits': component.count,
      }),
    ),
  };
}

function describePort(graph: GraphBuilder, port: IndexedPort, peers: readonly IndexedPort[]): string {
  const { id, device, bandwidth, linkTo } = port.advertised;
  const wires = peers.map((peer) => wireFigures(port.advertised, peer.advertised));
  return graph.describe(id, {
    'sv:name': literal(portLabel(id)),
    'sv:onDevice': device,
    'sv:wiredTo': peers.map(({ id }) => id),
    'sv:unansweredLink': peers.length === 0 ? linkTo : undefined,
    'sv:totalBandwidth': bandwidth,
    'sv:binds': port.binds,
    'sv:wireMetric': wires.map(({ metric }) => metric),
    'sv:wireLatency': wires.map(({ latency }) => latency),
    'sv:wireRisk': sortedSet([port, ...peers].flatMap(({ advertised }) => advertised.risks ?? [])).map((risk) =>
      literal(risk),
    ),
    ...tagStatements(graph, id, offeredTags(port)),
  });
}

function tagStatements(graph: GraphBuilder, holder: string, tags: TagSet): Statements {
  return {
    'sv:offeredTags': literal(formatTags(tags)),
    'sv:totalTagCount': countTags(tags),
    'sv:tagRange': rangesOf(tags).map(([first, last]) =>
      graph.describe(`${holder}/offered/${first}`, { 'sv:firstTag': first, 'sv:lastTag': last }),
    ),
  };
}
