// The faults that users of GENI's RSpec tools reported, one kind to a test.
import { describe, expect, it } from 'vitest';
import { claimsOf } from '../../../embedder/claims.ts';
import { Load } from '../../../embedder/load.ts';
import { localPart } from '../../../formats/rspec/local-part.ts';
import { writeRspec } from '../../../formats/rspec/write.ts';
import { advertisement, link, manager, node, path, port, rspec, STITCH } from '../../support/rspec/documents.js';
import { find, meaning, parse, pathsIn } from '../../support/rspec/inspect.js';
import { domainsOf, embedded, read, roundTrip } from '../../support/rspec/pipeline.js';
import { across, row, stitch, substrateOf } from '../../support/stitching.js';

const pair = (tags, options) => substrateOf(row(['a.example', '', tags, options], ['b.example', tags, '', options]));
const [A, B] = [port('a.example', 'right'), port('b.example', 'left')];
const tagsIn = (text) => Object.values(pathsIn(text)).map((hops) => hops.map(([, , tag]) => tag));
const bookedBy = (substrate, { plan }) => new Load(claimsOf(substrate, plan));

describe('reported faults', () => {
  it('capacity is kilobits, converted once, and a figure meant as bits is pointed out', async () => {
    const substrate = await pair('100-110');
    const fitting = await embedded(substrate, across(1, { capacity: '100000' }));
    expect([fitting.plan.links[0].bandwidth, fitting.warnings]).toEqual([100e6, []]);
    expect(find(parse(fitting.manifest), 'property')[0].attributes.capacity).toBe('100000');

    const { reasons, warnings } = await embedded(substrate, across(1, { capacity: '100000000' }));
    expect(reasons).toMatchObject([{ code: 'insufficient-bandwidth', needed: 100e9 }]);
    expect(warnings).toMatchObject([
      { code: 'implausible-capacity', message: expect.stringMatching(/100 Gbit\/s.* 100000000bps/) },
    ]);
    expect((await embedded(substrate, across(1, { capacity: '100000000bps' }))).warnings).toEqual([]);
  });

  it('a tag is picked from what the whole stretch allows', async () => {
    const substrate = await substrateOf(
      row(['a.example', '', '513-800'], ['m.example', '2-4000', '750-1000'], ['b.example', '2-790']),
    );
    const { l0 } = pathsIn((await stitch(substrate, across())).rspec);
    expect(l0.map(([, , ...tags]) => tags)).toEqual(Array(4).fill(['750', '750-790']));
  });

  it('two links of one request never share a tag on a port', async () => {
    const paths = pathsIn((await stitch(await pair('100-102'), across(2))).rspec);
    expect([paths.l0[0].slice(2), paths.l1[0].slice(2)].sort()).toEqual([
      ['100', '100,102'],
      ['101', '101-102'],
    ]);
  });

  it('too few tags are counted, at a named port', async () => {
    const { reasons } = await stitch(await pair('100-103'), across(5));
    expect(reasons).toMatchObject([
      { code: 'tags-exhausted', needed: 5, free: 4, port: expect.stringMatching(/right|left/) },
    ]);
  });

  it('a taken tag has a code of its own, with the port, the free tags and whether to retry', async () => {
    const substrate = await pair('100-110');
    const request = across(1, { more: path('l0', [[1, A, '105']]) });
    const { reasons } = await embedded(substrate, request, {
      booked: bookedBy(substrate, await embedded(substrate, request)),
    });
    expect(reasons).toMatchObject([
      { code: 'tag-unavailable', port: A, needed: '105', free: '100-104,106-110', retryable: true },
    ]);
  });

  it("a manifest echoes the request's path, hop and link ids, with the granted tag", async () => {
    const hops = [
      ['far', B, 'any', '107-120'],
      ['near', A],
    ];
    const { manifest } = await embedded(await pair('100-110'), across(1, { more: path('l0', hops) }));
    expect(pathsIn(manifest)).toEqual({
      l0: [
        ['far', B, '107', '107'],
        ['near', A, '107', '107'],
      ],
    });
    expect(find(parse(manifest), 'link')[0].attributes.vlantag).toBe('107');
  });

  it('a manifest adds the hops that a request left out', async () => {
    const { manifest } = await embedded(await pair('100-110'), across(1, { more: path('l0', [[1, B, '103']]) }));
    expect(pathsIn(manifest).l0).toEqual([
      ['2', A, '103', '103'],
      ['1', B, '103', '103'],
    ]);
  });

  it('an element can be moved to another document, since it declares its own namespaces', async () => {
    const prefixed = rspec(node('a', { inside: '<x:note x:by="me">hello</x:note>' })).replace(
      'type=',
      'xmlns:x="urn:example" type=',
    );
    const [moved] = /<node .*<\/node>/s.exec(await roundTrip(prefixed));
    expect(find(parse(moved), 'note')).toMatchObject([{ uri: 'urn:example', attributes: { '{urn:example}by': 'me' } }]);
  });

  it('prefixes are read, and never written', async () => {
    const plain = advertisement('a.example', { 1: [B, '5-9'] }, { slots: 0 });
    const prefixed = plain
      .replace(/<(\/?)(?!rspec)(\w)/g, '<$1s:$2')
      .replace(`xmlns="${STITCH}"`, `xmlns:s="${STITCH}"`)
      .replace('<rspec xmlns=', '<r:rspec xmlns:r=')
      .replace('</rspec', '</r:rspec');
    expect(await domainsOf(prefixed)).toEqual(await domainsOf(plain));
    expect(await roundTrip(prefixed)).not.toMatch(/<\w+:/);
  });

  it('an aggregate reserves its part and passes the rest through', async () => {
    const [own] = row(['a.example', '', '100-110'], ['b.example', '100-110']);
    const substrate = await substrateOf([own]);
    const elsewhere =
      node('c', { at: 'b.example', type: 'robot' }) + node('d', { at: 'b.example' }) + link('cd', ['c:0', 'd:0']);
    const request = across(1, {
      more:
        elsewhere +
        path('l0', [
          [1, A, '104'],
          [2, B, '104'],
        ]),
    });
    const local = localPart(await read(request), (place) =>
      Boolean(substrate.findDomain(place) ?? substrate.findPort(place)),
    );
    const { plan, manifest } = await embedded(substrate, local);

    expect(plan.nodes.map(({ domain }) => domain)).toEqual([manager('a.example')]);
    expect(plan.links).toMatchObject([{ paths: [[{ out: { port: A, tag: 104 } }]] }]);
    const nodesOf = (text) => find(parse(text), 'node').map(meaning);
    expect(nodesOf(manifest).slice(1)).toEqual(nodesOf(request).slice(1));
    const endsOf = (text) => find(parse(text), 'interface_ref').map(meaning);
    expect(endsOf(manifest)).toEqual(endsOf(request));
    expect(pathsIn(manifest).l0).toEqual([
      ['1', A, '104', '104'],
      ['2', B, '104', 'any'],
    ]);
    expect(meaning(parse(await writeRspec(local)))).toEqual(meaning(parse(request)));
  });

  it('a link that needs no stitching is left alone, and one that cannot be routed is named', async () => {
    const substrate = await pair('100-110');
    const inner =
      node('x', { at: 'exogeni.net:rcivmsite', type: 'robot' }) + node('y', { at: 'exogeni.net:bbnvmsite' });
    const { workflow } = await stitch(substrate, across(1, { more: inner + link('inner', ['x:0', 'y:0']) }));
    expect(Object.keys(workflow)).toEqual(['l0']);

    const island = await substrateOf(
      row(['a.example', '', '1-9'], ['b.example', '1-9']).concat(advertisement('c.example', {})),
    );
    const lost = node('x', { at: 'a.example' }) + node('y', { at: 'c.example' }) + link('far away', ['x:0', 'y:0']);
    const { reasons } = await stitch(island, across(1, { more: lost }));
    expect(reasons).toMatchObject([{ code: 'no-route', message: expect.stringContaining('far away'), line: 7 }]);
  });

  it('a shortage of bandwidth shows when the path is computed, at its bottleneck', async () => {
    const substrate = await substrateOf(
      row(['a.example', '', '1-99'], ['b.example', '1-99', '', { capacity: '150M' }]),
    );
    const booked = bookedBy(substrate, await embedded(substrate, across(1, { capacity: '100M' })));
    const { reasons } = await stitch(substrate, across(1, { capacity: '60M' }), {}, booked);
    expect(reasons).toMatchObject([{ code: 'insufficient-bandwidth', port: B, needed: 60e6, free: 50e6 }]);
  });

  it('a requested tag is honoured, or refused with those that can be had', async () => {
    const substrate = await pair('100-110');
    const asking = (tag) => stitch(substrate, across(1, { more: path('l0', [[1, A, tag, '100-110']]) }));
    expect(tagsIn((await asking('108')).rspec)).toEqual([['108', '108']]);
    expect((await asking('200')).reasons).toMatchObject([{ port: A, needed: '200', free: '100-110' }]);
  });

  it('running out of tags, having none in common and naming no domain are told apart', async () => {
    const single = await pair('100');
    const booked = bookedBy(single, await embedded(single, across()));
    const disjoint = await substrateOf(row(['a.example', '', '1-9'], ['b.example', '10-19']));
    const refusals = [
      await embedded(single, across(), { booked }),
      await embedded(disjoint, across()),
      await embedded(single, rspec(node('a', { at: 'z.example' }))),
    ];
    expect(refusals.map(({ reasons }) => reasons[0].code)).toEqual([
      'tags-exhausted',
      'no-common-tag',
      'unknown-domain',
    ]);
  });

  it('a hop that nobody advertises is blamed on its link', async () => {
    const { reasons } = await embedded(
      await pair('1-9'),
      across(1, { more: path('l0', [[1, port('a.example', 'rihgt')]]) }),
    );
    expect(reasons).toMatchObject([{ code: 'unknown-port', message: expect.stringMatching(/^l0 .*interface\+right/) }]);
  });

  it('"any" or a range is accepted, and the choice reported', async () => {
    const substrate = await pair('100-110');
    const asking = (...tags) => embedded(substrate, across(1, { more: path('l0', [[1, A, ...tags]]) }));
    expect(tagsIn((await asking('any', 'any')).manifest)).toEqual([['100', '100']]);
    expect(tagsIn((await asking('106-108')).manifest)).toEqual([['106', '106']]);
  });

  it('a node may have several stitched links, and may be a whole machine', async () => {
    const metal = (text) => text.replace('emulab-xen', 'raw-pc');
    const substrate = await substrateOf(row(['a.example', '', '1-9'], ['b.example', '1-9']).map(metal));
    const { plan, manifest } = await embedded(substrate, across(3, { type: 'raw-pc' }));
    expect(plan.nodes.map(({ kind }) => kind)).toEqual(['bare-metal', 'bare-metal']);
    expect(new Set(tagsIn(manifest).flat()).size).toBe(3);
  });
});
