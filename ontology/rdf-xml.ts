import { DataFactory, type Quad, type Term } from 'n3';
import { RdfXmlParser } from 'rdfxml-streaming-parser';
import type { Graph } from './description.ts';
import { iri, PREFIXES } from './terms.ts';
import type { Text } from './text.ts';
import { UnreadableError } from './unreadable.ts';
import { type XmlElement, xmlElement } from './xml.ts';
import { walkXml } from './xml-events.ts';
import { writeXml } from './xml-writer.ts';

/** The library's grammar on our own XML pass: alone, it accepts cut-off files and drops text beside CDATA. */
class RdfXmlReader extends RdfXmlParser {
  readonly quads: Quad[] = [];
  readonly lines = new Map<string, number>();
  #line = 1;

  override push(quad: Quad): boolean {
    if (!this.lines.has(quad.subject.value)) this.lines.set(quad.subject.value, this.#line);
    this.quads.push(quad);
    return true;
  }

  walk(document: Text): void {
    walkXml(document, {
      open: (tag, line) => {
        this.#line = line;
        this.onTag(tag);
      },
      text: (text) => this.onText(text),
      close: () => this.onCloseTag(),
    });
  }
}

export function readRdfXml(document: Text): { graph: Quad[]; lines: Map<string, number> } {
  const reader = new RdfXmlReader({
    dataFactory: DataFactory,
    baseIRI: document.base,
    validateUri: false,
    allowDuplicateRdfIds: true,
  });
  reader.walk(document);
  return { graph: reader.quads, lines: reader.lines };
}

const RDF = `{${PREFIXES.rdf}}`;
const XML_NAME_AT_END = /[\p{L}_][\p{L}\p{Nd}_.-]*$/u;

export function writeRdfXml(graph: Graph, prefixes: Readonly<Record<string, string>>): string {
  const blanks = new Map<string, string>();
  const reference = (node: Term, attribute: string): Record<string, string> => {
    if (node.termType !== 'BlankNode') return { [RDF + attribute]: node.value };
    if (!blanks.has(node.value)) blanks.set(node.value, `b${blanks.size}`);
    return { [`${RDF}nodeID`]: blanks.get(node.value) as string };
  };
  const subjects = new Map<string, XmlElement & { children: XmlElement[] }>();
  for (const { subject, predicate, object } of graph) {
    let description = subjects.get(subject.id);
    if (!description) {
      description = { uri: PREFIXES.rdf, local: 'Description', attributes: reference(subject, 'about'), children: [] };
      subjects.set(subject.id, description);
    }
    const [uri, local] = splitProperty(predicate.value);
    description.children.push(
      object.termType === 'Literal'
        ? { uri, local, attributes: literalAttributes(object), children: [object.value] }
        : { uri, local, attributes: reference(object, 'resource'), children: [] },
    );
  }
  const root = xmlElement(PREFIXES.rdf, 'RDF', {}, [...subjects.values()]);
  return writeXml(root, { prefixes: { rdf: PREFIXES.rdf, ...prefixes } });
}

function splitProperty(property: string): [uri: string, local: string] {
  const hash = property.lastIndexOf('#') + 1;
  const local = XML_NAME_AT_END.exec(property.slice(hash))?.[0];
  if (!local) throw new UnreadableError('RDF/XML output', `<${property}> does not end in an XML name; ask for Turtle`);
  return [property.slice(0, -local.length), local];
}

function literalAttributes({ language, datatype }: Term & { termType: 'Literal' }): Record<string, string> {
  if (language) return { '{http://www.w3.org/XML/1998/namespace}lang': language };
  return datatype.value === iri('xsd:string') ? {} : { [`${RDF}datatype`]: datatype.value };
}
