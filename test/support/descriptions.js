// From documents to what the embedder takes, by the product's own readers.
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { readDescription } from '../../formats/read-description.ts';
import { KnowledgeBase } from '../../reasoner/knowledge-base.ts';

export const describeText = (content, name = 'document') => readDescription({ name, content });

export const describeFile = (path) => describeText(readFileSync(path), basename(path));

export const describeFolder = (path) => Promise.all(readdirSync(path).map((name) => describeFile(join(path, name))));

/** The domains that some descriptions advertise. Throws if they are refused. */
export function domainsOf(descriptions) {
  const knowledge = new KnowledgeBase();
  const publication = knowledge.prepare(descriptions.map((description) => [description.name, description]));
  if (publication.reasons.length > 0) throw new Error(publication.reasons.map(({ message }) => message).join('\n'));
  publication.commit();
  return knowledge.domains;
}
