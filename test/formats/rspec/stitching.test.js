import { readdirSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { beforeAll, describe, expect, it } from 'vitest';
import { Substrate } from '../../../embedder/substrate.ts';
import { describeWithShared, projectFile, sharedFile } from '../../support/requirements.js';
import { advertisement, link, manager, node, path, port, rspec } from '../../support/rspec/documents.js';
import { find, parse, pathsIn } from '../../support/rspec/inspect.js';
import { domainsOf, embedded, readFolder } from '../../support/rspec/pipeline.js';
import { schemaErrors } from '../../support/rspec/schemas.js';
import { across, row, stitch, substrateOf } from '../../support/stitching.js';

const short = (urn) => urn.replace(/.*IDN\+(\w+)\.example\+interface\+/, '$1:');
const importsOf = ({ dependencies }) =>
  dependencies.map((hop) => [hop, ...(hop.dependencies ?? [])].map(({ hop_urn }) => short(hop_urn)).join('<'));

describe('computing paths', () => {
  it('lets each stretch choose its tag at one place, and hand it on', async () => {
    const substrate = await substrateOf(
      row(
        ['a.example', '', '100-110'],
        ['t.example', '2-4000', '2-4000', { translates: true, slots: 0 }],
        ['m.example', '200-250', '210-260', { capability: 'consumer' }],
        ['b.example', '220-270'],
      ),
    );
    const { rspec: text, workflow } = await stitch(substrate, across(), { geni_workflow_paths_merged: true });
    expect(pathsIn(text).l0.map(([, , , available]) => available)).toEqual([
      ...Array(2).fill('100-110'),
      ...Array(4).fill('220-250'),
    ]);
    expect(importsOf(workflow.l0)).toEqual([
      'a:right',
      't:left<a:right',
      't:right<m:left',
      'm:left<b:left',
      'm:right<b:left',
      'b:left',
    ]);
    expect(workflow['##all_paths_merged##']).toEqual(workflow.l0);
    expect(find(parse(text), 'component_manager').map(({ attributes }) => attributes.name)).toEqual(
      ['a', 't', 'm', 'b'].map((name) => manager(`${name}.example`)),
    );
  });

  it('never makes aggregates wait for each other in a circle', async () => {
    const names = ['a', 'b', 'c', 'd'];
    const ring = (translating) =>
      names.map((name, n) => {
        const [left, right] = [
          port(`${names.at(n - 1)}.example`, 'right'),
          port(`${names[(n + 1) % 4]}.example`, 'left'),
        ];
        return advertisement(
          `${name}.example`,
          { left: [left, '1-99'], right: [right, '1-99'] },
          { translates: translating[n] },
        );
      });
    const substrates = await Promise.all(
      [[], [true], [true, false, true]].map((translating) => substrateOf(ring(translating))),
    );
    const pairs = fc.array(fc.shuffledSubarray(names, { minLength: 2, maxLength: 2 }), { minLength: 2, maxLength: 6 });
    const property = fc.asyncProperty(fc.constantFrom(...substrates), pairs, async (substrate, ends) => {
      const nodes = names.map((name) => node(name, { at: `${name}.example`, interfaces: 6 }));
      const links = ends.map((pair, n) =>
        link(
          `l${n}`,
          pair.map((name) => `${name}:${n}`),
        ),
      );
      const { workflow } = await stitch(substrate, rspec([...nodes, ...links].join('')));
      let waits = Object.values(workflow).flatMap(({ dependencies }) =>
        dependencies.flatMap((hop) =>
          (hop.dependencies ?? []).map((first) => [hop.aggregate_urn, first.aggregate_urn]),
        ),
      );
      for (const _ of names) waits = waits.filter(([, first]) => waits.some(([waiting]) => waiting === first));
      expect(waits).toEqual([]);
    });
    await fc.assert(property, { seed: 5, numRuns: 40 });
  }, 60_000);

  describe('with a routing profile', () => {
    const twin = (name, other) =>
      advertisement(
        name,
        { 'sw:1': [port(other, 'sw:1'), '100-110'], 'alt:1': [port(other, 'alt:1'), '200-210'] },
        { slots: 0 },
      );
    const route = async (profile) => {
      const substrate = await substrateOf([twin('a.example', 'b.example'), twin('b.example', 'a.example')]);
      const result = await stitch(substrate, across(), { geni_routing_profile: { l0: profile } });
      return (
        result.reasons?.[0].code ??
        pathsIn(result.rspec).l0.map(([, urn, , available]) => `${short(urn)} ${available}`)[0]
      );
    };
    const [SW, ALT] = [port('a.example', 'sw:1'), port('b.example', 'alt:1')];

    it.each([
      [{ hop_inclusion_list: [SW] }, 'a:sw:1 100-110'],
      [{ hop_inclusion_list: [ALT] }, 'a:alt:1 200-210'],
      [{ hop_exclusion_list: [SW] }, 'a:alt:1 200-210'],
      [{ hop_exclusion_list: [port('b.example', 'alt')] }, 'a:sw:1 100-110'],
      [{ hop_exclusion_list: [ALT, `${SW}=100-102,110`, port('z.example', 'x')] }, 'a:sw:1 103-109'],
      [{ hop_inclusion_list: [port('z.example', 'x')] }, 'unknown-port'],
    ])('%j gives %s', async (profile, expected) => {
      expect(await route(profile)).toBe(expected);
    });

    it('refuses an exclusion whose tags cannot be read', async () => {
      await expect(route({ hop_exclusion_list: [`${SW}=low`] })).rejects.toThrow(/does not end in tags/);
    });
  });

  it.each([
    ['<link_type name="lan"/>', {}, 'invalid'],
    ['<link_type name="lan"/>', { attempt_path_finding: true }, 'embedded'],
    ['<link_type name="vlan"/>', {}, 'embedded'],
    ['<link_type name="gre-tunnel"/>', { attempt_path_finding: true }, 'invalid'],
    ['<link_shared_vlan xmlns="http://www.geni.net/resources/rspec/ext/shared-vlan/1" name="5"/>', {}, 'invalid'],
  ])('a link with %s and %j is %s', async (inside, options, outcome) => {
    const substrate = await substrateOf(row(['a.example', '', '1-9'], ['b.example', '1-9']));
    expect((await stitch(substrate, across(1, { inside }), options)).outcome).toBe(outcome);
  });
});

describe('computing paths across NDL-OWL advertisements with IRIs of their own', () => {
  const folder = projectFile('fixtures/federation');
  let substrate;
  beforeAll(async () => {
    substrate = await substrateOf(readdirSync(folder).map((name) => readFileSync(`${folder}/${name}`)));
  }, 60_000);

  it('routes a link with three ends as a star, one chain of hops to a branch', async () => {
    const sites = ['harbor', 'summit', 'prairie'];
    const nodes = sites.map((site) => node(site, { at: site }));
    const { rspec: text, workflow } = await stitch(
      substrate,
      rspec(
        nodes.join('') +
          link(
            'lan',
            sites.map((site) => `${site}:0`),
          ),
      ),
    );
    const next = find(parse(text), 'nextHop').map(({ children }) => children[0]);
    expect(next.filter((id) => id === 'null')).toHaveLength(3);
    expect(workflow.lan.dependencies.map(({ hop_urn }) => hop_urn)).toEqual(pathsIn(text).lan.map(([, urn]) => urn));
  });

  it('routes a link with one end to the edge port that its path names', async () => {
    const edge = 'urn:example:port:summit-observatory';
    const { rspec: text } = await stitch(
      substrate,
      rspec(node('a', { at: 'harbor' }) + link('out', ['a:0']) + path('out', [[1, edge]])),
    );
    const ends = pathsIn(text).out.map(([, urn]) => substrate.findPort(urn).port);
    expect([ends[0], ends.at(-1)]).toContain(substrate.findPort(edge).port);
    expect(ends.length).toBeGreaterThan(4);
  });

  it('hands out URNs that lead back to the same domains and ports', async () => {
    const nodes = node('a', { at: 'harbor' }) + node('b', { at: 'summit.example:network' });
    const { rspec: text } = await stitch(substrate, rspec(nodes + link('ab', ['a:0', 'b:0'])));
    const hops = pathsIn(text).ab.map(([, urn, tag]) => [urn, tag]);
    expect(hops[0][0]).toMatch(/^urn:publicid:IDN\+harbor\.example:network\+interface\+/);
    expect(pathsIn((await embedded(substrate, text)).manifest).ab.map(([, urn, tag]) => [urn, tag])).toEqual(hops);
  });
});

describeWithShared('computing paths across real advertisements', () => {
  const file = (path) => readFileSync(sharedFile(`corpus/rspec/${path}`));
  const exogeni = (site) => `exogeni.net:${site}vmsite`;

  it("joins GPO's ExoGENI and InstaGENI racks, and the answer can be embedded", async () => {
    const names = ['81b213-orcaBBNSm.rspec.xml', '55031b-listResources-95-2015-5-6-16-36-0-106.xml'];
    const substrate = await substrateOf(names.map((name) => file(`advertisement/${name}`)));
    const { rspec: text } = await stitch(substrate, file('request/d86819-stitch-eg-gpo-ig-gpo.rspec'));
    expect(pathsIn(text).link).toEqual([
      ['1', port('exogeni.net:bbnNet', 'BbnNet:IBM:G8052:GigabitEthernet:1:1:ethernet'), '2400', '2400-2500'],
      ['2', port('instageni.gpolab.bbn.com', 'procurve2:5.24.gpo-eg'), '2400', '2400-2500'],
    ]);
    expect(schemaErrors(text, 'request')).toEqual([]);
    expect(pathsIn((await embedded(substrate, text)).manifest).link.map(([, , tag]) => tag)).toEqual(
      Array(4).fill('2400'),
    );
  });

  it('routes between ExoGENI sites only when asked', async () => {
    const substrate = new Substrate(await domainsOf(...(await readFolder('corpus/exogeni/ads'))));
    const request = rspec(
      node('a', { at: exogeni('rci') }) + node('b', { at: exogeni('uh') }) + link('ab', ['a:0', 'b:0']),
    );
    expect((await stitch(substrate, request)).reasons).toMatchObject([{ code: 'nothing-to-stitch' }]);
    const { workflow } = await stitch(substrate, request, { geni_routing_profile: { attempt_path_finding: true } });
    const aggregates = workflow.ab.dependencies.map(({ aggregate_urn }) => /:(\w+)\+authority/.exec(aggregate_urn)[1]);
    expect(aggregates).toEqual(['rciNet', 'ben', 'ben', 'nlr', 'nlr', 'ion', 'ion', 'uhNet']);
  }, 60_000);
});
