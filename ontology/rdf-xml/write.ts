import type { Term } from 'n3';
import type { Graph } from '../description.ts';
import { iri, PREFIXES } from '../terms.ts';
import { UnreadableError } from '../unreadable.ts';
import { type XmlElement, xmlElement } from '../xml.ts';
import { writeXml } from '../xml-writer.ts';

const RDF = `{${PREFIXES.rdf}}`;
const [ABOUT, RESOURCE, NODE_ID, DATATYPE] = [`${RDF}about`, `${RDF}resource`, `${RDF}nodeID`, `${RDF}datatype`];
const XML_NAME_AT_END = /[\p{L}_][\p{L}\p{Nd}_.-]*$/u;

export function writeRdfXml(graph: Graph, prefixes: Readonly<Record<string, string>>): string {
  const blanks = new Map<string, string>();
  const reference = (node: Term, attribute: string): Record<string, string> => {
    if (node.termType !== 'BlankNode') return { [attribute]: node.value };
    if (!blanks.has(node.value)) blanks.set(node.value, `b${blanks.size}`);
    return { [NODE_ID]: blanks.get(node.value) as string };
  };
  const names = new Map<string, [uri: string, local: string]>();
  const subjects = new Map<string, XmlElement & { children: XmlElement[] }>();
  for (const { subject, predicate, object } of graph) {
    let description = subjects.get(subject.id);
    if (!description) {
      description = { uri: PREFIXES.rdf, local: 'Description', attributes: reference(subject, ABOUT), children: [] };
      subjects.set(subject.id, description);
    }
    const name = names.get(predicate.id) ?? splitProperty(predicate.value);
    names.set(predicate.id, name);
    const [uri, local] = name;
    description.children.push(
      object.termType === 'Literal'
        ? { uri, local, attributes: literalAttributes(object), children: [object.value] }
        : { uri, local, attributes: reference(object, RESOURCE), children: [] },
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
  return datatype.value === iri('xsd:string') ? {} : { [DATATYPE]: datatype.value };
}
