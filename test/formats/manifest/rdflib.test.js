import { readdirSync } from 'node:fs';
import { graph, parse, sym } from 'rdflib';
import { afterAll, describe, expect, it } from 'vitest';
import { readSource, Service } from '../../../api/index.ts';
import { iri } from '../../../ontology/terms.ts';
import { MEDIA_TYPES } from '../../../service/formats.ts';
import { describeText } from '../../support/descriptions.js';
import { projectFile } from '../../support/requirements.js';

const service = await Service.open({ ads: [projectFile('fixtures/federation')], workers: false });
afterAll(() => service.close());

const readWithRdflib = (text, mediaType) =>
  new Promise((resolve, reject) => {
    const store = graph();
    parse(text, store, 'http://reader.example/', mediaType, (error) => (error ? reject(error) : resolve(store)));
  });

/** Blank nodes are named by each reader, so they all count as one. rdflib spells a boolean as 1 or 0. */
const spelled = (triples) => {
  const spell = ({ termType, value }) => (termType === 'BlankNode' ? '_' : ({ true: 1, false: 0 }[value] ?? value));
  return new Set(triples.map(({ subject, predicate, object }) => [subject, predicate, object].map(spell).join(' ')));
};

const EMBEDDING = readdirSync(projectFile('fixtures/requests')).filter((name) => !/^(invalid|too-wide)/.test(name));

describe.each(EMBEDDING)('rdflib, on the manifest of %s,', (name) => {
  it.each(['turtle', 'rdfxml', 'jsonld'])('finds every triple in %s', async (format) => {
    const planned = await service.plan(await readSource(projectFile(`fixtures/requests/${name}`)));
    const text = await service.manifest(planned, format);
    const store = await readWithRdflib(text, MEDIA_TYPES[format]);

    expect(spelled(store.statements)).toEqual(spelled((await describeText(text)).graph));
    for (const { id, domain } of planned.plan.nodes)
      expect(store.any(sym(id), sym(iri('request:inDomain'))).value).toContain(domain);
  });
});
