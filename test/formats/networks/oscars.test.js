import { readFileSync } from 'node:fs';
import { beforeAll, describe, expect, it } from 'vitest';
import { Substrate } from '../../../embedder/substrate.ts';
import { describeFile, describeText, domainsOf } from '../../support/descriptions.js';
import { describeWithShared, sharedFile } from '../../support/requirements.js';
import { circuit, routeOf } from './circuits.js';

const vlans = (floor, ceiling) => [{ floor, ceiling }];
const topology = () => ({
  devices: [
    {
      urn: 'router',
      latitude: '41.5',
      longitude: '-87.5',
      reservableVlans: [],
      ports: [
        { urn: 'router:1/1', reservableIngressBw: 1000, reservableEgressBw: 400, reservableVlans: vlans(4000, 4095) },
        { urn: 'router:1/2', reservableBw: 10_000, reservableVlans: vlans(2, 99) },
        { urn: 'router:lab 3', capabilities: ['UNTAGGED'], reservableVlans: vlans(0, 0) },
      ],
    },
    {
      urn: 'switch',
      latitude: '0.0',
      longitude: '0.0',
      reservableVlans: vlans(10, 19),
      ports: [{ urn: 'switch:1' }, { urn: 'switch:2' }],
    },
  ],
  adjcies: [{ a: { port: 'router:1/2' }, z: { port: 'switch:1' } }],
});
const read = (value) => describeText(JSON.stringify(value, null, 1), 'net.json');

describe('an OSCARS topology', () => {
  it('makes a translating domain of a router, and a plain one of a switch', async () => {
    const [router, plain] = domainsOf([await read(topology())]);
    expect(router).toMatchObject({
      id: 'urn:oscars:topology#router',
      name: 'router',
      translates: true,
      location: { latitude: 41.5, longitude: -87.5 },
    });
    expect(router.ports).toMatchObject([
      { id: 'urn:oscars:topology#router:1/1', bandwidth: 400e6, tags: [4000, 4094], bindsWire: true, linkTo: [] },
      { bandwidth: 10e9, linkTo: ['urn:oscars:topology#switch:1'] },
      { id: 'urn:oscars:topology#router:lab%203', aliases: ['router:lab 3'], untagged: true },
    ]);
    expect(plain).toMatchObject({
      translates: false,
      ports: [{ tags: [10, 19], linkTo: ['urn:oscars:topology#router:1/2'] }, { tags: [10, 19] }],
    });
    expect(plain.location).toBeUndefined();
  });

  it('needs no VLANs on a port between routers', async () => {
    const router = (urn) => ({ urn, ports: [{ urn: `${urn}:1`, reservableVlans: vlans(2, 99) }, { urn: `${urn}:2` }] });
    const value = { devices: [router('n'), router('s')], adjcies: [{ a: { port: 'n:2' }, z: { port: 's:2' } }] };
    expect((await circuit(new Substrate(domainsOf([await read(value)])), 'n:1', 's:1')).outcome).toBe('embedded');
  });

  it.each([
    [
      'a quantity in words',
      (value) => Object.assign(value.devices[0].ports[1], { reservableBw: '10G' }),
      /net.json:\d+: devices.0.ports.1.reservableBw/,
    ],
    [
      'a backward range',
      (value) => Object.assign(value.devices[1], { reservableVlans: vlans(9, 2) }),
      /floor is above ceiling/,
    ],
    [
      'a repeated port',
      (value) => value.devices[1].ports.push({ urn: 'switch:1' }),
      /net.json:\d+: .*switch:1 is listed twice/,
    ],
    ['no adjacencies', (value) => delete value.adjcies, /adjcies/],
  ])('with %s is unreadable', async (_, spoil, message) => {
    const value = topology();
    spoil(value);
    await expect(read(value)).rejects.toThrow(message);
  });
});

describeWithShared('ESnet', () => {
  const file = sharedFile('corpus/networks/esnet-oscars.json');
  let substrate;
  beforeAll(async () => {
    substrate = new Substrate(domainsOf([await describeFile(file)]));
  }, 60_000);

  it('has every device and port, and every adjacency whose ports exist', () => {
    expect([substrate.domains.length, substrate.ports.length, substrate.wires.length]).toEqual([80, 1209, 252]);
  });

  it('carries circuits between edge ports by the least metric that has the bandwidth', async () => {
    const { devices, adjcies } = JSON.parse(readFileSync(file, 'utf8'));
    const ports = new Map(
      devices.flatMap((device) => device.ports.map((port) => [port.urn, { ...port, device: device.urn }])),
    );
    const isFast = (urn) => ports.get(urn)?.reservableBw >= 20_000;
    const wires = adjcies.filter((wire) => isFast(wire.a.port) && isFast(wire.z.port));
    const least = (from, to) => {
      const sums = { [from]: 0 };
      for (const _ of devices) {
        for (const { a, z, metrics } of wires) {
          const via = (near, far) =>
            Math.min(sums[far.device] ?? Infinity, (sums[near.device] ?? Infinity) + metrics.MPLS);
          [sums[a.device], sums[z.device]] = [via(z, a), via(a, z)];
        }
      }
      return sums[to] ?? Infinity;
    };
    const edges = [...ports.values()].filter(({ urn, capabilities }) => capabilities.includes('EDGE') && isFast(urn));
    const lengths = new Set();
    for (let index = 0; index < 40; index++) {
      const [a, b] = [edges[index * 5], edges.at(-1 - index * 3)];
      const plan = await circuit(substrate, a.urn, b.urn, '20 Gbit/s');
      const metric = plan.outcome === 'embedded' ? (plan.links[0].metric ?? 0) : Infinity;
      expect(metric, `${a.urn} to ${b.urn}`).toBe(least(a.device, b.device));
      lengths.add(metric);
    }
    expect(lengths.size).toBeGreaterThan(4);
  }, 60_000);

  it('gives each end the tag that it asks for, and refuses one that the port does not offer', async () => {
    const plan = await circuit(substrate, ['albq-cr6:1/1/c15/1', '100'], ['albq-cr6:1/1/c17/4', '2000'], '1G');
    expect(routeOf(substrate, plan)).toEqual(['albq-cr6']);
    const [hop] = plan.links[0].paths[0];
    expect([hop.in.tag, hop.out.tag].sort()).toEqual([100, 2000]);
    expect((await circuit(substrate, ['albq-cr6:1/1/c15/1', '4010'], 'albq-cr6:1/1/c17/4')).outcome).toBe('infeasible');
  });
});
