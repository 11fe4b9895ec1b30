import { asIri } from '../../model/urn.ts';
import type { Description, Source } from '../../ontology/description.ts';
import { readRdf } from '../../ontology/read.ts';
import { iri } from '../../ontology/terms.ts';
import { readText, type Text } from '../../ontology/text.ts';
import { UnreadableError } from '../../ontology/unreadable.ts';
import { parseXml, textOf, type XmlElement } from '../../ontology/xml.ts';
import { DOCUMENTS, type RspecKind, SCHEMA_LOCATION, STATEMENTS } from './documents.ts';
import { all, type Draft, draftOf, remove, setAttribute } from './mapping/draft.ts';
import { keepRemainder } from './mapping/parts.ts';
import { Reading } from './mapping/reading.ts';
import { RSPEC, RSPEC_2 } from './namespaces.ts';
import { ndlName, setNdlName } from './request/identity.ts';

/** The writer of an RSpec has never seen the terms that its values become. */
const WORDING = {
  'layer:bandwidth': '"capacity"',
  'a number of bit/s': 'a number of kilobits',
  'compute:numCPUCores': '"cores"',
  'compute:memoryCapacity': '"ram"',
  'storage:storageCapacity': 'the disk size',
  'sv:extraDisk': '"size"',
  'ethernet:macAddress': '"mac_address"',
  'layer:numCE': '"size"',
  'sv:count': '"count"',
  'sv:maxHops': '"max_hops"',
  'sv:maxLatency': '"max_latency"',
};

/** Any well-formed RSpec of version 2 or 3 as NDL-OWL. Nothing is validated, and nothing is lost but comments. */
export async function readRspec(root: XmlElement, { name, base }: Pick<Text, 'name' | 'base'>): Promise<Description> {
  if (![RSPEC, RSPEC_2, ''].includes(root.uri)) {
    throw new UnreadableError(name, `its namespace <${root.uri}> is not that of RSpec version 2 or 3`, root.line);
  }
  const xml = upgraded(root);
  const kind = kindOfRspec(root);
  if (xml.attributes.type === kind) setAttribute(xml, 'type', undefined);

  const reading = new Reading(`${asIri(ndlName(xml, 'base') ?? base).replace(/#.*/, '')}#`);
  const id = reading.mint(reading.resolve(ndlName(xml, 'iri') ?? '#'));
  setNdlName(xml, 'base', undefined);
  setNdlName(xml, 'iri', undefined);
  reading.lines.set(id, root.line ?? 1);
  reading.describe(id, { 'rdf:type': DOCUMENTS[kind].types.map(iri) });
  DOCUMENTS[kind].rules.read(xml, id, reading);
  reading.finish();

  const statements = all(xml, STATEMENTS);
  remove(xml, statements);
  keepRemainder(xml, id, reading);
  // The padding makes a Turtle error's line the document's.
  const text = '\n'.repeat((statements[0]?.line ?? 1) - 1) + statements.map(textOf).join('\n');
  const { graph } = await readRdf({ name, text, base: reading.base, syntax: 'turtle' });
  return { name, graph: reading.quads.concat(graph), lines: reading.lines, wording: WORDING };
}

/** For doors that take nothing else. `rspec` is the document itself, in version 3. */
export async function readRequestRspec(source: Source): Promise<{ description: Description; rspec: Draft }> {
  const document = readText(source);
  const root = parseXml(document);
  if (root.local !== 'rspec' || kindOfRspec(root) !== 'request') {
    const found =
      root.local === 'rspec' ? `an RSpec of type ${kindOfRspec(root)}` : `XML whose root is <${root.local}>`;
    throw new UnreadableError(source.name, `it is not a request RSpec, but ${found}`, root.line);
  }
  return { description: await readRspec(root, document), rspec: upgraded(root) };
}

function kindOfRspec({ attributes }: XmlElement): RspecKind {
  const type = attributes.type?.trim().toLowerCase();
  return type === 'advertisement' || type === 'manifest' ? type : 'request';
}

function upgraded(root: XmlElement): Draft {
  const xml = draftOf(root, root.uri);
  const location = xml.attributes[SCHEMA_LOCATION];
  if (location) xml.attributes[SCHEMA_LOCATION] = location.replaceAll(RSPEC_2, RSPEC);
  return xml;
}
