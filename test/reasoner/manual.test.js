import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { embed } from '../../embedder/embed.ts';
import { Substrate } from '../../embedder/substrate.ts';
import { applyModify } from '../../reasoner/modify/apply-modify.ts';
import { readRequest } from '../../reasoner/read-request.ts';
import { loadRules } from '../../reasoner/validation/rules.ts';
import { describeText, domainsOf } from '../support/descriptions.js';
import { projectFile } from '../support/requirements.js';
import { brief, file, folder, knowledgeOf } from './support/documents.js';

const page = (name) => readFileSync(projectFile(`docs/${name}.md`), 'utf8');
const examplesIn = (name) =>
  Promise.all([...page(name).matchAll(/```(?:json|turtle)\n(.*?)```/gs)].map(([, text]) => describeText(text)));
const federation = async () => knowledgeOf(await folder(projectFile('fixtures/federation')));

describe('the manual', () => {
  it('has requests that embed, and a modify request that applies', async () => {
    const substrate = new Substrate((await federation()).domains);
    const examples = await examplesIn('requests');
    const cluster = readRequest(await file(projectFile('fixtures/requests/cluster.jsonld')));
    const modified = { name: 'cluster', graph: applyModify(cluster.graph, examples.pop()).graph };
    const plans = [...examples, modified].map((example) => embed(substrate, readRequest(example).request));
    expect(plans.map(({ nodes }) => nodes?.length)).toEqual([2, 0, 2, 12]);
  });

  it('describes one site in two ways', async () => {
    const [inTurtle, inJson] = await examplesIn('networks');
    expect(domainsOf([inJson])).toEqual(domainsOf([inTurtle]));
    expect(brief((await federation()).publish('cove', inTurtle).warnings())).toEqual(['one-sided-link uplink']);
  });

  it('lists the code of every rule', () => {
    const pages = page('validation') + page('geni') + page('applications');
    expect(loadRules().filter(({ code }) => !pages.includes(`\`${code}\``))).toEqual([]);
  });
});
