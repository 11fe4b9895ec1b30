import type { Substrate } from '../../embedder/substrate.ts';
import { sortedSet } from '../../model/collections.ts';
import { wireFigures } from '../../model/metrics.ts';
import type { Graph } from '../../ontology/description.ts';
import { GraphBuilder, literal } from '../../ontology/graph-builder.ts';
import { domainSummary } from '../../reasoner/advertisements/summary.ts';
import { typedDomain } from '../manifest/typed-domain.ts';
import { advertisementGraphName } from './names.ts';

/** One domain's part of `graph:federation`: its summary, and the wires that the other domains confirm. */
export function federationPart(substrate: Substrate, index: number, advertisements: readonly string[]): Graph {
  const graph = new GraphBuilder();
  const domain = substrate.domain(index);
  const neighbours = new Set<string>();
  for (const port of substrate.portsAt(index)) {
    const peers = substrate.wiring.peersOf(port);
    for (const peer of peers) if (peer.domain !== index) neighbours.add(substrate.domain(peer.domain).id);
    const wires = peers.map((peer) => wireFigures(port.advertised, peer.advertised));
    const risks = sortedSet([port, ...peers].flatMap(({ advertised }) => advertised.risks ?? []));
    graph.describe(port.id, {
      'sv:wiredTo': peers.map(({ id }) => id),
      'sv:unansweredLink': peers.length === 0 ? port.advertised.linkTo : undefined,
      'sv:wireMetric': wires.map(({ metric }) => metric),
      'sv:wireLatency': wires.map(({ latency }) => latency),
      'sv:wireRisk': risks.map((risk) => literal(risk)),
    });
  }
  const kinds = [...domain.pools.map(({ kind }) => kind), 'circuit' as const];
  graph.describe(domain.id, {
    'sv:advertisedIn': advertisements.map(advertisementGraphName),
    'sv:boundAs': kinds.map((kind) => typedDomain(domain.id, kind)),
    'sv:neighbour': [...neighbours],
  });
  return domainSummary(domain).concat(graph.quads);
}
