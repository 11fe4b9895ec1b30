import { gzipSync } from 'node:zlib';
import { beforeAll, describe, expect, it } from 'vitest';
import { embed } from '../../../embedder/embed.ts';
import { Substrate } from '../../../embedder/substrate.ts';
import { KnowledgeBase } from '../../../reasoner/knowledge-base.ts';
import { readRequest } from '../../../reasoner/read-request.ts';
import { describeFolder, describeText, domainsOf } from '../../support/descriptions.js';
import { describeWithShared, sharedFile } from '../../support/requirements.js';
import { circuit, circuitText, routeOf } from './circuits.js';

const NML = 'http://schemas.ogf.org/nml/2013/05/base#';
const urn = (name) => `urn:ogf:network:${name}`;
const relation = (type, content) => `<Relation type="${NML}${type}">${content}</Relation>`;
const group = (id, content = '') => `<PortGroup id="${urn(id)}">${content}</PortGroup>`;
const labels = (tags) =>
  `<LabelGroup labeltype="http://schemas.ogf.org/nml/2012/10/ethernet#vlan">${tags}</LabelGroup>`;
const alias = (id) => relation('isAlias', group(id));
const port = (id, inbound, outbound = inbound, [inId, outId] = [`${id}-in`, `${id}-out`]) => `
  <BidirectionalPort id="${urn(id)}">${group(outId)}${group(inId)}</BidirectionalPort>
  ${relation('hasInboundPort', group(inId, inbound))}${relation('hasOutboundPort', group(outId, outbound))}`;
const service = (id, swaps, ports = []) =>
  relation(
    'hasService',
    `<SwitchingService id="${urn(id)}" labelSwapping="${swaps}">${ports.map((name) => relation('hasInboundPort', group(`${name}-in`))).join('')}</SwitchingService>`,
  );
const read = (id, ...content) =>
  describeText(`<Topology xmlns="${NML}" id="${urn(id)}">${content.join('')}</Topology>`, `${id}.xml`);

describe('an NML topology', () => {
  it('offers on a port what both of its halves do', async () => {
    const capacities =
      '<capacity>10000000000</capacity><maximumReservableCapacity> 2000000000 </maximumReservableCapacity>';
    const [domain] = domainsOf([
      await read(
        'a:topology',
        port('a:p', labels('0-20, 4000-4095') + capacities, labels('\n10-4094\n')),
        port('a:q', ''),
      ),
    ]);
    expect(domain).toMatchObject({ id: urn('a:topology'), name: 'a', translates: false });
    expect(domain.ports).toMatchObject([
      { id: urn('a:p'), bandwidth: 2e9, tags: [10, 20, 4000, 4094], bindsWire: true },
      { id: urn('a:q'), untagged: true },
    ]);
  });

  it('meets a peer however the two name their halves, and keeps to the tags on each wire', async () => {
    const ads = [
      await read(
        'a',
        port('a:edge', labels('5-6')),
        port('a:to-b', labels('6-9') + alias('b:ba'), labels('6-9') + alias('b:ab')),
      ),
      await read(
        'b',
        service('b:s', true),
        port('b:edge', labels('70')),
        port('b:bi', labels('1-9') + alias('a:to-b-out'), labels('1-9') + alias('a:to-b-in'), ['b:ab', 'b:ba']),
      ),
    ];
    const substrate = new Substrate(domainsOf(ads));
    const plan = await circuit(substrate, urn('a:edge'), 'b:edge');
    const tags = plan.links[0].paths[0].flatMap((hop) => [hop.in, hop.out]).map(({ port, tag }) => [port, tag]);
    expect(Object.fromEntries(tags)).toEqual({
      [urn('a:edge')]: 6,
      [urn('a:to-b')]: 6,
      [urn('b:ab')]: 6,
      [urn('b:edge')]: 70,
    });
    expect(substrate.findPort(urn('b:bi')).port.linkTo).toEqual([urn('a:to-b')]);
  });

  it('never joins ports of different switching services', async () => {
    const ports = ['a:1', 'a:2', 'a:3'].map((id) => port(id, labels('5')));
    const substrate = new Substrate(
      domainsOf([await read('a', ...ports, service('a:x', true, ['a:1', 'a:2']), service('a:y', false, ['a:3']))]),
    );
    expect(routeOf(substrate, await circuit(substrate, 'a:1', 'a:2'))).toEqual(['a:x']);
    expect((await circuit(substrate, 'a:1', 'a:3')).outcome).toBe('infeasible');
  });

  const joins = async (content, ...pairs) => {
    const substrate = new Substrate(domainsOf([await read('a', ...content)]));
    const plans = await Promise.all(pairs.map(([a, b]) => circuit(substrate, a, b)));
    return plans.map(({ outcome, reasons }) => reasons?.[0].code ?? outcome);
  };
  const three = ['a:1', 'a:2', 'a:3'].map((id) => port(id, labels('5')));

  it('lets a port be in two services, whose other ports stay apart', async () => {
    const services = [service('a:x', false, ['a:1', 'a:3']), service('a:y', false, ['a:1', 'a:2'])];
    expect(await joins([...three, ...services], ['a:1', 'a:2'], ['a:1', 'a:3'], ['a:2', 'a:3'])).toEqual([
      'embedded',
      'embedded',
      'no-route',
    ]);
  });

  it('joins nothing to a port that no service covers', async () => {
    const content = [...three, port('a:4', labels('5')), service('a:x', true, ['a:1', 'a:2'])];
    expect(await joins(content, ['a:1', 'a:2'], ['a:1', 'a:3'], ['a:3', 'a:4'])).toEqual([
      'embedded',
      'no-route',
      'no-route',
    ]);
  });

  it('swaps VLANs only by a service for VLANs', async () => {
    const typed = (id, swaps, type) => service(id, swaps).replace('labelSwapping', `labelType="urn:x#${type}" $&`);
    const ports = [port('a:1', labels('100')), port('a:2', labels('200'))];
    const swapping = (mpls, vlan) =>
      joins([...ports, typed('a:m', mpls, 'mpls'), typed('a:v', vlan, 'vlan')], ['a:1', 'a:2']);
    expect([await swapping(true, false), await swapping(false, true)]).toEqual([['no-common-tag'], ['embedded']]);
  });

  it.each([
    ['a:1?vlan=7', 7],
    [urn('a:1?vlan=8-20'), 8],
    [['a:1?vlan=6-9', '9-12'], 9],
    ['a:1#vlan=6', 6],
  ])('takes %j for a port and its tags', async (end, tag) => {
    const substrate = new Substrate(
      domainsOf([await read('a', port('a:1', labels('5-9')), port('a:2', labels('5-9')))]),
    );
    const [hop] = (await circuit(substrate, end, 'a:2')).links[0].paths[0];
    expect([hop.in, hop.out]).toContainEqual({ port: urn('a:1'), tag });
  });

  it('takes a port with its tags in a route', async () => {
    const substrate = new Substrate(
      domainsOf([await read('a', port('a:1', labels('5-9')), port('a:2', labels('5-9')))]),
    );
    const text = `${circuitText('a:1', 'a:2')} <#circuit> sv:route ("a:1" "${urn('a:2?vlan=8')}") .`;
    const [hop] = embed(substrate, readRequest(await describeText(text)).request).links[0].paths[0];
    expect([hop.in.tag, hop.out.tag]).toEqual([8, 8]);
  });

  it.each([
    [port('a:p', labels('ten')), /a:p is left out: "ten" is no list of tags/, 5],
    [port('a:p', '<capacity>10G</capacity>'), /capacity "10G" is not a number/, 5],
    [`<BidirectionalPort id="${urn('a:p')}"/>`, /no hasInboundPort/, 3],
    ['<BidirectionalPort/>', /needs an id/, 3],
    [port('a:good', ''), /a:good is left out: it is described twice/, 4],
  ])('leaves a faulty port out, with a warning (%#)', async (content, message, line) => {
    const description = await read('a', port('a:good', ''), content);
    const { reasons, warnings } = new KnowledgeBase().prepare([['a', description]]);
    expect([reasons, warnings()]).toMatchObject([
      [],
      [{ code: 'left-out', message: expect.stringMatching(message), line }],
    ]);
    expect(domainsOf([description])[0].ports).toMatchObject([{ id: urn('a:good') }]);
  });
});

