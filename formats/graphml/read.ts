import type { Description } from '../../ontology/description.ts';
import type { XmlElement } from '../../ontology/xml.ts';
import { isFabric } from './fabric/model.ts';
import { readFabric } from './fabric/read.ts';
import { graphOf } from './graph.ts';
import { readTopology } from './topology.ts';

/** Reads a GraphML file as an advertisement. GraphML fixes no meaning, so the attributes tell whose it is. */
export function readGraphml(root: XmlElement, file: string): Description {
  const graph = graphOf(root, file);
  return isFabric(graph) ? readFabric(graph, file) : readTopology(graph, file);
}
