import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { iri, PREFIXES } from '../../ontology/terms.ts';
import { isDefinedTerm, vocabulary, vocabularyIndex } from '../../ontology/vocabulary.ts';
import { loadRules } from '../../reasoner/validation/rules.ts';
import { projectFile } from '../support/requirements.js';

const STANDARD = [PREFIXES.rdf, PREFIXES.rdfs, PREFIXES.owl, PREFIXES.xsd];
const undefinedAmong = (ids) =>
  [...new Set(ids)].filter((id) => !STANDARD.some((namespace) => id.startsWith(namespace)) && !isDefinedTerm(id));
const termsIn = (text) =>
  [...text.matchAll(/(?<![\w?/:-])([a-z][\w-]*):([A-Za-z][\w.-]*\w)/g)]
    .filter(([, prefix]) => prefix in PREFIXES)
    .map(([name]) => iri(name));

describe('the vocabulary', () => {
  it('gives every term one label and one comment', () => {
    const index = vocabularyIndex();
    const count = (id, property) => index.objects(id, property).length;
    expect(index.subjects().filter((id) => count(id, 'rdfs:label') !== 1 || count(id, 'rdfs:comment') !== 1)).toEqual(
      [],
    );
  });

  it('defines every term that it uses', () => {
    const used = vocabulary().flatMap(({ predicate, object }) =>
      object.termType === 'NamedNode' ? [predicate.id, object.id] : predicate.id,
    );
    expect(undefinedAmong(used)).toEqual([]);
  });

  it('defines every term of the queries, the rules and the JSON-LD context', () => {
    const files = readdirSync(projectFile('reasoner'), { recursive: true }).filter((name) => name.endsWith('.rq'));
    const used = [...files.map((name) => `reasoner/${name}`), 'ontology/context.jsonld'].flatMap((path) =>
      termsIn(readFileSync(projectFile(path), 'utf8')),
    );
    expect(used).toContain(iri('topology:linkTo'));
    expect(undefinedAmong(used)).toEqual([]);
  });

  it("has bundled rules that pass the checks made of an operator's", () => {
    expect(loadRules([projectFile('reasoner/rules')])).toHaveLength(2 * loadRules().length);
  });
});
