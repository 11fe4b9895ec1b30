import { readBoolean, readCount, readTime } from '../../model/scalars.ts';
import type { Source } from '../../ontology/description.ts';
import { readText } from '../../ontology/text.ts';
import { childOf, childrenOf, parseXml, textOf, type XmlElement } from '../../ontology/xml.ts';
import type { Header } from './connection.ts';
import { NsiError } from './errors.ts';
import { CONNECTION, HEADERS, PROVIDER_VERSION, SOAP } from './namespaces.ts';

/** Room for a query that lists thousands of connections. */
const MAX_ELEMENTS = 20_000;
const UUID = /^urn:uuid:[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/;
/** The second is how agents named it before the two directions were told apart. */
const VERSIONS = [PROVIDER_VERSION, 'application/vnd.org.ogf.nsi.cs.v2+soap'];

export interface Call {
  readonly header: Header;
  /** The operation, by its local name, with its arguments inside. */
  readonly body: XmlElement;
}

export function readCall(source: Source): Call {
  const envelope = parseXml(readText(source), MAX_ELEMENTS);
  if (envelope.uri !== SOAP || envelope.local !== 'Envelope') {
    throw new NsiError('badPayload', `An NSI call is a SOAP 1.1 Envelope, not <${envelope.local}> in ${envelope.uri}.`);
  }
  const [body, second] = childrenOf(required(envelope, 'Body'));
  if (body?.uri !== CONNECTION || second) {
    throw new NsiError('badPayload', `The Body must hold one operation, in the namespace ${CONNECTION}.`);
  }
  return { header: readHeader(required(required(envelope, 'Header'), 'nsiHeader', HEADERS)), body };
}

function readHeader(header: XmlElement): Header {
  const version = requiredText(header, 'protocolVersion');
  if (!VERSIONS.includes(version)) {
    throw new NsiError('unsupportedVersion', `The protocolVersion must be ${PROVIDER_VERSION}, not ${version}.`);
  }
  const correlationId = requiredText(header, 'correlationId').toLowerCase();
  if (!UUID.test(correlationId)) throw unreadable(required(header, 'correlationId'), 'urn:uuid: and a UUID');
  return {
    correlationId,
    requester: requiredText(header, 'requesterNSA'),
    provider: requiredText(header, 'providerNSA'),
    replyTo: optionalText(header, 'replyTo'),
  };
}

/** A second child of the name would go unread, and what it asks for unmet. */
export function optionalChild(parent: XmlElement | undefined, name: string, uri?: string): XmlElement | undefined {
  const [, second] = childrenOf(parent, name);
  if (second) throw new NsiError('badPayload', `The ${name} on line ${second.line} is the second; give one.`);
  return childOf(parent, name, uri);
}

export function required(parent: XmlElement, name: string, uri?: string): XmlElement {
  const child = optionalChild(parent, name, uri);
  if (child) return child;
  throw missing(parent, name);
}

export function requiredText(parent: XmlElement, name: string): string {
  const text = optionalText(parent, name);
  if (text !== undefined) return text;
  throw missing(parent, name);
}

export const textsOf = (parent: XmlElement | undefined, name: string): string[] =>
  childrenOf(parent, name).map((child) => textOf(child).trim());

export function optionalText(parent: XmlElement | undefined, name: string): string | undefined {
  return textOf(optionalChild(parent, name)).trim() || undefined;
}

type Reader<T> = (parent: XmlElement | undefined, name: string) => T | undefined;

/** Reads a child that may be absent or empty, and refuses one that says something else than `expected`. */
function optional<T>(read: (text: string) => T | undefined, expected: string): Reader<T> {
  return (parent, name) => {
    const text = optionalText(parent, name);
    const value = text === undefined ? undefined : read(text);
    if (text === undefined || value !== undefined) return value;
    throw unreadable(childOf(parent, name) as XmlElement, expected);
  };
}

export const optionalCount = optional(readCount, 'a whole number');
export const optionalBoolean = optional(readBoolean, 'true or false');
export const optionalTime = optional((text) => readTime(text)?.getTime(), 'a time such as 2030-01-31T12:00:00Z');

export function missing({ local, line }: XmlElement, name: string): NsiError {
  return new NsiError('missingParameter', `The ${local} on line ${line} has no ${name}.`, { parameter: name });
}

export function unreadable(element: XmlElement, expected: string, text = textOf(element).trim()): NsiError {
  const { local, line } = element;
  const message = `The ${local} on line ${line} must be ${expected}, not "${text.slice(0, 100)}".`;
  return new NsiError('badPayload', message, { parameter: local });
}
