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

/** What each element may hold. One that is a child here and has no row of its own is not looked into. */
export const KNOWN_CONTENTS: ReadonlyMap<string, Contents> = new Map(
  Object.entries({
    rspec: has(
      'type generated generated_by expires valid_until',
      'node link emulab:portal sv:together sv:apart sv:term sv:turtle sv:ndl sv:unconfirmed',
    ),
    node: has(
      'client_id component_id component_manager_id component_name sliver_id exclusive colocate',
      `sliver_type hardware_type interface services location host emulab:vnode emulab:console
       sv:group sv:storage sv:component sv:host sv:depends_on sv:avoid sv:ndl sv:unconfirmed`,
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
