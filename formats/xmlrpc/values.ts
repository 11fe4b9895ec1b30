import { readBoolean, readNumber, readTime } from '../../model/scalars.ts';
import { childOf, childrenOf, textOf, type XmlElement, type XmlNode, xmlElement } from '../../ontology/xml.ts';

export type Value = string | number | boolean | Date | Uint8Array | null | readonly Value[] | Struct;

/** Members that are undefined are not sent. */
export interface Struct {
  readonly [name: string]: Value | undefined;
}

/** The codes are those of the XML-RPC fault code convention. */
export const FAULTS = { unreadable: -32700, invalid: -32600, unknownMethod: -32601, badParameters: -32602 } as const;

export class Fault extends Error {
  override readonly name = 'Fault';

  constructor(
    readonly code: number,
    message: string,
  ) {
    super(message);
  }
}

export const element = (local: string, ...children: XmlNode[]): XmlElement => xmlElement('', local, {}, children);

/** A `value` with no type inside is a string. Types are known by local name, so Apache's `ex:i8` and `ex:nil` work. */
export function decodeValue(value: XmlElement | undefined): Value {
  const typed = childOf(value);
  if (!typed) return textOf(value);
  if (typed.local === 'array') return childrenOf(childOf(typed, 'data'), 'value').map(decodeValue);
  if (typed.local === 'struct') {
    // With no prototype, no member's name is special.
    const struct: Record<string, Value> = Object.create(null);
    for (const member of childrenOf(typed, 'member')) {
      struct[textOf(childOf(member, 'name'))] = decodeValue(childOf(member, 'value'));
    }
    return struct;
  }
  const scalar = typed.local === 'string' ? textOf(typed) : decodeScalar(typed.local, textOf(typed).trim());
  if (scalar !== undefined) return scalar;
  const shown = JSON.stringify(textOf(typed).slice(0, 40));
  throw new Fault(FAULTS.invalid, `Line ${typed.line}: ${shown} is no XML-RPC value of type <${typed.local}>.`);
}

function decodeScalar(type: string, text: string): Value | undefined {
  switch (type) {
    case 'int':
    case 'i4':
    case 'i8':
      return Number.isInteger(readNumber(text)) ? readNumber(text) : undefined;
    case 'double':
      return text !== '' && Number.isFinite(Number(text)) ? Number(text) : undefined;
    case 'boolean':
      return readBoolean(text);
    case 'base64':
      return Buffer.from(text, 'base64');
    case 'dateTime.iso8601':
      return readTime(text);
    default:
      return type === 'nil' ? null : undefined;
  }
}

export function encodeValue(value: Value): XmlElement {
  return element('value', typedElement(value));
}

function typedElement(value: Value): XmlElement {
  if (value === null) return element('nil');
  if (typeof value === 'string') return element('string', value);
  if (typeof value === 'boolean') return element('boolean', value ? '1' : '0');
  if (typeof value === 'number') return element((value | 0) === value ? 'int' : 'double', `${value}`);
  if (value instanceof Date) return element('dateTime.iso8601', value.toISOString().slice(0, 19).replaceAll('-', ''));
  if (value instanceof Uint8Array) return element('base64', Buffer.from(value).toString('base64'));
  if (Array.isArray(value)) return element('array', xmlElement('', 'data', {}, value.map(encodeValue)));
  const members = Object.entries(value as Struct).map(([name, member]) =>
    member === undefined ? undefined : element('member', element('name', name), encodeValue(member)),
  );
  return xmlElement('', 'struct', {}, members);
}
