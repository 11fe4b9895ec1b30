import { MultiUndirectedGraph } from 'graphology';
import { readBoolean } from '../../model/scalars.ts';
import { UnreadableError } from '../../ontology/unreadable.ts';
import { childOf, childrenOf, textOf, type XmlElement } from '../../ontology/xml.ts';

/** What a vertex, an edge or the whole graph states, by attribute name, and where it is in the file. */
export type Element = {
  readonly data: Readonly<Record<string, string | undefined>>;
  readonly line: number | undefined;
  /** Of an edge. */
  readonly isDirected?: boolean;
};

/** Wires carry both ways, so an edge only notes whether it had a direction. */
export type GraphmlGraph = MultiUndirectedGraph<Element, Element, Element>;

type Scope = 'graph' | 'node' | 'edge';

/** The graph of a GraphML document. Values stay text, and an empty one counts as absent. */
export function graphOf(root: XmlElement, file: string): GraphmlGraph {
  const [xml, second] = childrenOf(root, 'graph');
  if (!xml || second)
    throw new UnreadableError(file, 'a GraphML file must have exactly one graph', (second ?? root).line);
  const nesting = childOf(xml, 'hyperedge') ?? childrenOf(xml, 'node').find((node) => childOf(node, 'graph'));
  if (nesting)
    throw new UnreadableError(file, 'hyperedges and nested graphs are not read; flatten the graph', nesting.line);
  const elementOf = elementReader(childrenOf(root, 'key'));
  const graph: GraphmlGraph = new MultiUndirectedGraph();
  graph.replaceAttributes(elementOf(xml, 'graph'));
  for (const node of childrenOf(xml, 'node')) {
    const { id } = node.attributes;
    if (id === undefined || graph.hasNode(id))
      throw new UnreadableError(
        file,
        id === undefined ? 'a node has no id' : `two nodes have the id "${id}"`,
        node.line,
      );
    graph.addNode(id, elementOf(node, 'node'));
  }
  for (const edge of childrenOf(xml, 'edge')) {
    const { source = '', target = '' } = edge.attributes;
    const unknown = [source, target].find((id) => !graph.hasNode(id));
    if (unknown !== undefined)
      throw new UnreadableError(file, `an edge ends at "${unknown}", which is no node`, edge.line);
    const isDirected = readBoolean(edge.attributes.directed) ?? xml.attributes.edgedefault === 'directed';
    graph.addEdge(source, target, { ...elementOf(edge, 'edge'), isDirected });
  }
  return graph;
}

function elementReader(keys: readonly XmlElement[]): (xml: XmlElement, scope: Scope) => Element {
  const nameOf = ({ attributes }: XmlElement): string => attributes['attr.name'] ?? attributes.id ?? '';
  const names = new Map(keys.map((key) => [key.attributes.id, nameOf(key)]));
  const withDefaults = keys.filter((key) => childOf(key, 'default'));
  return (xml, scope) => {
    const data: Record<string, string | undefined> = Object.create(null);
    for (const key of withDefaults) {
      if ([scope, 'all'].includes(key.attributes.for ?? 'all'))
        data[nameOf(key)] = textOf(childOf(key, 'default')).trim();
    }
    for (const value of childrenOf(xml, 'data')) {
      const { key = '' } = value.attributes;
      data[names.get(key) ?? key] = textOf(value).trim() || undefined;
    }
    return { data, line: xml.line };
  };
}
