import { nodeName } from '../../embedder/assembly/names.ts';
import { type Address, addressesOf } from '../../model/addresses.ts';
import { localName } from '../../model/names.ts';
import { isIpv6 } from '../../reasoner/requests/ip.ts';
import type { Meter } from './meter.ts';
import { LoopValue, NodeValue, textOf, type Value } from './values.ts';

/* The only calls that a template can make: those of ORCA's machines, and the common ones of Java's own classes. */

/** The answer for a method or property that is not here, and which Java may well have. */
export const UNKNOWN = Symbol('unknown');

type Result = Value | typeof UNKNOWN;
/** By name and the kinds of its arguments: `t` for text, `n` for a whole number, and `*` for anything. */
type Methods<Target> = Readonly<Record<string, (target: Target, ...args: never[]) => Result>>;

const groupName = ({ node }: NodeValue): string | undefined => node.group && localName(node.group);

/** Counts the bits of a dotted mask. IPv6 states that number to begin with. */
function prefixOf(netmask: string): string {
  const bits = netmask.split('.').map((part) => Number(part).toString(2).replaceAll('0', '').length);
  return `/${bits.length > 1 ? bits.reduce((a, b) => a + b) : netmask}`;
}

const ipv6Of = ({ interfaces }: NodeValue, link: string): Address | undefined =>
  addressesOf(interfaces.get(link) ?? {}).find(({ address }) => isIpv6(address));

const NODE: Methods<NodeValue> = {
  'Name()': ({ node }) => nodeName(node),
  'Group()': (value) => groupName(value) ?? 'Not in Group',
  'Links()': ({ interfaces }) => [...interfaces.keys()],
  'AllLinks()': ({ interfaces }) => `[${[...interfaces.keys()].join(', ')}]`,
  'IP(t)': ({ interfaces }, link: string) => interfaces.get(link)?.address,
  'MAC(t)': ({ interfaces }, link: string) => interfaces.get(link)?.mac,
  'Netmask(t)': ({ interfaces }, link: string) => {
    const netmask = interfaces.get(link)?.netmask;
    return netmask && prefixOf(netmask);
  },
  'IP6(t)': (value, link: string) => ipv6Of(value, link)?.address,
  'Netmask6(t)': (value, link: string) => {
    const netmask = ipv6Of(value, link)?.netmask;
    return netmask && prefixOf(netmask);
  },
  'DottedNetmask(t)': ({ interfaces }, link: string) => interfaces.get(link)?.netmask,
  'Peers(t)': (value, channel: string) => Object.freeze(value.peersOn(channel)) as Value,
  // One text takes far fewer steps than a loop would.
  'Peers(tt)': (value, channel: string, separator: string, meter: Meter) => {
    const peers = value.peersOn(channel);
    meter.spendOnText((peers?.length ?? 0) * (separator.length + 8));
    return peers?.join(separator);
  },
};

const LOOP: Methods<LoopValue> = {
  'getIndex()': ({ index }) => BigInt(index),
  'getCount()': ({ index }) => BigInt(index + 1),
  'hasNext()': ({ index, length }) => index + 1 < length,
  'getHasNext()': ({ index, length }) => index + 1 < length,
  'isFirst()': ({ index }) => index === 0,
  'isLast()': ({ index, length }) => index + 1 === length,
  'getParent()': ({ parent }) => parent,
};

function indexIn(list: Value[], item: Value, meter: Meter): Result {
  meter.spend(list.length);
  // Java compares lists by their items.
  return Array.isArray(item) || item instanceof Map ? UNKNOWN : BigInt(list.indexOf(item));
}

const LIST: Methods<Value[]> = {
  'Name()': ([first]) => (first instanceof NodeValue && groupName(first)) || UNKNOWN,
  'size()': (list) => BigInt(list.length),
  'isEmpty()': (list) => list.length === 0,
  'get(n)': (list, index: bigint) => (index >= -list.length && index < list.length ? list.at(Number(index)) : UNKNOWN),
  'indexOf(*)': indexIn,
  'contains(*)': (list, item: Value, meter: Meter) => {
    const index = indexIn(list, item, meter);
    return index === UNKNOWN ? index : index !== -1n;
  },
  // The slice's own lists serve every machine, so they cannot be changed.
  'add(*)': (list, item: Value) => (Object.isFrozen(list) ? UNKNOWN : list.push(item) > 0),
};

