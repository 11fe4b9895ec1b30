import { readBoolean, readNumber } from '../../../model/scalars.ts';
import { textOf } from '../../../ontology/xml.ts';
import { all, type Draft, first, remove, setAttribute } from '../mapping/draft.ts';
import { PROTOGENI, RSPEC, SELVEDGE, SHARED_VLAN } from '../namespaces.ts';
import { sliverTypeNamed } from '../sliver-types.ts';
import { contentsOf, isSurplus, KNOWN_NAMESPACES, nameOf } from './known-elements.ts';

/*
 * Everything in a request is planned, or has no effect, or is a demand that only a provider can meet. The first two are
 * listed, and all else is the third. So an extension that nobody has seen before is never dropped in silence.
 */

/** Something that an RSpec asks for and that no plan decides. */
export interface Demand {
  readonly name: string;
  /** An element that says just that. */
  readonly xml: Draft;
  /** Takes it out of the RSpec. Absent if a manifest should still show it. */
  withdraw?(): void;
}

const ETHERNET = /^(|lan|vlan|ethernet|ipv4|e?gre-tunnel)$/i;

/** The demands of the RSpec as a whole, or of one node or link with all that is inside it. */
export function demandsOf(xml: Draft): Demand[] {
  const known = contentsOf(xml);
  if (!known) return [];
  const demands = Object.keys(xml.attributes)
    .filter((key) => !known.attributes.has(key) && !asksNothing(xml, key))
    .map((key) => ofAttribute(xml, key));
  for (const child of xml.children) {
    if (typeof child === 'string' || child.uri === SELVEDGE || KNOWN_NAMESPACES.has(child.uri)) continue;
    const isOtherLayer = child.local === 'link_type' && !ETHERNET.test(child.attributes.name?.trim() ?? '');
    const isPlanned = known.children.has(nameOf(child)) && !isSurplus(child, xml) && !isOtherLayer;
    if (!isPlanned) demands.push(...ofElement(child, xml));
    else if (xml.local !== 'rspec') demands.push(...demandsOf(child));
  }
  return isDedicatedVm(xml) ? [...demands, ofAttribute(xml, 'exclusive')] : demands;
}

function asksNothing({ local, attributes }: Draft, key: string): boolean {
  const value = attributes[key] ?? '';
  if (value.trim() === '' || KNOWN_NAMESPACES.has(/^\{(.*)\}/.exec(key)?.[1] ?? '')) return true;
  // Editors write a latency and a loss of 0 for a link that is not shaped.
  if (local === 'property' || local === 'properties') return readNumber(value) === 0;
  // A link's tag is what some aggregate once granted, if the link has a sliver or the tag is no number.
  return key === 'vlantag' && (attributes.sliver_id !== undefined || readNumber(value) === undefined);
}

function isDedicatedVm(xml: Draft): boolean {
  const sliver = first(xml, 'sliver_type');
  if (!sliver || !readBoolean(xml.attributes.exclusive)) return false;
  const { name } = sliver.attributes;
  return name === undefined || sliverTypeNamed(name)?.kind === 'vm';
}

/** An attribute's demand also has those beside it that tell which direction, address or interface it is about. */
function ofAttribute(holder: Draft, key: string): Demand {
  const names = [key, 'source_id', 'dest_id', 'address', ...(holder.local === 'interface' ? ['client_id'] : [])];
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
