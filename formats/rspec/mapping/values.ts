import { readBoolean, readNumber } from '../../../model/scalars.ts';
import { readBytes } from '../../../model/units.ts';
import { asIri, componentOfUrn, domainOfUrn, interfaceUrn, parseUrn } from '../../../model/urn.ts';
import { literal, type Stated } from '../../../ontology/graph-builder.ts';
import type { TermName } from '../../../ontology/terms.ts';
import { textOf } from '../../../ontology/xml.ts';
import { formatCapacity, parseCapacity } from '../capacity.ts';
import { type Draft, type Name, setAttribute } from './draft.ts';
import { type Rule, within } from './rule.ts';

/** Between an RSpec's text and a term's. Text that it cannot read is stated as it is, for validation to refuse. */
export interface Codec {
  read(text: string): string;
  write(value: string): string;
  term(value: string): Stated;
}

const same = (text: string): string => text;
const numberOrText = (value: string): Stated =>
  /^-?\d+(\.\d+)?$/.test(value) && `${Number(value)}` === value ? Number(value) : literal(value);

const TEXT: Codec = { read: same, write: same, term: literal };
export const NUMBER: Codec = { read: (text) => text.trim(), write: same, term: numberOrText };
export const INSTANT: Codec = { ...NUMBER, term: (value) => literal(value, 'xsd:dateTime') };

export const BOOLEAN: Codec = {
  read: (text) => `${readBoolean(text) ?? text.trim()}`,
  write: same,
  term: (value) => (value === 'true' || value === 'false' ? value === 'true' : literal(value)),
};

/** Kilobits in the RSpec, bits in the graph. */
export const CAPACITY: Codec = {
  read: (text) => `${parseCapacity(text) ?? text}`,
  write: (value) => (value.trim() !== '' && Number(value) >= 0 ? formatCapacity(Number(value)) : value),
  term: numberOrText,
};

/** With a unit in the RSpec, such as `50GB`. */
export const GIGABYTES: Codec = {
  read(text) {
    const bytes = readBytes(text);
    return bytes === undefined ? text.trim() : `${bytes / 1e9}`;
  },
  write: (value) => (readNumber(value) === undefined ? value : `${value}GB`),
  term: numberOrText,
};

export const INTERFACE: Codec = { read: componentOfUrn, write: interfaceUrn, term: same };

export const isIri = (text: string): boolean => /^(urn:|\w+:\/)/.test(text);

/** A domain or a port, by URN, IRI or short name. */
export const PLACE: Codec = {
  read(text) {
    if (!isIri(text.trim())) return text.trim();
    return parseUrn(text)?.type === 'authority' ? domainOfUrn(text) : componentOfUrn(text);
  },
  write: same,
  term: (value) => (isIri(value) ? asIri(value) : literal(value)),
};

/** `fact` for one piece of text, which is the common case and needs no trial. */
function scalar(
  get: (xml: Draft) => string | undefined,
  put: (xml: Draft, text: string | undefined) => void,
  property: TermName,
  codec: Codec,
): Rule {
  return {
    read(xml, id, reading) {
      const text = get(xml);
      if (text === undefined) return;
      const value = codec.read(text);
      reading.describe(id, { [property]: codec.term(value) });
      if (codec.write(value) === text) put(xml, undefined);
    },
    write(xml, id, writing) {
      const [spelling, value] = [get(xml), writing.takeOne(id, property)?.value];
      if ((spelling === undefined ? undefined : codec.read(spelling)) === value) return;
      put(xml, value === undefined ? undefined : codec.write(value));
    },
  };
}

export function attribute(name: string, property: TermName, codec = TEXT): Rule {
  return scalar(
    (xml) => xml.attributes[name],
    (xml, text) => setAttribute(xml, name, text),
    property,
    codec,
  );
}

/** The text of a child element. */
export function content(name: Name, property: TermName, codec = TEXT): Rule {
  const get = (xml: Draft): string | undefined => (textOf(xml).trim() === '' ? undefined : textOf(xml));
  return within(name, [scalar(get, setText, property, codec)]);
}

export function setText(xml: Draft, text: string | undefined): void {
  xml.children = [...(text ? [text] : []), ...xml.children.filter((child) => typeof child !== 'string')];
}
