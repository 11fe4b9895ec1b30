import { readFileSync } from 'node:fs';
import { beforeAll, expect, it } from 'vitest';
import { embed } from '../../../embedder/embed.ts';
import { Substrate } from '../../../embedder/substrate.ts';
import { abstract, add, merge, split, subtract } from '../../../formats/algebra/algebra.ts';
import { manifestOf } from '../../../formats/manifest/manifest.ts';
import { writeTurtle } from '../../../ontology/write.ts';
import { readRequest } from '../../../reasoner/read-request.ts';
import { describeFile, describeFolder, describeText, domainsOf } from '../../support/descriptions.js';
import { checkPlan } from '../../support/plan-checker.js';
import { describeWithShared, sharedFile } from '../../support/requirements.js';

describeWithShared('the algebra on the ExoGENI federation', () => {
  const PATIENCE = 120_000;
  const printed = async (graph) => [await describeText(writeTurtle(graph))];
  let ads;
  let domains;
  let dumbBell;
  beforeAll(async () => {
    ads = await describeFolder(sharedFile('corpus/exogeni/ads'));
    domains = domainsOf(ads);
    dumbBell = await describeFile(sharedFile('corpus/exogeni/requests/dumb-bell.rdf'));
  }, PATIENCE);

  it(
    'abstracts it to the same domains, which embed every request alike, without what planning does not need',
    async () => {
      const { graph } = abstract(ads);
      const abstracted = domainsOf(await printed(graph));
      expect(abstracted).toEqual(domains);
      expect(graph.filter(({ predicate }) => /#(WDM|OCG|hasInputInterface)$/.test(predicate.id))).toEqual([]);
      const [full, hidden] = [new Substrate(domains), new Substrate(abstracted)];
      for (const description of await describeFolder(sharedFile('corpus/exogeni/requests'))) {
        const { request } = readRequest(description);
        if (request) expect(embed(hidden, request)).toEqual(embed(full, request));
      }
    },
    PATIENCE,
  );

  it(
    'subtracts a request, and adds its manifest back',
    async () => {
      const { request, graph } = readRequest(dumbBell);
      const plan = embed(new Substrate(domains), request);
      const remainder = await printed(subtract(ads, dumbBell).graph);
      const second = embed(new Substrate(domainsOf(remainder)), request);
      expect(checkPlan(domains, request, second, [plan])).toEqual([]);
      const [manifest] = await printed(await manifestOf(graph, request, plan));
      expect(domainsOf(await printed(add(remainder, manifest).graph))).toEqual(domains);
    },
    PATIENCE,
  );

  it(
    'splits it into shares that both still stitch a seven-domain circuit, and merges them',
    async () => {
      const { share, rest } = split(ads, 0.3);
      const offers = [await printed(share), await printed(rest)];
      const { request } = readRequest(dumbBell);
      const [first, second] = offers.map((offer) => embed(new Substrate(domainsOf(offer)), request));
      expect([first, second].map(({ links }) => links[0].paths[0].length)).toEqual([7, 7]);
      expect(checkPlan(domains, request, second, [first])).toEqual([]);
      expect(domainsOf(await printed(merge(offers).graph))).toEqual(domains);
    },
    PATIENCE,
  );

  it(
    "refuses one of ORCA's manifests, which does not say what was charged",
    async () => {
      const manifest = await describeText(readFileSync(sharedFile('corpus/exogeni/manifests/manifest-node-intra.rdf')));
      expect(subtract(ads, manifest).reasons).toContainEqual(expect.objectContaining({ code: 'not-advertised' }));
    },
    PATIENCE,
  );
});
