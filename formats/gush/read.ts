import type { Description } from '../../ontology/description.ts';
import { childOf, type XmlElement } from '../../ontology/xml.ts';
import { readDirectory } from './directory.ts';
import { GushDocument } from './document.ts';
import { readSpecification } from './specification.ts';

/** Gush's application specification is a request, and its resource directory an advertisement. */
export function readGush(root: XmlElement, name: string): Description {
  const document = new GushDocument(name);
  if (childOf(root, 'project')) readSpecification(root, document);
  else if (childOf(root, 'resource_manager')) readDirectory(root, document);
  else throw document.fault(root, '<gush> has neither a <project> nor a <resource_manager>');
  return { name, graph: document.graph.quads, lines: document.lines };
}
