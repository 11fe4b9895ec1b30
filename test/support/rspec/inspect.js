// What the RSpecs that come out say.
import { parseXml } from '../../../ontology/xml.ts';
import { RSPEC } from './documents.js';

export const parse = (text) => parseXml({ name: 'output', text: String(text) });

/** Every element of a name, at any depth. */
export function find(element, local) {
  const children = element.children.filter((child) => typeof child !== 'string');
  return children.flatMap((child) => [...(child.local === local ? [child] : []), ...find(child, local)]);
}

export const textIn = (element, local) => find(element, local)[0]?.children.join('');

/** What an RSpec says: all but its layout, its version, and the order of core children that have different names. */
export function meaning({ uri, local, attributes, children }) {
  const version3 = (text) => text.replaceAll('http://www.protogeni.net/resources/rspec/2', RSPEC);
  const content = children.flatMap((child) => (typeof child !== 'string' ? meaning(child) : child.trim() ? child : []));
  if (version3(uri) === RSPEC) content.sort((a, b) => Number(a.name > b.name) - Number(a.name < b.name));
  const stated = Object.entries(attributes).map(([key, value]) => [key, version3(value)]);
  return { name: `${local} ${version3(uri)}`, attributes: Object.fromEntries(stated), content };
}

/** The hops of each path, as `[hop id, port, suggested, available]`. */
export function pathsIn(text) {
  const hopOf = (hop) => [
    hop.attributes.id,
    find(hop, 'link')[0].attributes.id,
    textIn(hop, 'suggestedVLANRange'),
    textIn(hop, 'vlanRangeAvailability'),
  ];
  return Object.fromEntries(
    find(parse(text), 'path').map((each) => [each.attributes.id, find(each, 'hop').map(hopOf)]),
  );
}
