import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { Substrate } from '../../../embedder/substrate.ts';
import { manifestOf } from '../../../formats/manifest/manifest.ts';
import { readManifest } from '../../../formats/manifest/read-manifest.ts';
import { planSchema } from '../../../formats/manifest/schemas.ts';
import { writeRdf } from '../../../ontology/write.ts';
import { readRequest } from '../../../reasoner/read-request.ts';
import { describeText, domainsOf } from '../../support/descriptions.js';
import { projectFile } from '../../support/requirements.js';
import { fixture, groups, planned, planOf, site } from './support.js';

const pool = async () => new Substrate(domainsOf([await describeText(fixture('directory.xml'))]));
const fromText = async (text, substrate) => planned(readRequest(await describeText(text)), substrate);
const manual = [...readFileSync(projectFile('docs/applications.md'), 'utf8').matchAll(/```json\n(.*?)```/gs)];

const CASES = {
  'an application with no facet instance': () => fromText(fixture('blogs.jsonld')),
  blogs: async () => (await fromText(fixture('blogs.jsonld'))).modify(JSON.parse(fixture('add-blogs.jsonld'))),
  "Gush's experiment": async () => fromText(fixture('experiment.xml').replace('max="3"', 'max="2"'), await pool()),
  "the manual's channel": () => fromText(manual[0][1], site()),
  "the manual's experiment": async () => fromText(manual[1][1], await pool()),
  'a dense channel, and odd arguments': () =>
    planOf({
      ...groups({ a: 20, b: 20 }),
      channels: { from: '#a', to: '#b' },
      processes: { on: '#b', command: ['echo', '', 'x', 'x', ' a\n<b> ', 7], directory: 'a b' },
    }),
};

describe.each(Object.entries(CASES))('the plan of %s', (_, make) => {
  it('is in the schema, and comes back whole from its manifest, as does its request', async () => {
    const { graph, request, plan } = await make();
    expect(planSchema.parse(plan)).toEqual(plan);
    const manifest = await manifestOf(graph, request, plan);
    for (const format of ['turtle', 'rdfxml', 'jsonld']) {
      const written = await describeText(await writeRdf(manifest, format));
      expect(readManifest(written)).toEqual(plan);
      const again = readRequest(written);
      expect(again.reasons).toBeUndefined();
      expect(again.request.application).toEqual(request.application);
    }
  });
});
