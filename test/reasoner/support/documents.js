import { readdirSync, readFileSync } from 'node:fs';
import { localName } from '../../../model/names.ts';
import { readRdf } from '../../../ontology/read.ts';
import { PREFIXES } from '../../../ontology/terms.ts';
import { readText } from '../../../ontology/text.ts';
import { KnowledgeBase } from '../../../reasoner/knowledge-base.ts';

export const EX = 'http://example.org/test#';

const HEADER = Object.entries({ ...PREFIXES, '': EX, a: 'http://a.example/#', b: 'http://b.example/#' })
  .map(([prefix, namespace]) => `@prefix ${prefix}: <${namespace}> .`)
  .join(' ');

/** Turtle with every usual prefix declared, and `:`, `a:` and `b:` for things. */
export const turtle = (text, name = 'test.ttl') => readRdf(readText({ name, content: `${HEADER}\n${text}` }));

export const json = (fields) =>
  readRdf(
    readText({
      name: 'test.json',
      content: JSON.stringify({ '@context': 'urn:selvedge:context', ...fields }, null, 1),
    }),
  );

export const file = (path) => readRdf(readText({ name: path, content: readFileSync(path) }));

export const folder = (path) =>
  Promise.all(readdirSync(path).map(async (name) => [name, await file(`${path}/${name}`)]));

export function knowledgeOf(documents) {
  const knowledge = new KnowledgeBase();
  knowledge.prepare(documents).commit();
  return knowledge;
}

/** Each reason as `code element`. */
export const brief = (reasons = []) => reasons.map(({ code, element }) => `${code} ${localName(element)}`).sort();
