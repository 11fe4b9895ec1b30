import type { Description } from '../../ontology/description.ts';
import { UnreadableError } from '../../ontology/unreadable.ts';
import type { XmlElement } from '../../ontology/xml.ts';
import { isFabric } from './fabric/model.ts';
import { readFabric } from './fabric/read.ts';
import { graphOf } from './graph.ts';

/** Reads a GraphML file as an advertisement. GraphML fixes no meaning, so the attributes tell whose it is. */
export function readGraphml(root: XmlElement, file: string): Description {
  const graph = graphOf(root, file);
  if (isFabric(graph)) return readFabric(graph, file);
  throw new UnreadableError(
    file,
    'it is GraphML, but not a FABRIC advertisement: no node has a Class and a NodeID',
    root.line,
  );
}
