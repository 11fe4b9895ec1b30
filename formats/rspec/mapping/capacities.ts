import { EMULAB } from '../namespaces.ts';
import { all, create, type Draft, first, type Name, replace, setAttribute } from './draft.ts';
import { type Fact, fact, type Rule } from './rule.ts';
import { CAPACITY } from './values.ts';

/** A bandwidth's place in the graph. Its value is the number of bit/s, or else the text that could not be read. */
export const BANDWIDTH: Pick<Fact<string>, 'state' | 'find'> = {
  state: (id, bits, reading) => reading.describe(id, { 'layer:bandwidth': CAPACITY.term(bits) }),
  find(id, writing) {
    const text = writing.takeOne(id, 'layer:bandwidth')?.value;
    return text && CAPACITY.read(CAPACITY.write(text));
  },
};

/** Capacities from the least to the greatest, or only the first that cannot be read. */
export function inRisingOrder(texts: readonly (string | undefined)[]): string[] {
  const stated = texts.flatMap((text) => (text?.trim() ? CAPACITY.read(text) : []));
  const unreadable = stated.find((bits) => !/^\d+$/.test(bits));
  return unreadable ? [unreadable] : stated.sort((a, b) => Number(a) - Number(b));
}

/** Emulab's `properties` says the same of every direction. */
const EVERY_WAY: Name = [EMULAB, 'properties'];

const propertiesOf = (link: Draft): Draft[] => [...all(link, 'property'), ...all(link, EVERY_WAY)];

function largestCapacity(link: Draft): string | undefined {
  return inRisingOrder(propertiesOf(link).map(({ attributes }) => attributes.capacity)).at(-1);
}

/**
 * A link's `property` elements, as one bandwidth: the largest, since both directions share it. `key` is the attribute
 * that names the link and its ends.
 */
export function capacities(key: 'client_id' | 'component_id'): Rule {
  return fact<string>({
    children: ['property', EVERY_WAY, 'interface_ref'],
    get: largestCapacity,
    put(xml, bits) {
      const text = bits === undefined ? bits : CAPACITY.write(bits);
      const general = first(xml, EVERY_WAY);
      if (general?.attributes.capacity !== undefined) setAttribute(general, 'capacity', text);
      const usual = directions(xml, key);
      const present = all(xml, 'property');
      const properties = present.length > 0 ? present : usual;
      for (const property of properties) setAttribute(property, 'capacity', text);
      const saysNothing =
        bits === undefined &&
        properties.every(({ attributes, children }) => Object.keys(attributes).length + children.length <= 2);
      replace(xml, 'property', saysNothing ? [] : properties);
    },
    ...BANDWIDTH,
  });
}

/** Each way between two ends; on a LAN, from each end to the link. */
export function directions(link: Draft, key: string): Draft[] {
  const ends = all(link, 'interface_ref').map(({ attributes }) => attributes[key]);
  return ends.map((source_id, index) =>
    create(link, 'property', { source_id, dest_id: ends.length === 2 ? ends[1 - index] : link.attributes[key] }),
  );
}
