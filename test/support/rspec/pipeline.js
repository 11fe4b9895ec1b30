// RSpecs taken through the product: read, embedded and written again.
import { readdirSync, readFileSync } from 'node:fs';
import { embed } from '../../../embedder/embed.ts';
import { readDescription } from '../../../formats/read-description.ts';
import { manifestRspec } from '../../../formats/rspec/manifest/write.ts';
import { writeRspec } from '../../../formats/rspec/write.ts';
import { writeRdf } from '../../../ontology/write.ts';
import { KnowledgeBase } from '../../../reasoner/knowledge-base.ts';
import { readRequest } from '../../../reasoner/read-request.ts';
import { sharedFile } from '../requirements.js';

export const read = (content, name = 'test') => readDescription({ name, content });

export function readFolder(folder) {
  const files = readdirSync(sharedFile(folder));
  return Promise.all(files.map((file) => read(readFileSync(sharedFile(`${folder}/${file}`)), file)));
}

/** The domains of advertisements, given as documents or as descriptions. */
export async function domainsOf(...advertisements) {
  const knowledge = new KnowledgeBase();
  const descriptions = await Promise.all(advertisements.map((given) => (given.graph ? given : read(given))));
  knowledge.prepare(descriptions.map((description, index) => [`${index}`, description])).commit();
  return knowledge.domains;
}

/** Embeds a request, and gives its manifest too if there is a plan. */
export async function embedded(substrate, description, options) {
  const reading = readRequest(description.graph ? description : await read(description));
  if (reading.outcome === 'invalid') return reading;
  const { request, graph, warnings } = reading;
  const plan = embed(substrate, request, options);
  if (plan.outcome !== 'embedded') return { ...plan, warnings };
  const { rspec: manifest } = await manifestRspec(graph, request, plan, { slice: options?.slice, substrate });
  return { outcome: 'embedded', request, plan, warnings, manifest };
}

/** The RSpec after a stay in an RDF syntax, where `edit` may change its text. */
export async function roundTrip(content, format = 'turtle', edit = (text) => text) {
  return writeRspec(await read(edit(await writeRdf((await read(content)).graph, format))));
}
