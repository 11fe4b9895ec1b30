import { PREFIXES } from '../../../ontology/terms.ts';
import type { Draft } from '../mapping/draft.ts';
import {
  BOOT_SCRIPT,
  EMULAB,
  JACKS,
  PROTOGENI,
  RSPEC,
  SCHEMA_INSTANCE,
  SELVEDGE,
  SLICE_INFO,
  SLIVER_INFO,
  STITCHING,
} from '../namespaces.ts';
import { hasStorage, isRemoteBlockstore, isStitchPort } from './node.ts';

/* All that a request may say without needing a provider: what is planned, and what has no effect. */

/** What editors and portals note for themselves, and what is read elsewhere in full. */
export const KNOWN_NAMESPACES = new Set([
  ...STITCHING,
  BOOT_SCRIPT,
  SLIVER_INFO,
  SLICE_INFO,
  SCHEMA_INSTANCE,
  JACKS,
  PREFIXES.rdf,
  'http://www.w3.org/XML/1998/namespace',
  ...['flack', 'client', 'history', 'apt-tour', 'site-info', 'profile-parameters'].map(
    (name) => `${PROTOGENI}${name}/1`,
  ),
  ...['jfed', 'jfed-command'].map((name) => `http://jfed.iminds.be/rspec/ext/${name}/1`),
]);

export interface Contents {
  readonly attributes: ReadonlySet<string>;
  readonly children: ReadonlySet<string>;
}

function has(attributes: string, children = ''): Contents {
  return { attributes: new Set(attributes.match(/\S+/g)), children: new Set(children.match(/\S+/g)) };
}

const NODE_ATTRIBUTES = 'client_id component_id component_manager_id component_name sliver_id exclusive colocate';
const OF_ANY_NODE = 'interface location host emulab:vnode emulab:console sv:ndl sv:unconfirmed';
const VOLUME = has(NODE_ATTRIBUTES, `${OF_ANY_NODE} sliver_type sv:storage sv:depends_on sv:avoid`);
const STITCH_PORT = has(NODE_ATTRIBUTES, OF_ANY_NODE);

/** What each element may hold. One that is a child here and has no row of its own is not looked into. */
const CONTENTS: ReadonlyMap<string, Contents> = new Map(
  Object.entries({
    rspec: has(
      'type generated generated_by expires valid_until',
      'node link emulab:portal sv:together sv:apart sv:term sv:turtle sv:ndl sv:unconfirmed',
    ),
    node: has(
      NODE_ATTRIBUTES,
      `${OF_ANY_NODE} sliver_type hardware_type services sv:group sv:component sv:host sv:depends_on sv:avoid`,
    ),
    sliver_type: has('name', 'disk_image emulab:xen'),
    disk_image: has('name url version os description'),
    'emulab:xen': has('cores ram disk'),
    hardware_type: has('name', 'emulab:node_type'),
    services: has('', 'install execute login emulab:console'),
    install: has('url install_path file_type'),
    execute: has('shell command'),
    interface: has('client_id sliver_id mac_address', 'ip host sv:stitch_port sv:ndl'),
    ip: has('address netmask type'),
    link: has(
      'client_id sliver_id',
      `interface_ref property link_type component_manager emulab:properties
       sv:via sv:route sv:avoid sv:constraints sv:port_tags sv:ndl sv:unconfirmed`,
    ),
    interface_ref: has('client_id sliver_id component_id'),
    property: has('source_id dest_id capacity'),
    'emulab:properties': has('capacity'),
    'sv:group': has('size splittable name members'),
    'sv:storage': has('capacity fs_type fs_param mount_point format'),
    'sv:component': has('kind model count'),
    'sv:host': has('name'),
    'sv:depends_on': has('client_id'),
    'sv:avoid': has('name'),
    'sv:via': has('name'),
    'sv:route': has('name'),
    'sv:constraints': has('tags max_hops max_latency minimize backup'),
    'sv:port_tags': has('port tags'),
    'sv:stitch_port': has('port tag tags'),
    'sv:together': has('by disjoint', 'sv:member'),
    'sv:apart': has('by disjoint', 'sv:member'),
    'sv:member': has('client_id'),
    'sv:term': has('start end days hours minutes seconds best_effort preemptible auto_renew movable'),
  }),
);

/** A node that stands for a volume or a port has no use for much that a machine may hold. */
export function contentsOf(xml: Draft): Contents | undefined {
  const name = nameOf(xml);
  if (name !== 'node') return CONTENTS.get(name);
  if (isStitchPort(xml)) return STITCH_PORT;
  return isRemoteBlockstore(xml) || hasStorage(xml) ? VOLUME : CONTENTS.get(name);
}

/** Of these, only the first in an element is read. */
const SINGLE = has(
  '',
  'sliver_type disk_image emulab:xen sv:group sv:storage sv:host sv:constraints sv:stitch_port sv:term',
).children;

const PREFIX_OF: Readonly<Record<string, string>> = { [RSPEC]: '', [EMULAB]: 'emulab:', [SELVEDGE]: 'sv:' };

/** An element's name as the table has it. */
export const nameOf = ({ uri, local }: Draft): string => (PREFIX_OF[uri] ?? `{${uri}}`) + local;

export function isSurplus(child: Draft, parent: Draft): boolean {
  const name = nameOf(child);
  return (
    SINGLE.has(name) && child !== parent.children.find((each) => typeof each !== 'string' && nameOf(each) === name)
  );
}
