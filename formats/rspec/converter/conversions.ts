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
import { withOrcaTerm } from './orca-term.ts';

/** One call of the converter, as plain data that a worker can take. */
export type Conversion = { readonly text: string } & (
  | {
      readonly from: 'request';
      readonly format: string;
      readonly uuid: string;
      readonly start?: string;
      readonly end?: string;
    }
  | { readonly from: 'manifest'; readonly sliceUrn?: string }
  | { readonly from: 'advertisements' }
);

/** By the names that ORCA and Jena give them. */
const FORMATS = new Map<string, RdfFormat>([
  ['RDF-XML', 'rdfxml'],
  ['RDF/XML', 'rdfxml'],
  ['RDF/XML-ABBREV', 'rdfxml'],
  ['N3', 'turtle'],
  ['TURTLE', 'turtle'],
]);

export async function convertForOrca(conversion: Conversion): Promise<string> {
  const { from: name, text: content } = conversion;
  if (conversion.from === 'advertisements') return convertAdvertisements(content);
  if (conversion.from === 'manifest') {
    const manifest = await readDescription({ name, content });
    const isRspec = documentsIn(manifest.graph, 'manifest').length > 0;
    return isRspec ? writeRspec(manifest) : convertManifest(manifest, { sliceUrn: conversion.sliceUrn });
  }
  const { description } = await readRequestRspec({ name, content, base: ORCA + conversion.uuid });
  const format = FORMATS.get(conversion.format.trim().toUpperCase());
  if (!format) throw new UnreadableError('format', `"${conversion.format.slice(0, 80)}" is neither RDF-XML nor N3`);
  // ORCA would refuse the whole request over another testbed's node, unless there is nothing else to ask it for.
  const local = localPart(description, (place) => !/^urn:/i.test(place)).graph;
  const asksForSomething = local.some(({ predicate }) => predicate.id === iri('collections:element'));
  return writeRdf(withOrcaTerm(asksForSomething ? local : description.graph, conversion), format);
}

/** ORCA joins its models into one text, with a version line before, a count after, and `****[n]` after each. */
async function convertAdvertisements(text: string): Promise<string> {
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
