import { beforeAll, describe, expect, it } from 'vitest';
import { embed } from '../../../embedder/embed.ts';
import { Substrate } from '../../../embedder/substrate.ts';
import { circuitParts } from '../../../formats/manifest/circuit-parts.ts';
import { manifestOf } from '../../../formats/manifest/manifest.ts';
import { readManifest } from '../../../formats/manifest/read-manifest.ts';
import { GraphIndex } from '../../../ontology/graph-index.ts';
import { iri, PREFIXES } from '../../../ontology/terms.ts';
import { isDefinedTerm } from '../../../ontology/vocabulary.ts';
import { writeTurtle } from '../../../ontology/write.ts';
import { readRequest } from '../../../reasoner/read-request.ts';
import { describeFile, describeFolder, describeText, domainsOf } from '../../support/descriptions.js';
import { projectFile } from '../../support/requirements.js';
import { placed, planOf, requestFor, at as sliceIri } from './plans.js';

const at = (name) => `selvedge:/request#${name}`;
const SLICE = { id: 's-1', name: 'demo', state: 'active', start: Date.UTC(2030, 0, 1), end: Date.UTC(2030, 0, 2) };
const COLOURED_GROUP = JSON.stringify({
  '@context': 'urn:selvedge:context',
  image: 'https://images.example/debian.xml',
  duration: '2h',
  nodes: [
    { id: '#head', domain: 'harbor' },
    {
      id: '#workers',
      domain: 'summit',
      count: 2,
      size: 'XOLarge',
      bootScript: 'join $head.IP("lan") as $self.Name() in $sliceName',
      'app-color:hasColor': { 'app-color:hasColorLabel': 'storm' },
    },
  ],
  links: {
    id: '#lan',
    connects: [
      { node: '#head', address: '10.0.0.1/24' },
      { id: '#nic', node: '#workers', 'ip4:localIPAddress': { 'layer:label_ID': '10.0.0.10/24' } },
    ],
  },
});

describe('a manifest', () => {
  let substrate;
  beforeAll(async () => {
    substrate = new Substrate(domainsOf(await describeFolder(projectFile('fixtures/federation'))));
  }, 60_000);

  async function planned(description, slice) {
    const { request, graph } = readRequest(await description);
    const plan = embed(substrate, request);
    const manifest = await manifestOf(graph, request, plan, slice);
    return { request, plan, manifest, index: new GraphIndex(manifest) };
  }

  it("gives each member the group's size, image, colour and script, and a plain address", async () => {
    const { index } = await planned(describeText(COLOURED_GROUP), SLICE);
    const follow = (id, ...properties) =>
      index.text(
        properties.slice(0, -1).reduce((from, property) => index.resource(from, property), id),
        properties.at(-1),
      );
    for (const number of [0, 1]) {
      const member = at(`workers/${number}`);
      expect(follow(member, 'compute:specificCE')).toBe(iri('exogeni:XOLarge'));
      expect(follow(member, 'compute:diskImage', 'topology:hasURL')).toBe('https://images.example/debian.xml');
      expect(follow(member, 'app-color:hasColor', 'app-color:hasColorLabel')).toBe('storm');
      expect(follow(member, 'request:postBootScript')).toBe(`join 10.0.0.1 as workers/${number} in demo`);
      expect(follow(member, 'topology:hasInterface', 'ip4:localIPAddress', 'layer:label_ID')).toBe(`10.0.0.1${number}`);
      expect(index.is(member, 'compute:ServerCloud')).toBe(false);
    }
    expect(follow(at('nic'), 'ip4:localIPAddress', 'layer:label_ID')).toBe('10.0.0.10');
  });

  it("states a booked slice's id, state and granted term, in place of the term that was asked for", async () => {
    const { index, request } = await planned(describeText(COLOURED_GROUP), SLICE);
    const [term, ...others] = index.resources(request.id, 'request:hasTerm');
    expect([index.text(index.resource(term, 'time:hasEnd'), 'time:inXSDDateTime'), others]).toEqual([
      '2030-01-02T00:00:00.000Z',
      [],
    ]);
    expect(index.text(request.id, 'topology:hasGUID')).toBe('s-1');
    expect(index.resource(at('workers/1'), 'request:hasReservationState')).toBe(iri('request:Active'));
  });

  it('has a cross-connect with its tag and advertised ports for each domain between the ends', async () => {
    const { index, plan } = await planned(describeText(COLOURED_GROUP));
    const stated = index
      .resources(at('lan'), 'collections:item')
      .filter((id) => index.is(id, 'topology:CrossConnect'))
      .map((id) => [
        index.resource(id, 'request:inDomain'),
        index.number(id, 'rdfs:label'),
        index.resources(id, 'topology:hasInterface'),
      ]);
    const between = plan.links[0].paths[0].slice(1, -1);
    expect(between.length).toBeGreaterThan(1);
    expect(stated).toEqual(between.map((hop) => [`${hop.domain}/vlan`, hop.in.tag, [hop.in.port, hop.out.port]]));
  });

  it("has the same IRIs each time, and another slice's hops have others", async () => {
    const [first, again] = [
      await planned(describeText(COLOURED_GROUP), SLICE),
      await planned(describeText(COLOURED_GROUP), SLICE),
    ];
    expect(writeTurtle(again.manifest)).toBe(writeTurtle(first.manifest));
    const parts = first.index.resources(at('lan'), 'collections:item').filter((id) => !id.startsWith(at('')));
    const linksOf = (slice) => new Set(parts.map((id) => circuitParts(first.plan, slice).get(id)));
    expect([linksOf(SLICE), linksOf({ id: 's-2' })]).toEqual([new Set([at('lan')]), new Set([undefined])]);
  });

  it('is refused before it is built if members would repeat too much', async () => {
    const nodes = Array.from({ length: 1000 }, (_, number) => placed(`many/${number}`, { group: sliceIri('many') }));
    const plan = planOf({ nodes });
    const { graph, request } = requestFor(plan, { many: 'x'.repeat(2 ** 20) });
    await expect(manifestOf(graph, request, plan)).rejects.toMatchObject({ code: 'too-large' });
  });

  it.each(['backup', 'circuit', 'cluster', 'dumbbell', 'multipoint'])(
    'of the %s fixture reads back, uses only defined terms, and can be requested again',
    async (name) => {
      const { plan, manifest } = await planned(describeFile(projectFile(`fixtures/requests/${name}.jsonld`)), SLICE);
      const description = await describeText(writeTurtle(manifest));
      expect(readManifest(description)).toEqual(plan);
      const terms = manifest.flatMap(({ predicate, object }) => [predicate.id, object.id]);
      const isOurs = (id) => id.startsWith(PREFIXES.sv) || id.includes('.owl#');
      expect(terms.filter((id) => isOurs(id) && !isDefinedTerm(id))).toEqual([]);

      const second = await planned(description);
      expect(second.plan.nodes.map(({ id }) => id)).toEqual(plan.nodes.map(({ id }) => id));
      expect(readManifest({ name, graph: second.manifest })).toEqual(second.plan);
    },
  );
});
