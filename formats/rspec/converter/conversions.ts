import { randomUUID } from 'node:crypto';
import { iri, ORCA } from '../../../ontology/terms.ts';
import { UnreadableError } from '../../../ontology/unreadable.ts';
import { type RdfFormat, writeRdf } from '../../../ontology/write.ts';
import { readDescription } from '../../read-description.ts';
import { advertisementsRspec } from '../advertisement/write.ts';
import { documentsIn } from '../draft-rspec.ts';
import { localPart } from '../local-part.ts';
import { convertManifest } from '../manifest/write.ts';
import { readRequestRspec } from '../read.ts';
import { writeRspec } from '../write.ts';
import { type Times, withOrcaTerm } from './orca-term.ts';

/** By the names that ORCA and Jena give them. */
const FORMATS = new Map<string, RdfFormat>([
  ['RDF-XML', 'rdfxml'],
  ['RDF/XML', 'rdfxml'],
  ['RDF/XML-ABBREV', 'rdfxml'],
  ['N3', 'turtle'],
  ['TURTLE', 'turtle'],
]);

export async function convertNdlManifest(content: string, sliceUrn: string | undefined): Promise<string> {
  const manifest = await readDescription({ name: 'manifest', content });
  const isRspec = documentsIn(manifest.graph, 'manifest').length > 0;
  return isRspec ? writeRspec(manifest) : convertManifest(manifest, { sliceUrn });
}

export async function convertRequest(content: string, formatName: string, times: Times): Promise<string> {
  const { description } = await readRequestRspec({ name: 'request', content, base: ORCA + randomUUID() });
  const format = FORMATS.get(formatName.trim().toUpperCase());
  if (!format) throw new UnreadableError('format', `"${formatName.slice(0, 80)}" is neither RDF-XML nor N3`);
  // ORCA would refuse the whole request over another testbed's node, unless there is nothing else to ask it for.
  const local = localPart(description, (place) => !/^urn:/i.test(place)).graph;
  const asksForSomething = local.some(({ predicate }) => predicate.id === iri('collections:element'));
  return writeRdf(withOrcaTerm(asksForSomething ? local : description.graph, times), format);
}

/** ORCA joins its models into one text, with a version line before, a count after, and `****[n]` after each. */
export async function convertAdvertisements(text: string): Promise<string> {
  const pieces = text.split(/(?<=>)\s*\*+\s*\[\d+\]/);
  const isList = pieces.length > 1 || (!text.includes('<') && /\b0 domains/i.test(text));
  const models = isList
    ? pieces.flatMap((piece) => (piece.includes('<') ? piece.slice(piece.indexOf('<')) : []))
    : [text];
  const descriptions = [];
  for (const [index, content] of models.entries()) {
    descriptions.push(await readDescription({ name: isList ? `advertisement [${index}]` : 'advertisement', content }));
  }
  const [only, ...others] = descriptions;
  const isRspec = only && others.length === 0 && documentsIn(only.graph, 'advertisement').length > 0;
  return isRspec ? writeRspec(only) : advertisementsRspec(descriptions);
}
