import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { Substrate } from '../../../embedder/substrate.ts';
import { advertisementsRspec } from '../../../formats/rspec/advertisement/write.ts';
import { ORCA } from '../../../ontology/terms.ts';
import { KnowledgeBase } from '../../../reasoner/knowledge-base.ts';
import { describeWithShared, sharedFile } from '../../support/requirements.js';
import { advertisement, manager, node, port, rspec } from '../../support/rspec/documents.js';
import { domainsOf, embedded, read, readFolder } from '../../support/rspec/pipeline.js';
import { schemaErrors } from '../../support/rspec/schemas.js';

describe('an advertisement RSpec', () => {
  it('may leave out the manager of a host, and the limit of its slots', async () => {
    const text = advertisement('a.example', {}, { slots: 'unlimited' }).replace(/component_manager_id="[^"]*"/, '');
    const { plan } = await embedded(new Substrate(await domainsOf(text)), rspec(node('a') + node('b')));
    expect(plan.nodes.map(({ host }) => host.split('+').at(-1))).toEqual(['pc1', 'pc1']);
  });

  it('is blamed for a host that it marks as not available', async () => {
    const text = advertisement('a.example', {}).replace('<sliver_type', '<available now="false"/>$&');
    const asked = rspec('<node client_id="a" component_id="pc1"/>');
    const { reasons } = await embedded(new Substrate(await domainsOf(text)), asked);
    expect(reasons[0].message).toBe('a would need pc1, which is advertised as not available.');
  });

  it('warns of nodes whose sliver types are not in the table', async () => {
    const knowledge = new KnowledgeBase();
    knowledge.publish('one', await read(advertisement('a.example', {}).replace('emulab-xen', 'docker-container')));
    expect(knowledge.check()).toMatchObject([
      { code: 'left-out', message: expect.stringContaining('offers only docker-container, such as pc1, is left out') },
    ]);
  });

  it('is a domain with pools, and ports whose tags bind', async () => {
    const ports = { 'sw:1': [port('b.example', 'sw:9'), '300,0-10', '2000'], 'sw:2': [port('c.example', 'x'), ''] };
    const [domain] = await domainsOf(
      advertisement('a.example', ports, { translates: true, capability: 'VLANProducer' }),
    );
    expect(domain).toMatchObject({
      id: manager('a.example'),
      name: 'a.example',
      translates: true,
      acceptsLabels: false,
      pools: [{ kind: 'vm', capacity: { units: 10 } }],
      localTags: [11, 299, 301, 4094],
      ports: [
        {
          id: port('a.example', 'sw:1'),
          linkTo: [port('b.example', 'sw:9')],
          bandwidth: 2e6,
          tags: [1, 10, 300, 300],
          bindsWire: true,
        },
        { id: port('a.example', 'sw:2'), tags: [] },
      ],
    });
  });

  it.each([
    [{ 1: ['urn:far', '10..20'] }, /10\.\.20/],
    [{ 1: ['urn:far', '10', 'fast'] }, /fast/],
  ])('is refused, with a line, for %j', async (ports, message) => {
    const { reasons } = new KnowledgeBase().publish('a', await read(advertisement('a.example', ports)));
    expect(reasons).toMatchObject([{ message: expect.stringMatching(message), line: 4 }]);
  });
});

describeWithShared('real advertisement RSpecs', () => {
  const file = (name) => readFileSync(sharedFile(`corpus/rspec/advertisement/${name}`));

  it("give an ExoGENI rack's two domains, under ORCA's names", async () => {
    const [net, site] = await domainsOf(file('81b213-orcaBBNSm.rspec.xml'));
    expect([net.id, site.id]).toEqual([`${ORCA}bbnNet.rdf#bbnNet/Domain`, `${ORCA}bbnvmsite.rdf#bbnvmsite/Domain`]);
    expect(site.pools).toMatchObject([
      { kind: 'volume', capacity: { units: 58 } },
      { kind: 'vm', capacity: { cores: 34 } },
    ]);
    expect(site.ports.find(({ fixedTag }) => fixedTag)).toMatchObject({ fixedTag: 1009, pools: [site.pools[0].id] });
    expect(net.ports.find(({ id }) => id.endsWith('G8052/GigabitEthernet/1/2/ethernet'))).toMatchObject({
      tags: [3736, 3739, 3741, 3741],
      bandwidth: 1e9,
    });
    expect(new Substrate([net, site]).wires).toHaveLength(2);
  });

  it("count an InstaGENI rack's free hosts and slots", async () => {
    const [rack] = await domainsOf(file('7cc6de-uchicago-ig.rspec.xml'));
    expect(rack.pools).toMatchObject([
      { kind: 'bare-metal', capacity: { units: 2 } },
      { kind: 'vm', capacity: { units: 88 + 96 + 92 } },
    ]);
    expect(rack.location).toEqual({ latitude: 41.785644, longitude: -87.597098 });
    expect(rack.ports.filter(({ linkTo }) => linkTo.length > 0)).toMatchObject([{ tags: [3075, 3094] }]);
  });

  it('can each be published', async () => {
    for (const description of await readFolder('corpus/rspec/advertisement')) {
      expect(new KnowledgeBase().publish('one', description).reasons).toEqual([]);
    }
  }, 120_000);
});

describeWithShared('NDL-OWL advertisements as an RSpec', () => {
  const offerOf = (substrate) => {
    // An RSpec shows each domain as one switch.
    const ownerOf = (name) => substrate.findPort(name)?.domain;
    const isOuter = ({ id, linkTo }) => linkTo.length === 0 || linkTo.some((far) => ownerOf(far) !== ownerOf(id));
    const wires = substrate.wires.map(({ a, b, bandwidth }) =>
      [[a, b].map((id) => ownerOf(id).name).sort(), bandwidth].join(),
    );
    const domains = substrate.domains.map(({ id, aliases, pools, ports, switches, underlays, ...traits }) => {
      const kindOf = (pool) => pools.find((other) => other.id === pool).kind;
      const portOf = (port) =>
        JSON.stringify([
          port.bandwidth,
          port.tags,
          port.fixedTag,
          port.openflow,
          traits.translates && port.tags && port.bindsWire,
          port.pools.map(kindOf).sort(),
        ]);
      const poolOf = ({ id, ...pool }) => JSON.stringify(pool);
      return [
        traits.name,
        { ...traits, pools: pools.map(poolOf).sort(), ports: ports.filter(isOuter).map(portOf).sort() },
      ];
    });
    return { wires: wires.sort(), domains: Object.fromEntries(domains) };
  };

  it.each(['corpus/exogeni/ads', 'examples/two-producers/ads'])(
    'offer the same: %s',
    async (folder) => {
      const descriptions = await readFolder(folder);
      const text = advertisementsRspec(descriptions);
      expect([...schemaErrors(text, 'advertisement'), ...schemaErrors(text, 'stitching')]).toEqual([]);
      expect(offerOf(new Substrate(await domainsOf(text)))).toEqual(
        offerOf(new Substrate(await domainsOf(...descriptions))),
      );
    },
    60_000,
  );

  it('still meet when converted one at a time', async () => {
    const texts = (await readFolder('examples/two-producers/ads')).map((description) =>
      advertisementsRspec([description]),
    );
    expect(new Substrate(await domainsOf(...texts)).wires).toHaveLength(6);
  });
});
