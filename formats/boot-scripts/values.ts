import { nodeName } from '../../embedder/assembly/names.ts';
import { localName } from '../../model/names.ts';
import { type PeerFinder, peerFinder } from '../../model/peers.ts';
import type { PlacedInterface, PlacedNode, Plan } from '../../model/plan.ts';
import type { Peers } from '../../model/task.ts';
import type { Meter } from './meter.ts';

/** A node as a template sees it. Its fields are private, so that no loop or lookup can list them. */
export class NodeValue {
  readonly #name: string;
  readonly #interfaces = new Map<string, PlacedInterface>();
  readonly #findPeers: () => Peers | undefined;
  #peers: Map<string, readonly string[]> | undefined;

  constructor(node: PlacedNode, peersOf: PeerFinder) {
    this.#name = nodeName(node);
    this.#findPeers = () => peersOf(node.id);
    for (const end of node.interfaces.toReversed()) this.#interfaces.set(localName(end.link), end);
  }

  interfaceOn(link: unknown): PlacedInterface | undefined {
    return this.#interfaces.get(link as string);
  }

  peersOn(channel: unknown): readonly string[] | undefined {
    this.#peers ??= new Map(Object.entries(this.#findPeers() ?? {}));
    return this.#peers.get(channel as string);
  }

  toString(): string {
    return this.#name;
  }
}

/** A group is the list of its members. */
export type GroupValue = NodeValue[] & { readonly name: string };

/** The slice's nodes by id, and its nodes and groups by the names that templates call them. */
export function valuesOf(plan: Plan): { byId: Map<string, NodeValue>; byName: Map<string, NodeValue | GroupValue> } {
  const byId = new Map<string, NodeValue>();
  const groups = new Map<string, GroupValue>();
  const byName = new Map<string, NodeValue | GroupValue>();
  const peersOf = peerFinder(plan);
  for (const node of plan.nodes) {
    const value = new NodeValue(node, peersOf);
    const name = localName(node.group ?? node.id);
    byId.set(node.id, value);
    if (node.group !== undefined) {
      groups.get(node.group)?.push(value) ?? groups.set(node.group, Object.assign([value], { name }));
    }
    if (!byName.has(name)) byName.set(name, groups.get(node.group ?? '') ?? value);
  }
  return { byId, byName };
}

type Methods<Target> = Readonly<Record<string, (target: Target, first: unknown, second: unknown) => unknown>>;

const NODE_METHODS: Methods<NodeValue> = {
  Name: (node) => `${node}`,
  IP: (node, link) => node.interfaceOn(link)?.address,
  Netmask: (node, link) => node.interfaceOn(link)?.netmask,
  MAC: (node, link) => node.interfaceOn(link)?.mac,
};

const LIST_METHODS: Methods<readonly unknown[]> = {
  Name: (list) => (list as GroupValue).name,
  size: (list) => list.length,
  get: (list, index) => propertyOf(list, index),
};

const isText = (value: unknown): value is string => typeof value === 'string';

const TEXT_METHODS: Methods<string> = {
  length: (text) => text.length,
  toLowerCase: (text) => text.toLowerCase(),
  toUpperCase: (text) => text.toUpperCase(),
  equals: (text, other) => text === other,
  contains: (text, part) => isText(part) && text.includes(part),
  startsWith: (text, part) => isText(part) && text.startsWith(part),
  endsWith: (text, part) => isText(part) && text.endsWith(part),
  substring: (text, from, to = text.length) =>
    typeof from === 'number' && typeof to === 'number' ? text.slice(from, to) : undefined,
  replace: (text, from, to) => (isText(from) && isText(to) ? text.replaceAll(from, () => to) : undefined),
};

/** The only calls that a template can make. Undefined if there is no such method, or it has no answer. */
export function callMethod(target: unknown, name: string, [first, second]: readonly unknown[], meter: Meter): unknown {
  const call = <Target>(methods: Methods<Target>, on: Target): unknown =>
    Object.hasOwn(methods, name) ? methods[name]?.(on, first, second) : undefined;
  if (target instanceof NodeValue && name === 'Peers') return peersText(target.peersOn(first), second, meter);
  if (target instanceof NodeValue) return call(NODE_METHODS, target);
  if (Array.isArray(target)) return call(LIST_METHODS, target);
  if (!isText(target)) return undefined;
  // Paid in advance: a replacement can be inserted at every character.
  meter.spendOnText((target.length + 1) * (isText(second) ? second.length + 1 : 1));
  return call(TEXT_METHODS, target);
}

/** The list itself, or with a separator one text, which takes far fewer steps than a loop would. */
function peersText(peers: readonly string[] | undefined, separator: unknown, meter: Meter): unknown {
  if (!peers || !isText(separator)) return peers;
  meter.spendOnText(peers.length * (separator.length + 8));
  return peers.join(separator);
}

/** Only plain records have properties: `$foreach`, and the maps that a template writes itself. */
export function propertyOf(target: unknown, key: unknown): unknown {
  if (Array.isArray(target)) return typeof key === 'number' ? target[key] : undefined;
  if (typeof target !== 'object' || target === null || typeof key !== 'string') return undefined;
  return Object.hasOwn(target, key) ? (target as Record<string, unknown>)[key] : undefined;
}
