import { z } from 'zod';
import {
  amount,
  components,
  document,
  flag,
  oneOrMore,
  rate,
  size,
  tags,
  term,
  texts,
  thing,
  whole,
} from './values.ts';

const urn = texts('Other names that requests may use.');

const port = thing('ShortPort', 'A port. One that links to nothing is an edge port.', {
  urn,
  linkTo: texts('The IRI of the far end, which must link back.'),
  bandwidth: rate('What it carries in each direction'),
  tags: tags('The VLAN tags that it allows'),
  bindsWire: flag("Makes a translator's tags bind the wire, rather than cap the number of circuits."),
  fixedTag: whole('The one tag of a sub-interface, as for storage.'),
  untagged: flag('It carries one circuit, with no tag.'),
  metric: whole('The cost of its wire.'),
  latency: amount('The delay of its wire, in ms, one way.'),
  risks: texts('Names of what could cut its wire, such as a conduit.'),
});

const hardware = {
  ...size,
  hardwareType: texts('The types that nodes may ask for.'),
  components: components('Its GPUs, cards and drives.'),
};

const host = thing('ShortHost', 'One machine of a pool.', {
  urn,
  units: whole('The most nodes that it takes.'),
  ...hardware,
});

const pool = thing('ShortPool', 'Machines or volumes on offer.', {
  resourceType: term('What it offers.', 'VM', 'BareMetal', 'Storage'),
  units: whole('How many unit servers, machines or volumes.'),
  unit: term('The size of one unit server.', 'exogeni:ExoGENIUnitServer'),
  ...hardware,
  hosts: oneOrMore(host, 'Its machines. A node then fits on one of them.'),
});

const switchKeys = {
  ports: oneOrMore(port, 'Its ports.'),
  pools: oneOrMore(pool, 'Its machines and volumes.'),
  translates: flag('It can join two different tags.'),
};

export const advertisementSchema = document(
  'ShortAdvertisement',
  'What one provider has.',
  {
    type: z.literal('Domain').describe('An advertisement must say so.'),
    urn,
    ...switchKeys,
    switches: oneOrMore(
      thing('ShortSwitch', 'One of several switches in a domain.', switchKeys),
      'Its switches, if it has several.',
    ),
    tags: tags('The tags for links inside it'),
    sharedTags: tags('Its pre-built VLANs'),
    sharedVlans: oneOrMore(
      thing('ShortSharedVlan', 'A pre-built VLAN with a name.', { sharedTag: z.int() }),
      'Pre-built VLANs that requests may name.',
    ),
    applies: texts('The settings that its handler carries out, such as "latency".'),
    multipoint: flag('A link with more than two ends can branch here.'),
    producesLabels: flag('It can pick a tag.'),
    acceptsLabels: flag("False if it takes nobody else's tag."),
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
