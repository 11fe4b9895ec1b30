import { z } from 'zod';
import { applicationKeys, endpoint, perInstance } from './application.ts';
import * as value from './values.ts';

const DISJOINT = ['WireDisjoint', 'DomainDisjoint', 'RiskDisjoint'] as const;

const image = z
  .union([
    value.term('Its URL.', 'SiteDefaultImage'),
    value.thing('ShortImage', 'A disk image.', {
      url: value.text('Where it is.'),
      hash: value.text('Its digest.'),
      imageSize: value.amount('In MB.'),
    }),
  ])
  .describe('The disk image: a URL, an object, or "SiteDefaultImage".');

const domain = value.text('The site, by name, URN or IRI; or a class of sites.');
const dependsOn = value.texts('Nodes that are provisioned first.');

const node = value.thing('ShortNode', 'A machine, or with a count a group of them.', {
  resourceType: value.term('What kind of machine.', 'VM', 'BareMetal'),
  size: value.term('A size class.', 'XOSmall', 'XOMedium', 'XOLarge', 'XOXlarge'),
  ...value.size,
  domain,
  avoid: value.texts('Sites that must not host it.'),
  host: value.text('The host, by IRI, URN or name.'),
  hardwareType: value.text('A type that its host must have.'),
  components: value.components('What it needs in its host.'),
  image,
  bootScript: value.text('A Velocity template.'),
  dependsOn,
  count: value.whole('Makes it a group of this many.'),
  splittable: value.flag('Whether a group may span sites. By default, only if no site holds it.'),
  drawnFrom: value.texts('The managers or groups of a directory whose hosts will do.'),
  endpoints: value.oneOrMore(endpoint, 'Where channels and facets attach.'),
  perInstance,
});

const volume = value.thing('ShortVolume', 'Storage that is attached over a link.', {
  disk: value.size.disk,
  domain,
  fileSystem: value.text('Such as ext4.'),
  mountPoint: value.text('Where it is mounted.'),
  format: value.flag('Whether it is formatted first.'),
  dependsOn,
});

const endKeys = {
  node: value.text('A node, group or volume.'),
  port: value.text('An advertised port, by name, URN or IRI.'),
  sends: value.rate("What this end sends, in place of the link's bandwidth"),
};

const end = value.thing('ShortEnd', 'An end of a link: at a node, or at a port.', {
  ...endKeys,
  address: value.texts('An address, such as 10.0.0.1/24 or 2001:db8::1/64, or one of each version.'),
  netmask: value.text('In dotted form, or the prefix length of an IPv6 address.'),
  mac: value.text('Its MAC address.'),
  tags: value.tags('The VLAN tag at the port, or a choice'),
});

const connects = z.union([z.string(), end, z.array(z.union([z.string(), end]))]).describe('Its ends.');

const constraints = {
  via: value.texts('Domains or ports to pass, in any order.'),
  route: value.texts('Domains or ports to pass, in this order.'),
  avoid: value.texts('Domains or ports to stay out of.'),
  tags: value.tags('What every stretch of the path may carry'),
  portTags: value.oneOrMore(
    value.thing('ShortPortTags', 'The tags allowed at one port.', { port: endKeys.port, tags: value.tags('The tags') }),
    'The tags allowed at ports, if the path uses them.',
  ),
  maxHops: value.whole('The most domains on a path, its ends included.'),
  maxLatency: value.amount('In ms, one way.'),
  minimize: value.term('What the route has least of, in place of its cost.', 'latency'),
  backup: z.enum(DISJOINT).describe('Books a second path, which shares no wire, domain or risk with the first.'),
};

const bandwidth = value.rate('What is booked in each direction');

const link = value.thing('ShortLink', 'A VLAN between two or more ends.', {
  type: value.term('By default, the number of its ends decides.', 'Link', 'Broadcast'),
  connects,
  bandwidth,
  sharedTag: z.union([z.int(), z.string()]).describe("Joins the sites' pre-built VLAN with this tag or name."),
  ...constraints,
});

const set = value.thing('ShortSet', 'Nodes or links to keep together or apart.', {
  type: z.enum(['Together', 'Apart']),
  elements: value.texts('Their ids.'),
  by: value.term('Makes the set work on hosts rather than on sites.', 'host'),
  disjoint: z.enum(DISJOINT).describe('What the links of an Apart set may not share.'),
});

const contents = {
  nodes: value.oneOrMore(node, 'Machines and groups.'),
  volumes: value.oneOrMore(volume, 'Storage.'),
  links: value.oneOrMore(link, 'VLANs.'),
  sets: value.oneOrMore(set, 'What is kept together or apart.'),
  image,
  domain,
  avoid: value.texts('Domains, or classes of them, that no node or link may use.'),
  start: value.text('When the term begins, such as 2030-01-31T09:00:00Z.'),
  end: value.text('When the term ends.'),
  duration: value.term('How long the term is.', '2h', '1d 12h', 'PT90M'),
  ...applicationKeys,
};

export const requestSchema = value.document(
  'ShortRequest',
  'A request for a slice. With no term, it starts now and lasts 24 hours.',
  {
    ...contents,
    bestEffort: value.flag('Waits in the queue rather than being refused.'),
    preemptible: value.flag('May be suspended for a reservation.'),
    movable: value.flag('Until it starts, it may be placed elsewhere to make room.'),
    autoRenew: value.flag('Is renewed for as long as its controller runs.'),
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

const change = value.thing('ShortChange', 'A change to a group or a link, in place.', {
  subject: value.text('The group or link.'),
  increaseBy: value.whole('Members to add.'),
  decreaseBy: value.whole('Members to remove, the newest first.'),
  bandwidth,
  ...endKeys,
  ...constraints,
  unset: value.texts('Constraints to take from the link.'),
});

const extension = value.thing('ShortExtension', 'More for an element that exists.', {
  connects,
  dependsOn,
  elements: value.texts('More members of a set.'),
});

export const modifySchema = value.document(
  'ShortModify',
  'A change to a slice. What it does not name stays where it is.',
  {
    type: z.literal('Modify').describe('A modify document must say so.'),
    ...contents,
    remove: value.texts('Nodes, links, sets or members to remove.'),
    extend: value.oneOrMore(extension, 'Gives elements more ends or dependencies.'),
    changes: value.oneOrMore(change, 'Resizes groups, and changes links.'),
  },
  { type: 'Modify', changes: { subject: '#wire', bandwidth: '200 Mbit/s' } },
);
