import { z } from 'zod';
import * as value from './values.ts';

const urn = value.texts('Other names that requests may use.');

const port = value.thing('ShortPort', 'A port. One that links to nothing is an edge port.', {
  urn,
  linkTo: value.texts('The IRI of the far end, which must link back.'),
  bandwidth: value.rate('What it carries in each direction'),
  tags: value.tags('The VLAN tags that it allows'),
  bindsWire: value.flag("Makes a translator's tags bind the wire, rather than cap the number of circuits."),
  fixedTag: value.whole('The one tag of a sub-interface, as for storage.'),
  untagged: value.flag('It carries one circuit, with no tag.'),
  metric: value.whole('The cost of its wire.'),
  latency: value.amount('The delay of its wire, in ms, one way.'),
  risks: value.texts('Names of what could cut its wire, such as a conduit.'),
});

const hardware = {
  ...value.size,
  hardwareType: value.texts('The types that nodes may ask for.'),
  components: value.components('Its GPUs, cards and drives.'),
};

const host = value.thing('ShortHost', 'One machine of a pool.', {
  urn,
  units: value.whole('The most nodes that it takes.'),
  ...hardware,
});

const pool = value.thing('ShortPool', 'Machines or volumes on offer.', {
  resourceType: value.term('What it offers.', 'VM', 'BareMetal', 'Storage'),
  units: value.whole('How many unit servers, machines or volumes.'),
  unit: value.term('The size of one unit server.', 'exogeni:ExoGENIUnitServer'),
  ...hardware,
  hosts: value.oneOrMore(host, 'Its machines. A node then fits on one of them.'),
});

const switchKeys = {
  ports: value.oneOrMore(port, 'Its ports.'),
  pools: value.oneOrMore(pool, 'Its machines and volumes.'),
  translates: value.flag('It can join two different tags.'),
};

export const advertisementSchema = value.document(
  'ShortAdvertisement',
  'What one provider has.',
  {
    type: z.literal('Domain').describe('An advertisement must say so.'),
    urn,
    ...switchKeys,
    switches: value.oneOrMore(
      value.thing('ShortSwitch', 'One of several switches in a domain.', switchKeys),
      'Its switches, if it has several.',
    ),
    tags: value.tags('The tags for links inside it'),
    sharedTags: value.tags('Its pre-built VLANs'),
    sharedVlans: value.oneOrMore(
      value.thing('ShortSharedVlan', 'A pre-built VLAN with a name.', { sharedTag: z.int() }),
      'Pre-built VLANs that requests may name.',
    ),
    applies: value.texts('The settings that its handler carries out, such as "latency".'),
    multipoint: value.flag('A link with more than two ends can branch here.'),
    producesLabels: value.flag('It can pick a tag.'),
    acceptsLabels: value.flag("False if it takes nobody else's tag."),
    latitude: z.number().describe('In degrees.'),
    longitude: z.number().describe('In degrees.'),
  },
  {
    id: 'https://cove.example/network#cove',
    type: 'Domain',
    pools: { id: 'https://cove.example/network#vms', resourceType: 'VM', cores: 64, memory: 256_000, disk: 4000 },
    ports: { id: 'https://cove.example/network#uplink', bandwidth: '10 Gbit/s', tags: '100-199' },
  },
);
