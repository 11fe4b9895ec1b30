import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { embed } from '../../embedder/embed.ts';
import { Substrate } from '../../embedder/substrate.ts';
import { manifestOf } from '../../formats/manifest/manifest.ts';
import { ORCA } from '../../ontology/terms.ts';
import { readRequest } from '../../reasoner/read-request.ts';
import { memberAddress } from '../../reasoner/requests/addresses.ts';
import { expandShortForms } from '../../reasoner/short-forms/expand.ts';
import { projectFile } from '../support/requirements.js';
import { brief, EX, file, folder, json, knowledgeOf, turtle } from './support/documents.js';

const R = 'selvedge:/request#';
const image = 'https://images.example/a.xml';
const read = async (fields) => readRequest(await json({ id: '#r', image, ...fields }));

describe('readRequest', () => {
  it('keeps a percent-encoded name encoded in the ids that it makes', async () => {
    const ids = ['#%3Ca%3E', '#b%20c'];
    const { request } = await read({ nodes: ids.map((id) => ({ id })), links: { id: '#l', connects: ids } });
    expect(request.links[0].ends.map((end) => end.interface)).toEqual([`${R}l-%3Ca%3E`, `${R}l-b%20c`]);
  });

  it('reads every field of a short request', async () => {
    const { request, warnings } = await read({
      domain: 'east',
      start: '2030-01-01T10:00:00+01:00',
      duration: '1d 90 min',
      bestEffort: true,
      nodes: [
        { id: '#a', size: 'XOLarge', memory: 8000, bootScript: 'echo "hi"\n', dependsOn: '#v', avoid: 'north' },
        {
          id: '#g',
          count: 3,
          splittable: false,
          resourceType: 'compute:FourtyGBareMetalCE',
          domain: 'urn:x:west',
          image: 'SiteDefaultImage',
        },
      ],
      volumes: { id: '#v', disk: 10 },
      links: [
        {
          id: '#l',
          bandwidth: '1.5 Gbit/s',
          connects: [
            { node: '#a', address: '10.0.0.1', netmask: '255.0.0.0', mac: '02-00-00-00-00-AA' },
            { node: '#g', address: '10.0.0.5/24' },
          ],
          via: 'hub',
          tags: [5, '7-9'],
          maxHops: 4,
          backup: 'DomainDisjoint',
          portTags: { port: 'urn:x:p', tags: 8 },
        },
        { id: '#s', connects: ['#a', '#v'] },
        { id: '#shared', sharedTag: 1750, connects: '#a' },
      ],
      sets: { id: '#apart', type: 'Apart', elements: ['#g', '#a'] },
    });
    expect(warnings).toEqual([]);
    expect(request).toStrictEqual({
      id: `${R}r`,
      nodes: [
        {
          id: `${R}a`,
          kind: 'vm',
          size: { cores: 2, memory: 8000, disk: 50 },
          domain: 'east',
          avoid: ['north'],
          dependsOn: [`${R}v`],
          image: { url: image },
          bootScript: 'echo "hi"\n',
        },
        {
          id: `${R}g`,
          kind: 'bare-metal',
          type: `${ORCA}compute.owl#FourtyGBareMetalCE`,
          domain: 'urn:x:west',
          group: { members: [0, 1, 2], splittable: false },
          dependsOn: [],
        },
        { id: `${R}v`, kind: 'volume', size: { disk: 10 }, domain: 'east', dependsOn: [] },
      ],
      stitchPorts: [],
      links: [
        {
          id: `${R}l`,
          bandwidth: 1.5e9,
          ends: [
            {
              interface: `${R}l-a`,
              element: `${R}a`,
              address: '10.0.0.1',
              netmask: '255.0.0.0',
              mac: '02:00:00:00:00:aa',
            },
            { interface: `${R}l-g`, element: `${R}g`, address: '10.0.0.5', netmask: '255.255.255.0' },
          ],
          constraints: {
            via: ['hub'],
            tags: [5, 5, 7, 9],
            portTags: [{ port: 'urn:x:p', tags: [8, 8] }],
            maxHops: 4,
            backup: 'domains',
          },
        },
        {
          id: `${R}s`,
          bandwidth: 0,
          ends: [
            { interface: `${R}s-a`, element: `${R}a` },
            { interface: `${R}s-v`, element: `${R}v` },
          ],
          constraints: {},
        },
        {
          id: `${R}shared`,
          bandwidth: 0,
          sharedTag: 1750,
          ends: [{ interface: `${R}shared-a`, element: `${R}a` }],
          constraints: {},
        },
      ],
      affinities: [{ id: `${R}apart`, kind: 'apart', nodes: [`${R}a`, `${R}g`] }],
      term: { start: Date.UTC(2030, 0, 1, 9), duration: 25.5 * 3_600_000, bestEffort: true },
      openflow: false,
    });
  });

  it.each([
    [
      { port: 'urn:x:p', tags: 120 },
      { port: 'urn:x:p', tags: [120, 120] },
    ],
    [
      { port: 'urn:x:p', tags: '100-199' },
      { port: 'urn:x:p', tags: [100, 199] },
    ],
    [
      { port: 'albq-cr6:1/1/c15/1', tags: 'any' },
      { port: 'albq-cr6:1/1/c15/1', tags: [1, 4094] },
    ],
    [
      { port: 'lab 2', tags: 7 },
      { port: 'lab 2', tags: [7, 7] },
    ],
    [{ port: 'lab' }, { port: 'lab' }],
  ])('reads the stitch port %j', async (end, port) => {
    const { request } = await read({ links: { id: '#l', connects: [end, { port: 'other' }] } });
    expect(request.stitchPorts).toStrictEqual([
      { id: `${R}l-port`, ...port },
      { id: `${R}l-port-2`, port: 'other' },
    ]);
  });

  it('names blank elements', async () => {
    const { request } = readRequest(
      await json({
        image,
        nodes: [{ name: 'web server' }, { size: 'XOSmall' }],
        links: { connects: [{ port: 'p' }, { port: 'q' }] },
      }),
    );
    expect([request, ...request.nodes, ...request.links].map(({ id }) => id)).toEqual(
      ['reservation', 'node0', 'web-server', 'link0'].map((name) => R + name),
    );
  });

  it("follows a document's own classes, properties and sizes", async () => {
    const { request } = readRequest(
      await turtle(`
        :Worker rdfs:subClassOf :Machine . :Machine rdfs:subClassOf compute:VM .
        :speed rdfs:subPropertyOf layer:bandwidth . :partOf owl:inverseOf collections:element .
        :Big rdfs:subClassOf exogeni:XOSmall, [ owl:onProperty compute:numCPUCores ; owl:hasValue "8" ] .
        :r a request:Reservation ; compute:diskImage sv:SiteDefaultImage .
        :l a topology:BroadcastConnection ; :partOf :r ; :speed "1.0E9", 1000000000 ; topology:hasInterface :i .
        :n a :Worker ; compute:specificCE :Big . :i topology:interfaceOf :n .`),
    );
    expect(request.nodes).toEqual([
      { id: `${EX}n`, kind: 'vm', size: { cores: 8, memory: 1000, disk: 10 }, dependsOn: [] },
    ]);
    expect(request.links[0].bandwidth).toBe(1e9);
  });

  it('takes a node named as an interface, and a count on a plain node, as old requests have them', async () => {
    const { request } = readRequest(
      await turtle(`
        :r a request:Reservation ; compute:diskImage sv:SiteDefaultImage ; collections:element :l .
        :l a topology:NetworkConnection ; topology:hasInterface :m, :n .
        :m a compute:Server ; domain:hasResourceType domain:VM . :n a compute:ComputeElement ; layer:numCE 2 .`),
    );
    expect(request.links[0].ends.map(({ element }) => element)).toEqual([`${EX}m`, `${EX}n`]);
    expect(request.nodes.map(({ group, type }) => [group, type])).toEqual([
      [undefined, undefined],
      [{ members: [0, 1] }, undefined],
    ]);
  });

  it('gives the same request from the long form, in any order of triples', async () => {
    for (const [name, description] of await folder(projectFile('fixtures/requests'))) {
      if (name.startsWith('invalid')) continue;
      const { request, graph, warnings } = readRequest(description);
      expect(warnings).toEqual([]);
      expect(expandShortForms(graph)).toEqual(graph);
      expect(readRequest({ name, graph: graph.toReversed() }).request).toEqual(request);
    }
  });

  it('reads a manifest as the request that it answers, placed as it was', async () => {
    const substrate = new Substrate(knowledgeOf(await folder(projectFile('fixtures/federation'))).domains);
    for (const [name, description] of await folder(projectFile('fixtures/requests'))) {
      if (/^(invalid|too-wide)/.test(name)) continue;
      const { request, graph } = readRequest(description);
      const plan = embed(substrate, request);
      const slice = { id: 's', state: 'active', start: 0, end: 1000 };
      const again = readRequest({ name, graph: await manifestOf(graph, request, plan, slice) });
      const nodes = request.nodes.map(({ domain: _, ...node }) => node);
      expect(again).toMatchObject({ request: { ...request, nodes, term: { start: 0, end: 1000 } }, warnings: [] });
      expect(embed(substrate, again.request).nodes).toEqual(plan.nodes);
    }
  });

  it('reports every fault at once, with its place', async () => {
    const { reasons } = readRequest(await file(projectFile('fixtures/requests/invalid.jsonld')));
    expect(brief(reasons)).toEqual([
      'dependency-cycle database',
      'duplicate-address lan-web',
      'missing-image database',
      'unknown-size web',
    ]);
    expect(reasons.at(-1)).toMatchObject({
      line: 6,
      message: expect.stringContaining('Did you mean exogeni:XOSmall?'),
    });
  });

  it('refuses more nodes than the limit without expanding them', async () => {
    expect(brief((await read({ nodes: { id: '#g', count: 1e15 } })).reasons)).toEqual(['too-many-nodes g']);
    expect((await read({ nodes: { id: '#g', count: 100_000 } })).outcome).toBe('valid');
  });

  it('finds a dependency cycle exactly when a closure does', async () => {
    const edges = fc.array(fc.tuple(fc.nat(5), fc.nat(5)), { maxLength: 7 });
    const property = fc.asyncProperty(edges, async (pairs) => {
      const awaited = (n) => pairs.filter(([from]) => from === n).map(([, to]) => to);
      const reaches = (n, goal, steps) =>
        steps > 0 && awaited(n).some((next) => next === goal || reaches(next, goal, steps - 1));
      const numbers = [0, 1, 2, 3, 4, 5];
      const { reasons = [] } = await read({
        nodes: numbers.map((n) => ({ id: `#${n}`, dependsOn: awaited(n).map((to) => `#${to}`) })),
      });
      expect(reasons.length > 0).toBe(numbers.some((n) => reaches(n, n, 6)));
      for (const { element } of reasons) expect(reaches(Number(element.at(-1)), Number(element.at(-1)), 6)).toBe(true);
    });
    await fc.assert(property, { seed: 1, numRuns: 60 });
  });

  it('gives every machine on a link its own address in the subnet, or refuses', async () => {
    const groups = fc.array(
      fc.record({ first: fc.integer({ min: 1, max: 30 }), count: fc.integer({ min: 1, max: 12 }) }),
      { minLength: 1, maxLength: 4 },
    );
    const property = fc.asyncProperty(groups, async (stated) => {
      const { request } = await read({
        nodes: stated.map(({ count }, n) => ({ id: `#g${n}`, count })),
        links: {
          id: '#l',
          type: 'Broadcast',
          connects: stated.map(({ first }, n) => ({ node: `#g${n}`, address: `10.0.0.${first}/27` })),
        },
      });
      const total = stated.reduce((sum, { count }) => sum + count, 0);
      const fits = total <= 30 && stated.every(({ first, count }) => first + count <= 31);
      expect(request !== undefined).toBe(fits && new Set(stated.map(({ first }) => first)).size === stated.length);
      if (!request) return;
      const hosts = request.links[0].ends.map((end, n) =>
        request.nodes[n].group.members.map((m) => Number(memberAddress(end, m).split('.')[3])),
      );
      expect(hosts.map(([first]) => first)).toEqual(stated.map(({ first }) => first));
      expect(new Set(hosts.flat().filter((host) => host >= 1 && host <= 30)).size).toBe(total);
    });
    await fc.assert(property, { seed: 1, numRuns: 100 });
  });
});
