import { beforeAll, describe, expect, it } from 'vitest';
import { Substrate } from '../../../embedder/substrate.ts';
import { describeFolder, describeText, domainsOf } from '../../support/descriptions.js';
import { describeWithShared, sharedFile } from '../../support/requirements.js';
import { circuit, routeOf } from './circuits.js';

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

  it.each([
    [port('a:p', labels('ten')), /a.xml:3: "ten" is no list of tags/],
    [port('a:p', '<capacity>10G</capacity>'), /a.xml:3: capacity "10G" is not a number/],
    [`<BidirectionalPort id="${urn('a:p')}"/>`, /a.xml:1: no hasInboundPort/],
    ['<BidirectionalPort/>', /needs an id/],
    [port('a:p', '').repeat(2), /a:p is described twice/],
    ['', /no BidirectionalPort/],
  ])('says what is wrong with a faulty file (%#)', async (content, message) => {
    await expect(read('a', content)).rejects.toThrow(message);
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
