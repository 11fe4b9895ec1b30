import { expect, it } from 'vitest';
import { claimsOf } from '../../../embedder/claims.ts';
import { embed } from '../../../embedder/embed.ts';
import { Load } from '../../../embedder/load.ts';
import { Substrate } from '../../../embedder/substrate.ts';
import { abstract, merge, split } from '../../../formats/algebra/algebra.ts';
import { freeAdvertisement } from '../../../formats/algebra/stock-graph.ts';
import { readRequest } from '../../../reasoner/read-request.ts';
import { describeFile, describeText, domainsOf } from '../../support/descriptions.js';
import { projectFile } from '../../support/requirements.js';

const lakes = [await describeFile(projectFile('fixtures/federation/lakes.ttl'))];
const offer = (graph) => [{ name: 'offer', graph }];

it('splits a domain of several switches, and merges it back', () => {
  const { share, rest } = split(lakes, 0.25);
  expect(domainsOf(offer(merge([offer(share), offer(rest)]).graph))).toEqual(domainsOf(offer(abstract(lakes).graph)));
});

it('leaves a remainder that plans as the whole does beside its bookings', async () => {
  const links = { bandwidth: '6G', connects: [{ port: 'lakes-institute' }, { port: 'lakes:to-exchange' }] };
  const wanted = async (bandwidth) =>
    readRequest(
      await describeText(JSON.stringify({ '@context': 'urn:selvedge:context', links: { ...links, bandwidth } })),
    ).request;
  const substrate = new Substrate(domainsOf(lakes));
  const booked = new Load(claimsOf(substrate, embed(substrate, await wanted('6G'))));
  const remainder = new Substrate(domainsOf(offer(freeAdvertisement(substrate.domains, booked))));
  expect(embed(remainder, await wanted('4G')).links).toEqual(embed(substrate, await wanted('4G'), { booked }).links);
  expect(embed(remainder, await wanted('5G')).outcome).toBe('infeasible');
});
