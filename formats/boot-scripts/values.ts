import { nodeName } from '../../embedder/assembly/names.ts';
import { addTo } from '../../model/collections.ts';
import { localName } from '../../model/names.ts';
import { type PeerFinder, peerFinder } from '../../model/peers.ts';
import type { PlacedInterface, PlacedNode, Plan } from '../../model/plan.ts';
import type { Meter } from './meter.ts';

/** All that a template can hold. Undefined is Velocity's null. */
export type Value =
  undefined | string | boolean | bigint | number | NodeValue | LoopValue | Value[] | Map<Value, Value>;

/** A node as a template sees it. */
export class NodeValue {
  /** By the name of each link that it is on. */
  readonly interfaces = new Map<Value, PlacedInterface>();
  #peers: ReadonlyMap<Value, readonly string[]> | undefined;

  constructor(
    readonly node: PlacedNode,
    private readonly peersOf: PeerFinder,
  ) {
    for (const end of node.interfaces)
      if (!this.interfaces.has(localName(end.link))) this.interfaces.set(localName(end.link), end);
  }

  peersOn(channel: Value): readonly string[] | undefined {
    this.#peers ??= new Map(Object.entries(this.peersOf(this.node.id) ?? {}));
    return this.#peers.get(channel);
  }
}

/** `$foreach`. */
export class LoopValue {
  constructor(
    readonly index: number,
    readonly length: number,
    readonly parent: Value,
  ) {}
}

/** The slice's nodes by id, and the variables that ORCA gives a template for them. Their lists are frozen. */
export function valuesOf(plan: Plan): { byId: Map<string, NodeValue>; byName: Map<string, Value> } {
  const peersOf = peerFinder(plan);
  const byId = new Map(plan.nodes.map((node) => [node.id, new NodeValue(node, peersOf)]));
  const groups = new Map<string | undefined, NodeValue[]>();
  for (const value of byId.values()) addTo(groups, value.node.group, value);
  const byName = new Map<string, Value>();
  for (const value of byId.values()) {
    const { id, group } = value.node;
    const name = localName(group ?? id);
    if (!byName.has(name)) byName.set(name, group === undefined ? value : (Object.freeze(groups.get(group)) as Value));
  }
  // ORCA lists the members of groups first.
  const machines = [...byId.values()].filter(({ node }) => node.kind !== 'volume');
  const inOrder = machines.sort((a, b) => Number(a.node.group === undefined) - Number(b.node.group === undefined));
  return { byId, byName: byName.set('vms', Object.freeze(inOrder) as Value) };
}

export const holdsMachine = (value: Value): boolean =>
  value instanceof NodeValue || (Array.isArray(value) && value[0] instanceof NodeValue);

/** A value as Java prints it, except that a node is its name. */
export function textOf(value: Value, meter: Meter): string {
  const list = (items: Iterable<Value>): string[] => Array.from(items, (item) => textOf(item, meter));
  let text: string;
  if (value instanceof NodeValue) text = nodeName(value.node);
  else if (value instanceof LoopValue) text = '{}';
  else if (Array.isArray(value)) text = `[${list(value).join(', ')}]`;
  else if (value instanceof Map) text = `{${[...value].map((entry) => list(entry).join('=')).join(', ')}}`;
  else text = typeof value === 'number' ? javaDouble(value) : `${value ?? 'null'}`;
  meter.spendOnText(1 + text.length);
  return text;
}

/** Always with a fraction, and with an exponent outside 0.001 to 10,000,000. */
function javaDouble(value: number): string {
  if (!Number.isFinite(value)) return `${value}`;
  const size = Math.abs(value);
  const isPlain = size === 0 || (size >= 1e-3 && size < 1e7);
  const [digits = '', exponent] = (isPlain ? `${Object.is(value, -0) ? '-0' : value}` : value.toExponential()).split(
    'e',
  );
  return `${digits}${digits.includes('.') ? '' : '.0'}${exponent ? `E${Number(exponent)}` : ''}`;
}
