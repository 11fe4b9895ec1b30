import { parse } from 'jsonc-parser';
import { describe, expect, it } from 'vitest';
import { embed } from '../../embedder/embed.ts';
import { Substrate } from '../../embedder/substrate.ts';
import { PREFIXES } from '../../ontology/terms.ts';
import { applyModify } from '../../reasoner/modify/apply-modify.ts';
import { readRequest } from '../../reasoner/read-request.ts';
import { brief, file, folder, knowledgeOf } from '../reasoner/support/documents.js';
import { describeText, domainsOf } from '../support/descriptions.js';
import { projectFile } from '../support/requirements.js';
import { PAGES, pageAt } from './support/pages.js';

const inLanguage = (blocks, ...languages) => blocks.filter(({ language }) => languages.includes(language));
const ALL = PAGES.flatMap(({ blocks }) => blocks);
const describeAll = (blocks) => Promise.all(blocks.map(({ code, place }) => describeText(code, place)));
const federation = async () => knowledgeOf(await folder(projectFile('fixtures/federation')));

describe('the examples in the manual', () => {
  it('each name a language, so that none escapes its check', () => {
    const known = ['sh', 'js', 'json', 'jsonc', 'turtle', 'xml', 'sparql', 'velocity', 'text'];
    expect(ALL.filter(({ language }) => !known.includes(language))).toEqual([]);
  });

  it.each(inLanguage(ALL, 'json', 'jsonc'))('are JSON at $place', ({ language, code }) => {
    const errors = [];
    parse(code, errors, { disallowComments: language === 'json' });
    expect(errors).toEqual([]);
  });

  it.each(inLanguage(ALL, 'turtle'))('are Turtle, given the usual prefixes, at $place', async ({ code }) => {
    const prefixes = Object.entries({ ...PREFIXES, '': 'urn:example:' }).map(
      ([name, iri]) => `PREFIX ${name}: <${iri}>`,
    );
    await expect(describeText(`${prefixes.join('\n')}\n${code}`)).resolves.toHaveProperty('graph');
  });

  it('have requests that embed, and a modify request that applies', async () => {
    const substrate = new Substrate((await federation()).domains);
    const examples = await describeAll(inLanguage(pageAt('docs/requests.md').blocks, 'json'));
    const cluster = readRequest(await file(projectFile('fixtures/requests/cluster.jsonld')));
    const modified = { name: 'cluster', graph: applyModify(cluster.graph, examples.pop()).graph };
    const plans = [...examples, modified].map((example) => embed(substrate, readRequest(example).request));
    expect(plans.map(({ nodes }) => nodes?.length)).toEqual([2, 0, 2, 12]);
  });

  it('describe one site in two ways', async () => {
    const [inTurtle, inJson] = await describeAll(pageAt('docs/networks.md').blocks.filter((block) => block.file));
    expect(domainsOf([inJson])).toEqual(domainsOf([inTurtle]));
    expect(brief((await federation()).publish('cove', inTurtle).warnings())).toEqual(['one-sided-link uplink']);
  });
});