const MAP: Methods<Map<Value, Value>> = {
  'size()': (map) => BigInt(map.size),
  'isEmpty()': (map) => map.size === 0,
  'get(*)': (map, key: Value) => map.get(key),
  'containsKey(*)': (map, key: Value) => map.has(key),
  'keySet()': (map, meter: Meter) => {
    meter.spend(map.size);
    return [...map.keys()];
  },
  'put(**)': (map, key: Value, value: Value) => {
    const before = map.get(key);
    map.set(key, value);
    return before;
  },
};

const slice = (text: string, from: bigint, to: bigint): Result =>
  from >= 0 && from <= to && to <= text.length ? text.slice(Number(from), Number(to)) : UNKNOWN;

/** Java takes a regular expression, whose cost nothing bounds. Only one that spells a fixed text is taken here. */
const fixedText = (pattern: string): string | undefined =>
  /^(?:[^\\^$.|?*+()[\]{}]|\\[^\w\s]|\[[^\w\s\\^\]]\])+$/.test(pattern.slice(0, 1000)) && pattern.length <= 1000
    ? pattern.replace(/\\(.)|\[(.)\]/g, '$1$2')
    : undefined;

function replace(text: string, from: string | undefined, to: string, meter: Meter): Result {
  // Paid in advance: a replacement can be inserted at every character.
  meter.spendOnText((text.length + 1) * (to.length + 1));
  return from === undefined ? UNKNOWN : text.replaceAll(from, () => to);
}

const TEXT: Methods<string> = {
  'length()': (text) => BigInt(text.length),
  'isEmpty()': (text) => text === '',
  'trim()': (text) => text.trim(),
  'toLowerCase()': (text) => text.toLowerCase(),
  'toUpperCase()': (text) => text.toUpperCase(),
  'concat(t)': (text, more: string) => text + more,
  'contains(t)': (text, part: string) => text.includes(part),
  'startsWith(t)': (text, part: string) => text.startsWith(part),
  'endsWith(t)': (text, part: string) => text.endsWith(part),
  'indexOf(t)': (text, part: string) => BigInt(text.indexOf(part)),
  'lastIndexOf(t)': (text, part: string) => BigInt(text.lastIndexOf(part)),
  'substring(n)': (text, from: bigint) => slice(text, from, BigInt(text.length)),
  'substring(nn)': slice,
  'replace(tt)': replace,
  'replaceAll(tt)': (text, pattern: string, to: string, meter: Meter) =>
    /[$\\]/.test(to) ? UNKNOWN : replace(text, fixedText(pattern), to, meter),
  'split(t)': (text, pattern: string) => {
    const separator = fixedText(pattern);
    if (separator === undefined) return UNKNOWN;
    const parts = text.split(separator);
    while (text !== '' && parts.at(-1) === '') parts.pop();
    return Object.freeze(parts) as Value;
  },
};

const SCALAR: Methods<Value> = {
  'toString()': (value, meter: Meter) => textOf(value, meter),
  'equals(*)': (value, other: Value) => value === other,
};

function methodsOf(target: Value): Methods<never>[] {
  if (target instanceof NodeValue) return [NODE];
  if (target instanceof LoopValue) return [LOOP];
  if (target instanceof Map) return [MAP];
  if (Array.isArray(target)) return [LIST];
  return typeof target === 'string' ? [TEXT, SCALAR] : [SCALAR];
}

/** Each method is given the meter after its arguments. */
export function callMethod(target: Value, name: string, args: readonly Value[], meter: Meter): Result {
  const kinds = args.map((value) => (typeof value === 'string' ? 't' : typeof value === 'bigint' ? 'n' : '?')).join('');
  for (const text of [target, ...args]) if (typeof text === 'string') meter.spendOnText(text.length);
  const method = methodsOf(target)
    .map((methods) => methods[`${name}(${kinds})`] ?? methods[`${name}(${'*'.repeat(args.length)})`])
    .find(Boolean);
  return method ? method(target as never, ...([...args, meter] as never[])) : UNKNOWN;
}

/** `$a.first` is a map's entry, or else a call of `getFirst` or `isFirst`. */
export function propertyOf(target: Value, name: string, meter: Meter): Result {
  if (target instanceof Map) return target.get(name);
  const capitalised = name.charAt(0).toUpperCase() + name.slice(1);
  const got = callMethod(target, `get${capitalised}`, [], meter);
  return got === UNKNOWN ? callMethod(target, `is${capitalised}`, [], meter) : got;
}
