import type { IndexedPort, Substrate } from '../../../embedder/substrate.ts';
import { typedDomain } from '../../../formats/manifest/typed-domain.ts';
import { allowedTags } from '../../../model/allowed-tags.ts';
import type { Pool } from '../../../model/domain.ts';
import { localName } from '../../../model/names.ts';
import { countTags, formatTags, rangesOf, type TagSet, tagRange } from '../../../model/tags.ts';
import type { Graph } from '../../../ontology/description.ts';
import { GraphBuilder, literal, type Statements } from '../../../ontology/graph-builder.ts';
import { term } from '../../../ontology/terms.ts';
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

function describePool(graph: GraphBuilder, { id, kind, capacity }: Pool): string {
  return graph.describe(id, {
    'sv:poolKind': literal(kind),
    'sv:totalUnits': capacity.units,
    'sv:totalCores': capacity.cores,
    'sv:totalMemory': capacity.memory,
    'sv:totalDisk': capacity.disk,
  });
}

function describePort(graph: GraphBuilder, port: IndexedPort, peers: readonly IndexedPort[]): string {
  const { id, bandwidth, linkTo } = port.advertised;
  return graph.describe(id, {
    'sv:name': literal(localName(id)),
    'sv:wiredTo': peers.map(({ id }) => id),
    'sv:unansweredLink': peers.length === 0 ? linkTo : undefined,
    'sv:totalBandwidth': bandwidth,
    'sv:binds': port.binds,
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
