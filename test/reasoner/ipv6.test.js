import { describe, expect, it } from 'vitest';
import { expandBootScripts } from '../../formats/boot-scripts/boot-scripts.ts';
import { manifestOf } from '../../formats/manifest/manifest.ts';
import { readManifest } from '../../formats/manifest/read-manifest.ts';
import { manifestRspec } from '../../formats/rspec/manifest/write.ts';
import { readRequest } from '../../reasoner/read-request.ts';
import { caseFile, lab, shortForm } from '../embedder/hosts/support.js';
import { planFor } from '../embedder/support.js';
import { describeText } from '../support/descriptions.js';

const site = await lab({ units: 100 });

/** A group of three and a plain node, on one link. */
async function reading(ofGroup, ofNode, more) {
  const nodes = [{ id: '#g', count: 3, ...more }, { id: '#n' }];
  const connects = [
    { node: '#g', address: ofGroup },
    { node: '#n', address: ofNode },
  ];
  return readRequest(await describeText(shortForm({ nodes, links: { id: '#lan', connects } })));
}

const interfacesOf = ({ nodes }) => nodes.flatMap(({ interfaces }) => interfaces);
const addressesIn = (plan) => interfacesOf(plan).map(({ address }) => address);

describe('IPv6', () => {
  it('is embedded with its addresses', async () => {
    expect(interfacesOf(planFor(site, readRequest(await caseFile('ipv6.json')).request))).toMatchObject([
      { address: '2001:db8::1', netmask: '64' },
      { address: '2001:db8::2', netmask: '64' },
    ]);
  });

  it("counts a group's members up, and moves those that would collide", async () => {
    const { request, warnings } = await reading('2001:DB8:0::FFFF/64', '2001:db8::1:1/64');
    expect(addressesIn(planFor(site, request))).toEqual([
      '2001:db8::ffff',
      '2001:db8::1:0',
      '2001:db8::ffff:ffff:ffff:ffff',
      '2001:db8::1:1',
    ]);
    expect(warnings).toMatchObject([{ code: 'address-overlap' }]);
  });

  it.each([
    ['bad-address', '2001:db8::1/129'],
    ['bad-address', '2001:db8::1::2'],
    ['bad-address', 'fe80::1%eth0'],
    ['duplicate-address', '2001:db8:0:0::0099/64'],
    ['address-overflow', '2001:db8::fe/120'],
    ['conflicting-values', ['2001:db8::1/64', '2001:db8::11/64']],
  ])('is %s for %s', async (code, address) => {
    expect((await reading(address, '2001:db8::99/64')).reasons).toMatchObject([{ code }]);
  });

  describe('beside IPv4', async () => {
    const bootScript = '$self.IP("lan")$self.Netmask("lan") $self.IP6("lan")$self.Netmask6("lan")';
    const { graph, request } = await reading(['2001:db8::1/64', '10.0.0.1/24'], '2001:db8::99/48', { bootScript });
    const plan = planFor(site, request);

    it('reaches boot scripts', async () => {
      const { scripts } = await expandBootScripts(request, plan);
      expect(scripts.get(plan.nodes[1].id)).toBe('10.0.0.2/24 2001:db8::2/64');
    });

    it('comes back from a manifest', async () => {
      expect(readManifest({ name: 'manifest', graph: await manifestOf(graph, request, plan) }).nodes).toEqual(
        plan.nodes,
      );
    });

    it('is in a manifest RSpec, with its type', async () => {
      const { rspec } = await manifestRspec(graph, request, plan);
      expect(rspec.match(/<ip /g)).toHaveLength(7);
      expect(rspec).toContain('<ip type="ipv6" address="2001:db8::3" netmask="64"/>');
    });
  });

  it('is read from an RSpec, with a netmask of either form', async () => {
    const node = (name, ip) => `<node client_id="${name}"><interface client_id="${name}:0">${ip}</interface></node>`;
    const { request } = readRequest(
      await describeText(`<rspec xmlns="http://www.geni.net/resources/rspec/3" type="request">
        ${node('a', '<ip address="2001:db8::1" netmask="ffff:ffff:ffff::" type="ipv6"/>')}
        ${node('b', '<ip address="2001:db8::2" netmask="48" type="ipv6"/><ip address="10.0.0.2" type="ipv4"/>')}
        <link client_id="lan"><interface_ref client_id="a:0"/><interface_ref client_id="b:0"/></link></rspec>`),
    );
    expect(request.links[0].ends).toMatchObject([
      { address: '2001:db8::1', netmask: '48' },
      { address: '10.0.0.2', ipv6: { address: '2001:db8::2', netmask: '48' } },
    ]);
  });
});
