import { readBoolean, readNumber } from '../../../model/scalars.ts';
import { PREFIXES } from '../../../ontology/terms.ts';
import { textOf } from '../../../ontology/xml.ts';
import { all, type Draft, first, remove, setAttribute } from '../mapping/draft.ts';
import {
  BOOT_SCRIPT,
  EMULAB,
  JACKS,
  PROTOGENI,
  RSPEC,
  SCHEMA_INSTANCE,
  SELVEDGE,
  SHARED_VLAN,
  SLICE_INFO,
  SLIVER_INFO,
  STITCHING,
} from '../namespaces.ts';
import { sliverTypes } from '../sliver-types.ts';

/*
 * Everything in a request is planned, or has no effect, or is a demand that only a provider can meet. The first two are
 * listed here, and all else is the third. So an extension that nobody has seen before is never dropped in silence.
 */

/** Something that an RSpec asks for and that no plan decides. */
export interface Demand {
  readonly name: string;
  /** An element that says just that. */
  readonly xml: Draft;
  /** Takes it out of the RSpec. Absent if a manifest should still show it. */
  withdraw?(): void;
}

/** What editors and portals note for themselves, and what is read elsewhere in full. */
const SETTLED_NAMESPACES = new Set([
  SELVEDGE,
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

/** By the name of a core element: its attributes, and after the bar its children, that need no provider. */
const SETTLED = new Map(
  Object.entries({
    rspec: 'type generated generated_by expires valid_until | node link emulab:portal',
    node: `client_id component_id component_manager_id component_name sliver_id exclusive colocate
      | sliver_type hardware_type interface services location host emulab:vnode emulab:console`,
    sliver_type: 'name | disk_image emulab:xen',
    services: '| install execute login emulab:console',
    interface: 'client_id sliver_id mac_address | ip host',
    link: 'client_id sliver_id | interface_ref property link_type component_manager emulab:properties',
  }).map(([name, lists]) => [name, lists.split('|').map((list) => new Set(list.trim().split(/\s+/)))]),
);

const ETHERNET = /^(|lan|vlan|ethernet|ipv4|e?gre-tunnel)$/i;

const nameOf = ({ uri, local }: Draft): string => (uri === RSPEC ? local : uri === EMULAB ? `emulab:${local}` : '');

/** The demands of the RSpec as a whole, or of one node or link with all that is inside it. */
export function demandsOf(xml: Draft): Demand[] {
  const [attributes, children] = SETTLED.get(xml.local) ?? [];
  const demands = Object.entries(xml.attributes).flatMap(([name, value]) => {
    const [, namespace = ''] = /^\{(.*)\}/.exec(name) ?? [];
    const isSettled = attributes?.has(name) || SETTLED_NAMESPACES.has(namespace);
    return isSettled || value.trim() === '' || isResult(xml, name) ? [] : ofAttribute(xml, name);
  });
  for (const child of xml.children) {
    if (typeof child === 'string' || SETTLED_NAMESPACES.has(child.uri)) continue;
    if (!children?.has(nameOf(child))) demands.push(...ofElement(child, xml));
    else if (xml.local !== 'rspec') demands.push(...inSettled(child, xml));
  }
  return isDedicatedVm(xml) ? [...demands, ofAttribute(xml, 'exclusive')] : demands;
}

/** A link's `vlantag` is what some aggregate once granted, if the link has a sliver or the tag is no number. */
const isResult = ({ attributes }: Draft, name: string): boolean =>
  name === 'vlantag' && (attributes.sliver_id !== undefined || readNumber(attributes.vlantag ?? '') === undefined);

function isDedicatedVm(xml: Draft): boolean {
  const type = first(xml, 'sliver_type')?.attributes.name?.trim().toLowerCase();
  return readBoolean(xml.attributes.exclusive) === true && sliverTypes().get(type ?? '')?.kind === 'vm';
}

function inSettled(child: Draft, parent: Draft): Demand[] {
  const name = nameOf(child);
  if (SETTLED.has(name)) return demandsOf(child);
  if (name === 'link_type') return ETHERNET.test(child.attributes.name?.trim() ?? '') ? [] : ofElement(child, parent);
  // A second image is an alternative, which is the provider's to choose.
  if (name === 'disk_image') return child === first(parent, name) ? [] : ofElement(child, parent);
  if (name !== 'property' && name !== 'emulab:properties') return [];
  const shaped = Object.entries(child.attributes).filter(
    ([key, value]) => !['source_id', 'dest_id', 'capacity'].includes(key) && value.trim() && readNumber(value) !== 0,
  );
  return shaped.map(([key]) => ofAttribute(child, key));
}

function ofAttribute(holder: Draft, key: string): Demand {
  const names = [key, 'source_id', 'dest_id', ...(holder.local === 'interface' ? ['client_id'] : [])];
  const attributes = Object.fromEntries(Object.entries(holder.attributes).filter(([name]) => names.includes(name)));
  return {
    name: key.replace(/^\{.*\}/, ''),
    xml: { ...holder, attributes, children: [] },
    ...(!key.startsWith('{') && { withdraw: () => setAttribute(holder, key, undefined) }),
  };
}

/** GENI's aggregates echo the extensions that they do not know, and clients count on that. So only known ones go. */
function ofElement(xml: Draft, parent: Draft): Demand[] {
  const isShared = xml.local === 'link_shared_vlan' && SHARED_VLAN.includes(xml.uri);
  if (isShared && [xml.attributes.vlantag, xml.attributes.name].some((tag) => readNumber(tag ?? '') !== undefined))
    return [];
  const isKnown = xml.uri === RSPEC || xml.uri.startsWith(PROTOGENI) || SHARED_VLAN.includes(xml.uri);
  const isPlanned = isShared || nameOf(xml) === 'emulab:blockstore';
  const { client_id } = parent.attributes;
  const attributes =
    parent.local === 'interface' && client_id ? { interface: client_id, ...xml.attributes } : xml.attributes;
  return [
    {
      name: xml.local,
      xml: { ...xml, attributes },
      ...(isKnown && !isPlanned && { withdraw: () => remove(parent, [xml]) }),
    },
  ];
}

/** An element as the plain data that a handler is given. */
export function plainValueOf(xml: Draft): object {
  const children = xml.children.filter((child) => typeof child !== 'string');
  return {
    ...xml.attributes,
    ...(textOf(xml).trim() !== '' && { text: textOf(xml) }),
    ...(children.length > 0 && { children: children.map((child) => ({ [child.local]: plainValueOf(child) })) }),
  };
}

/** The RSpec's nodes and links. */
export const elementsOf = (rspec: Draft): Draft[] => [...all(rspec, 'node'), ...all(rspec, 'link')];
