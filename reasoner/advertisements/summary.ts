import { allowedTags, circuitRuleOf, tagRuleOf } from '../../model/allowed-tags.ts';
import type { Domain, Host, Pool, Port, Resources } from '../../model/domain.ts';
import { componentMeasure, namesOf } from '../../model/hardware.ts';
import { countTags, formatTags, rangesOf, type TagSet, tagRange } from '../../model/tags.ts';
import { hostName, portLabel } from '../../model/urn.ts';
import type { Graph } from '../../ontology/description.ts';
import { GraphBuilder, literal, type Statements } from '../../ontology/graph-builder.ts';
import { term } from '../../ontology/terms.ts';
import { componentId } from '../hardware.ts';

/**
 * One domain as the embedder reads it, for queries and for an operator's rules. It uses none of NDL-OWL's terms, so
 * that a query in those gives the same answer with it as without.
 */
export function domainSummary(domain: Domain): Graph {
  const graph = new GraphBuilder();
  graph.describe(domain.id, {
    'rdf:type': term('sv:Domain'),
    'sv:name': literal(domain.name),
    'sv:translates': domain.translates,
    'sv:multipoint': domain.multipoint,
    'sv:producesLabels': domain.producesLabels,
    'sv:acceptsLabels': domain.acceptsLabels,
    'sv:sharedTags': literal(formatTags(domain.sharedTags) || undefined),
    'sv:pool': domain.pools.map((pool) => describePool(graph, pool)),
    'sv:hasPort': domain.ports.map((port) => describePort(graph, domain, port)),
    'sv:hasSwitch': domain.switches?.map(({ id, translates }) =>
      graph.describe(id, { 'sv:switchTranslates': translates }),
    ),
    'geo:lat': domain.location?.latitude,
    'geo:long': domain.location?.longitude,
    ...tagStatements(graph, domain.id, domain.localTags),
  });
  describeClasses(graph, domain);
  return graph.quads;
}

export function describeClasses(graph: GraphBuilder, { classes = {} }: Domain): void {
  for (const [type, members] of Object.entries(classes)) {
    for (const member of members) graph.describe(member, { 'rdf:type': type });
  }
}

/** The tags that a port offers: those that may pass, a translator's inner pool, or the one of a pre-built VLAN. */
export const offeredTags = (domain: Domain, port: Port): TagSet =>
  port.fixedTag === undefined ? allowedTags([circuitRuleOf(domain, port)]) : tagRange(port.fixedTag);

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

function describePort(graph: GraphBuilder, domain: Domain, port: Port): string {
  return graph.describe(port.id, {
    'sv:name': literal(portLabel(port.id)),
    'sv:onDevice': port.device,
    'sv:totalBandwidth': port.bandwidth,
    'sv:binds': tagRuleOf(domain, port).binds,
    ...tagStatements(graph, port.id, offeredTags(domain, port)),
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
