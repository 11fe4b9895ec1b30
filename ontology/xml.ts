import { countMatches } from './escapes.ts';
import type { Text } from './text.ts';
import { UnreadableError } from './unreadable.ts';
import { walkXml } from './xml-events.ts';

/** An element, known by namespace and local name. Namespace declarations are not among its attributes. */
export interface XmlElement {
  readonly uri: string;
  readonly local: string;
  /** Keyed by local name, or by `{namespace}local` for an attribute that has a namespace. */
  readonly attributes: Readonly<Record<string, string>>;
  readonly children: readonly XmlNode[];
  readonly line?: number;
}

export type XmlNode = XmlElement | string;

const XMLNS = 'http://www.w3.org/2000/xmlns/';
const MAX_ELEMENTS = 2_000_000;

/** The tree takes many times the text's size, so it may have only so many elements, and as many attributes. */
export function parseXml(document: Pick<Text, 'name' | 'text'>, most = MAX_ELEMENTS): XmlElement {
  const requireFew = (count: number, what: string): void => {
    if (count > most)
      throw new UnreadableError(document.name, `it has more than ${most} ${what}`, undefined, 'too-large');
  };
  requireFew(countMatches(document.text, /<[^/!?]/g), 'elements');
  let attributeCount = 0;
  const top: XmlNode[] = [];
  const open = [top];
  walkXml(document, {
    open({ uri, local, attributes: stated }, line) {
      const attributes: Record<string, string> = Object.create(null);
      for (const attribute of Object.values(stated)) {
        requireFew(++attributeCount, 'attributes');
        if (attribute.uri === XMLNS) continue;
        attributes[attribute.uri ? `{${attribute.uri}}${attribute.local}` : attribute.local] = attribute.value;
      }
      const children: XmlNode[] = [];
      open.at(-1)?.push({ uri, local, attributes, children, line });
      open.push(children);
    },
    text: (text) => open.at(-1)?.push(text),
    close: () => open.pop(),
  });
  return top[0] as XmlElement;
}

/** The child elements, or only those with a local name and, if given, a namespace. */
export function childrenOf(parent: XmlElement | undefined, local?: string, uri?: string): XmlElement[] {
  return (parent?.children ?? []).filter(
    (child): child is XmlElement =>
      typeof child !== 'string' && child.local === (local ?? child.local) && child.uri === (uri ?? child.uri),
  );
}

export function childOf(parent: XmlElement | undefined, local?: string, uri?: string): XmlElement | undefined {
  return childrenOf(parent, local, uri)[0];
}

/** The element's own text, untrimmed. */
export function textOf(element: XmlElement | undefined): string {
  return (element?.children ?? []).filter((child) => typeof child === 'string').join('');
}

/** Builds an element, leaving out attributes and children that are undefined. */
export function xmlElement(
  uri: string,
  local: string,
  attributes: Readonly<Record<string, string | number | boolean | undefined>> = {},
  children: readonly (XmlNode | undefined)[] = [],
): XmlElement {
  const stated = Object.entries(attributes).filter(([, value]) => value !== undefined);
  return {
    uri,
    local,
    attributes: Object.fromEntries(stated.map(([key, value]) => [key, String(value)])),
    children: children.filter((child) => child !== undefined),
  };
}
