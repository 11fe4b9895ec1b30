import { MultiUndirectedGraph } from 'graphology';
import type { IndexedPort, Substrate } from '../../embedder/substrate.ts';
import { allowedTags } from '../../model/allowed-tags.ts';
import { plus } from '../../model/amounts.ts';
import { sortedSet } from '../../model/collections.ts';
import type { Domain } from '../../model/domain.ts';
import { formatTags } from '../../model/tags.ts';
import { type XmlElement, xmlElement } from '../../ontology/xml.ts';
import { writeXml } from '../../ontology/xml-writer.ts';
import { NO_TAG } from './values.ts';

const GRAPHML = 'http://graphml.graphdrawing.org/xmlns';

/** Each attribute with its GraphML type. The names are those that are read, so a written graph can be read again. */
const KEYS = {
  node: {
    label: 'string',
    Latitude: 'double',
    Longitude: 'double',
    translates: 'boolean',
    multipoint: 'boolean',
    cores: 'double',
    memory: 'double',
    disk: 'double',
    ports: 'int',
  },
  edge: {
    bandwidth: 'double',
    latency: 'double',
    metric: 'long',
    tags: 'string',
    risks: 'string',
    sourcePort: 'string',
    targetPort: 'string',
  },
} as const;

type Scope = keyof typeof KEYS;
type Attributes<S extends Scope> = Record<keyof (typeof KEYS)[S], string | number | boolean | undefined>;

/** A federation as a graph: a node for each domain, and an edge for each wire between two of them. */
function graphOfFederation(substrate: Substrate): MultiUndirectedGraph<Attributes<'node'>, Attributes<'edge'>> {
  const graph = new MultiUndirectedGraph<Attributes<'node'>, Attributes<'edge'>>();
  for (const domain of substrate.domains) graph.addNode(domain.id, nodeOf(domain));
  for (const { a, b, domains, bandwidth, latency, metric } of substrate.wires) {
    if (domains[0] === domains[1]) continue;
    const ends = [a, b].map((id) => substrate.portOf(id) as IndexedPort);
    const risks = sortedSet(ends.flatMap(({ advertised }) => advertised.risks ?? [])).join() || undefined;
    const tags = formatTags(allowedTags(ends)) || NO_TAG;
    graph.addEdge(...domains, { bandwidth, latency, metric, tags, risks, sourcePort: a, targetPort: b });
  }
  return graph;
}

function nodeOf({ name, location, translates, multipoint, pools, ports }: Domain): Attributes<'node'> {
  const total = (measure: 'cores' | 'memory' | 'disk'): number | undefined => {
    const amounts = pools.flatMap(({ kind, capacity }) => (kind === 'vm' ? (capacity[measure] ?? []) : []));
    return amounts.length > 0 ? amounts.reduce((sum, amount) => plus(measure, sum, amount)) : undefined;
  };
  return {
    label: name,
    Latitude: location?.latitude,
    Longitude: location?.longitude,
    translates,
    multipoint,
    cores: total('cores'),
    memory: total('memory'),
    disk: total('disk'),
    ports: ports.length,
  };
}

/** For Gephi or networkx. */
export function writeGraphml(substrate: Substrate): string {
  const graph = graphOfFederation(substrate);
  const keys = Object.entries(KEYS).flatMap(([scope, types]) =>
    Object.entries(types).map(([id, type]) =>
      xmlElement(GRAPHML, 'key', { id, for: scope, 'attr.name': id, 'attr.type': type }),
    ),
  );
  const data = (attributes: object): XmlElement[] =>
    Object.entries(attributes).flatMap(([key, value]) =>
      value === undefined ? [] : xmlElement(GRAPHML, 'data', { key }, [`${value}`]),
    );
  const nodes = graph.mapNodes((id, attributes) => xmlElement(GRAPHML, 'node', { id }, data(attributes)));
  const edges = graph.mapEdges((_, attributes, source, target) =>
    xmlElement(GRAPHML, 'edge', { source, target }, data(attributes)),
  );
  const content = xmlElement(GRAPHML, 'graph', { edgedefault: 'undirected' }, [...nodes, ...edges]);
  return writeXml(xmlElement(GRAPHML, 'graphml', {}, [...keys, content]));
}
