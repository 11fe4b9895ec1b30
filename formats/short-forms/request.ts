import { z } from 'zod';
import { applicationKeys, endpoint, perInstance } from './application.ts';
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
  text,
  texts,
  thing,
  whole,
} from './values.ts';

const DISJOINT = ['WireDisjoint', 'DomainDisjoint', 'RiskDisjoint'] as const;

const image = z
  .union([
    term('Its URL.', 'SiteDefaultImage'),
    thing('ShortImage', 'A disk image.', {
      url: text('Where it is.'),
      hash: text('Its digest.'),
      imageSize: amount('In MB.'),
    }),
  ])
  .describe('The disk image: a URL, an object, or "SiteDefaultImage".');

const domain = text('The site, by name, URN or IRI; or a class of sites.');
const dependsOn = texts('Nodes that are provisioned first.');

const node = thing('ShortNode', 'A machine, or with a count a group of them.', {
  resourceType: term('What kind of machine.', 'VM', 'BareMetal'),
  size: term('A size class.', 'XOSmall', 'XOMedium', 'XOLarge', 'XOXlarge'),
  ...size,
  domain,
  avoid: texts('Sites that must not host it.'),
  host: text('The host, by IRI, URN or name.'),
  hardwareType: text('A type that its host must have.'),
  components: components('What it needs in its host.'),
  image,
  bootScript: text('A Velocity template.'),
  dependsOn,
  count: whole('Makes it a group of this many.'),
  splittable: flag('Whether a group may span sites. By default, only if no site holds it.'),
  drawnFrom: texts('The managers or groups of a directory whose hosts will do.'),
  endpoints: oneOrMore(endpoint, 'Where channels and facets attach.'),
  perInstance,
});

const volume = thing('ShortVolume', 'Storage that is attached over a link.', {
  disk: size.disk,
  domain,
  fileSystem: text('Such as ext4.'),
  mountPoint: text('Where it is mounted.'),
  format: flag('Whether it is formatted first.'),
  dependsOn,
});

const endKeys = {
  node: text('A node, group or volume.'),
  port: text('An advertised port, by name, URN or IRI.'),
  sends: rate("What this end sends, in place of the link's bandwidth"),
};

const end = thing('ShortEnd', 'An end of a link: at a node, or at a port.', {
  ...endKeys,
  address: texts('An address, such as 10.0.0.1/24 or 2001:db8::1/64, or one of each version.'),
  netmask: text('In dotted form, or the prefix length of an IPv6 address.'),
  mac: text('Its MAC address.'),
  tags: tags('The VLAN tag at the port, or a choice'),
});

const connects = z.union([z.string(), end, z.array(z.union([z.string(), end]))]).describe('Its ends.');

const constraints = {
  via: texts('Domains or ports to pass, in any order.'),
  route: texts('Domains or ports to pass, in this order.'),
  avoid: texts('Domains or ports to stay out of.'),
  tags: tags('What every stretch of the path may carry'),
  portTags: oneOrMore(
    thing('ShortPortTags', 'The tags allowed at one port.', { port: endKeys.port, tags: tags('The tags') }),
    'The tags allowed at ports, if the path uses them.',
  ),
  maxHops: whole('The most domains on a path, its ends included.'),
  maxLatency: amount('In ms, one way.'),
  minimize: term('What the route has least of, in place of its cost.', 'latency'),
  backup: z.enum(DISJOINT).describe('Books a second path, which shares no wire, domain or risk with the first.'),
};

const bandwidth = rate('What is booked in each direction');

const link = thing('ShortLink', 'A VLAN between two or more ends.', {
  type: term('By default, the number of its ends decides.', 'Link', 'Broadcast'),
  connects,
  bandwidth,
  sharedTag: z.union([z.int(), z.string()]).describe("Joins the sites' pre-built VLAN with this tag or name."),
  ...constraints,
});

const set = thing('ShortSet', 'Nodes or links to keep together or apart.', {
  type: z.enum(['Together', 'Apart']),
  elements: texts('Their ids.'),
  by: term('Makes the set work on hosts rather than on sites.', 'host'),
  disjoint: z.enum(DISJOINT).describe('What the links of an Apart set may not share.'),
});

const contents = {
  nodes: oneOrMore(node, 'Machines and groups.'),
  volumes: oneOrMore(volume, 'Storage.'),
  links: oneOrMore(link, 'VLANs.'),
  sets: oneOrMore(set, 'What is kept together or apart.'),
  image,
  domain,
  avoid: texts('Domains, or classes of them, that no node or link may use.'),
  start: text('When the term begins, such as 2030-01-31T09:00:00Z.'),
  end: text('When the term ends.'),
  duration: term('How long the term is.', '2h', '1d 12h', 'PT90M'),
  ...applicationKeys,
};

export const requestSchema = document(
  'ShortRequest',
  'A request for a slice. With no term, it starts now and lasts 24 hours.',
  {
    ...contents,
    bestEffort: flag('Waits in the queue rather than being refused.'),
    preemptible: flag('May be suspended for a reservation.'),
    movable: flag('Until it starts, it may be placed elsewhere to make room.'),
    autoRenew: flag('Is renewed for as long as its controller runs.'),
  },
  {
    image: 'SiteDefaultImage',
    nodes: [
      { id: '#left', domain: 'harbor', size: 'XOSmall' },
      { id: '#right', domain: 'summit', size: 'XOSmall' },
    ],
    links: { id: '#wire', connects: ['#left', '#right'], bandwidth: '100 Mbit/s' },
  },
);

const change = thing('ShortChange', 'A change to a group or a link, in place.', {
  subject: text('The group or link.'),
  increaseBy: whole('Members to add.'),
  decreaseBy: whole('Members to remove, the newest first.'),
  bandwidth,
  ...endKeys,
  ...constraints,
  unset: texts('Constraints to take from the link.'),
});

const extension = thing('ShortExtension', 'More for an element that exists.', {
  connects,
  dependsOn,
  elements: texts('More members of a set.'),
});

export const modifySchema = document(
  'ShortModify',
  'A change to a slice. What it does not name stays where it is.',
  {
    type: z.literal('Modify').describe('A modify document must say so.'),
    ...contents,
    remove: texts('Nodes, links, sets or members to remove.'),
    extend: oneOrMore(extension, 'Gives elements more ends or dependencies.'),
    changes: oneOrMore(change, 'Resizes groups, and changes links.'),
  },
  { type: 'Modify', changes: { subject: '#wire', bandwidth: '200 Mbit/s' } },
);