describe("NSI's wrappers", () => {
  const topology = (id, tags = '5', version = '2020-01-01T00:00:00Z') =>
    `<Topology xmlns="${NML}" id="${urn(id)}" version="${version}">${port(`${id}:p`, labels(tags))}</Topology>`;
  const packed = (text) =>
    `<dds:document id="d"><content contentType="application/x-gzip" contentTransferEncoding="base64">
      ${gzipSync(text).toString('base64')}</content></dds:document>`;
  const dds = (...documents) =>
    describeText(
      `<dds:documents xmlns:dds="http://schemas.ogf.org/nsi/2014/02/discovery/types">${documents.join('')}</dds:documents>`,
    );

  it('are opened, and of two versions the newer counts', async () => {
    const nsa = `<NSA xmlns="http://schemas.ogf.org/nsi/2013/09/topology#">${topology('a')}</NSA>`;
    expect(domainsOf([await describeText(nsa)])).toMatchObject([{ name: 'a' }]);
    const all = await dds(
      packed(topology('b', '9', '2021-01-01T00:00:00Z')),
      packed(nsa),
      packed('<nsa/>'),
      packed('<broken'),
      packed(topology('b')),
    );
    expect(domainsOf([all])).toMatchObject([{ name: 'a' }, { name: 'b', ports: [{ tags: [9, 9] }] }]);
    expect(new KnowledgeBase().prepare([['all', all]]).warnings()).toMatchObject([{ code: 'left-out' }]);
  });

  it('may unpack to no more than one document may be', async () => {
    const large = packed(`<a>${' '.repeat(17 * 2 ** 20)}</a>`);
    await expect(dds(large, large)).rejects.toMatchObject({ code: 'too-large' });
  });
});

describeWithShared('the NML topologies of research networks', () => {
  let substrate;
  beforeAll(async () => {
    substrate = new Substrate(domainsOf(await describeFolder(sharedFile('corpus/networks/nml'))));
  }, 60_000);

  it('have every port, and a wire wherever two of them name each other', () => {
    expect([substrate.domains.length, substrate.ports.length, substrate.wires.length]).toEqual([23, 279, 25]);
  });

  it.each([
    [
      'kddilabs.jp:2013:topology:bi-ps',
      'icair.org:2013:topology:ps',
      ['kddilabs.jp:2013', 'jgn-x.jp:2013', 'sttlwa.pacificwave.net:2016', 'icair.org:2013'],
    ],
    [
      'cipo.rnp.br:2013::MXAC:ge-2_3_4:+',
      'es.net:2013::nersc-mr2:xe-7_3_0:+',
      ['cipo.rnp.br:2013', 'southernlight.net.br:2013', 'ampath.net:2013', 'icair.org:2013', 'es.net:2013'],
    ],
  ])('carry a circuit from %s to %s', async (a, b, route) => {
    const found = routeOf(substrate, await circuit(substrate, urn(a), urn(b), '50 Mbit/s'));
    expect(found[0] === route[0] ? found : found.toReversed()).toEqual(route);
  });
});
