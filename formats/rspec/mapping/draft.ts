import { compareText } from '../../../model/collections.ts';
import type { XmlElement } from '../../../ontology/xml.ts';
import { type Namespaces, RSPEC, RSPEC_2 } from '../namespaces.ts';

/** An element that rules take things out of (reading) or put things into (writing). */
export interface Draft extends XmlElement {
  attributes: Record<string, string>;
  children: (Draft | string)[];
}

/** An element's name. With no namespace, it has its parent's. */
export type Name = string | readonly [namespace: string | Namespaces, local: string];

/** A deep copy without indentation, in which version 2 (or `core`) has become version 3. */
export function draftOf(element: XmlElement, core = RSPEC_2): Draft {
  const uri = element.uri === core ? RSPEC : element.uri;
  const isLayout =
    (uri === RSPEC || element.children.length > 1) &&
    element.children.every((child) => typeof child !== 'string' || child.trim() === '');
  const children: Draft['children'] = [];
  for (const child of element.children) {
    if (typeof child !== 'string') children.push(draftOf(child, core));
    else if (!isLayout) children.push(child);
  }
  return { uri, local: element.local, attributes: { ...element.attributes }, children, line: element.line };
}

export function isNamed(child: Draft | string, name: Name, parent: Draft): child is Draft {
  if (typeof child === 'string') return false;
  if (typeof name === 'string') return child.local === name && child.uri === parent.uri;
  const [namespace, local] = name;
  if (child.local !== local) return false;
  return typeof namespace === 'string' ? child.uri === namespace : namespace.includes(child.uri);
}

export function all(parent: Draft | undefined, name: Name): Draft[] {
  return parent?.children.filter((child) => isNamed(child, name, parent)) ?? [];
}

/** The first element down a path of names. */
export function first(parent: Draft | undefined, ...path: Name[]): Draft | undefined {
  return path.reduce((at, name) => at?.children.find((child) => isNamed(child, name, at)), parent);
}

/** A new element for `parent`, not yet in it. */
export function create(
  parent: Pick<Draft, 'uri'>,
  name: Name,
  attributes: Readonly<Record<string, string | number | boolean | undefined>> = {},
  children: Draft['children'] = [],
): Draft {
  const [namespace, local] = typeof name === 'string' ? [parent.uri, name] : name;
  const created: Draft = {
    uri: typeof namespace === 'string' ? namespace : namespace[0],
    local,
    attributes: {},
    children,
  };
  for (const [key, value] of Object.entries(attributes)) if (value !== undefined) created.attributes[key] = `${value}`;
  return created;
}

/** The first element down a path of names, made where it is missing. */
export function ensure(parent: Draft, ...path: Name[]): Draft {
  return path.reduce((at: Draft, name) => first(at, name) ?? prepend(at, create(at, name)), parent);
}

/** Rules write last to first, so adding at the front gives a table's order. */
export function prepend(parent: Draft, child: Draft): Draft {
  parent.children.unshift(child);
  return child;
}

export function replace(parent: Draft, name: Name, children: readonly Draft[]): void {
  parent.children = [...children, ...parent.children.filter((child) => !isNamed(child, name, parent))];
}

export function remove(parent: Draft, unwanted: Iterable<Draft | undefined>): void {
  const removed = new Set<unknown>(unwanted);
  parent.children = parent.children.filter((child) => !removed.has(child));
}

export function setAttribute(xml: Draft, name: string, value: string | number | boolean | undefined): void {
  const { [name]: _, ...others } = xml.attributes;
  xml.attributes = value === undefined ? others : { [name]: `${value}`, ...others };
}

export function isEmpty(xml: Draft): boolean {
  return xml.children.length === 0 && Object.keys(xml.attributes).length === 0;
}

/** Changes a child, which is made if the change needs it and removed if the change empties it. */
export function edit(parent: Draft, name: Name, change: (child: Draft) => void): void {
  const [present, ...namesakes] = all(parent, name);
  const child = present ?? create(parent, name);
  const wasEmpty = isEmpty(child);
  change(child);
  if (!present && !isEmpty(child)) prepend(parent, child);
  else if (present && !wasEmpty && isEmpty(child) && namesakes.length === 0) remove(parent, [child]);
}

/** Equal for elements that differ only in the order of their attributes, and of children with different names. */
export function fingerprint(xml: Draft | string): string {
  if (typeof xml === 'string') return JSON.stringify(xml);
  const nameOf = (child: Draft | string): string => (typeof child === 'string' ? '' : child.local);
  const children = xml.children.toSorted((a, b) => Number(nameOf(a) > nameOf(b)) - Number(nameOf(a) < nameOf(b)));
  const attributes = Object.entries(xml.attributes).sort(([a], [b]) => compareText(a, b));
  return `<${xml.uri} ${xml.local}${JSON.stringify(attributes)}${children.map(fingerprint).join('')}>`;
}
