import type { Description, Source } from '../ontology/description.ts';
import { readRdf } from '../ontology/read.ts';
import { PREFIXES } from '../ontology/terms.ts';
import { readText, type Text } from '../ontology/text.ts';
import { UnreadableError } from '../ontology/unreadable.ts';
import type { XmlElement } from '../ontology/xml.ts';

/** NML, and NSI's wrappers around it. */
const NML = /^http:\/\/schemas\.ogf\.org\/(nml|nsi)\//;

/** The door for every document: tells its format by its content, and gives it as an NDL-OWL graph. */
export async function readDescription(source: Source): Promise<Description> {
  const document = readText(source);
  try {
    return await readAny(document);
  } catch (error) {
    const other = error instanceof UnreadableError && (await import('./other-formats.ts')).otherFormatOf(document.text);
    throw other ? new UnreadableError(document.name, other, 1) : error;
  }
}

function readAny(document: Text): Promise<Description> {
  if (document.syntax === 'json') return readJson(document);
  return document.syntax === 'xml' && !opensAsRdf(document.text) ? readXml(document) : readRdf(document);
}

/** Spares RDF/XML, the usual case, from being parsed twice. */
function opensAsRdf(text: string): boolean {
  for (const [, name] of text.matchAll(/<!--.*?(?:-->|$)|<([^!?\s/>][^\s/>]*)/gs))
    if (name) return /(^|:)RDF$/.test(name);
  return false;
}

async function readXml(document: Text): Promise<Description> {
  const root = (await import('../ontology/xml.ts')).parseXml(document);
  if (root.local === 'rspec') return (await import('./rspec/read.ts')).readRspec(root, document);
  if (root.local === 'gush') return (await import('./gush/read.ts')).readGush(root, document.name);
  if (root.local === 'graphml') return (await import('./graphml/read.ts')).readGraphml(root, document.name);
  if (NML.test(root.uri)) return (await import('./nml/read.ts')).readNml(root, document.name);
  if (isRdf(root)) return readRdf(document);
  const name = root.uri ? `<${root.local}> in ${root.uri}` : `<${root.local}>`;
  throw new UnreadableError(
    document.name,
    `it is XML, but not RDF/XML, RSpec, NML or GraphML: its root is ${name}`,
    root.line,
  );
}

/** RDF/XML that describes one resource may leave out `rdf:RDF`. */
function isRdf({ uri, attributes }: XmlElement): boolean {
  return uri === PREFIXES.rdf || Object.keys(attributes).some((name) => name.startsWith(`{${PREFIXES.rdf}}`));
}

async function readJson(document: Text): Promise<Description> {
  const { name, text } = document;
  if (/"@(context|graph|id|type)"\s*:/.test(text)) return readRdf(document);
  if (/"(devices|adjcies)"\s*:/.test(text)) return (await import('./oscars/read.ts')).readOscars(document);
  throw new UnreadableError(
    name,
    'it is JSON, but neither JSON-LD nor an OSCARS topology. For the short form, add "@context": "urn:selvedge:context"',
  );
}
