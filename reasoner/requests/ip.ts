import ipaddr from 'ipaddr.js';

/** The arithmetic of one version of IP. An address is a whole number, so that a group's members can count from it. */
export interface IpVersion {
  readonly bits: number;
  /** The prefix length to assume where no netmask is given. */
  readonly usualPrefix: number;
  /** How many addresses at the top of a subnet no host may have. */
  readonly broadcasts: bigint;
  parse(text: string): bigint | undefined;
  format(address: bigint): string;
  /** A netmask as plans state it. */
  netmask(prefix: number): string;
}

const numberOf = (bytes: readonly number[]): bigint => bytes.reduce((sum, byte) => (sum << 8n) + BigInt(byte), 0n);
const sizeOf = ({ bits }: IpVersion, prefix: number): bigint => 1n << BigInt(bits - prefix);

const IPV4: IpVersion = {
  bits: 32,
  usualPrefix: 24,
  broadcasts: 1n,
  // Leading zeros are refused, since some tools read them as octal.
  parse(text) {
    if (!/^(0|[1-9]\d{0,2})(\.(0|[1-9]\d{0,2})){3}$/.test(text)) return undefined;
    const bytes = text.split('.').map(Number);
    return bytes.every((byte) => byte < 256) ? numberOf(bytes) : undefined;
  },
  format: (address) => [24, 16, 8, 0].map((shift) => (Number(address) >>> shift) & 255).join('.'),
  netmask: (prefix) => IPV4.format(sizeOf(IPV4, 0) - sizeOf(IPV4, prefix)),
};

const IPV6: IpVersion = {
  bits: 128,
  usualPrefix: 64,
  broadcasts: 0n,
  // A zone, as in fe80::1%eth0, names an interface of some other machine.
  parse: (text) =>
    !text.includes('%') && ipaddr.IPv6.isValid(text) ? numberOf(ipaddr.IPv6.parse(text).toByteArray()) : undefined,
  format: (address) =>
    new ipaddr.IPv6(
      Array.from({ length: 8 }, (_, part) => Number((address >> BigInt(112 - 16 * part)) & 0xffffn)),
    ).toRFC5952String(),
  netmask: String,
};

export const isIpv6 = (address: string): boolean => address.includes(':');

export const versionOf = (address: string): IpVersion => (isIpv6(address) ? IPV6 : IPV4);

const prefixIn = (text: string, { bits }: IpVersion): number | undefined =>
  /^(0|[1-9]\d*)$/.test(text) && Number(text) <= bits ? Number(text) : undefined;

/** The prefix length of a netmask, unless its ones are not contiguous. It may also be the length itself, as `24` or `/24`. */
export function prefixOf(netmask: string, version: IpVersion): number | undefined {
  const mask = version.parse(netmask);
  if (mask === undefined) return prefixIn(netmask.replace(/^\//, ''), version);
  const [, ones] = /^(1*)0*$/.exec(mask.toString(2).padStart(version.bits, '0')) ?? [];
  return ones?.length;
}

/** Parts an address from its prefix. One whose prefix contradicts its netmask stays as written, and so is reported. */
export function withNetmask(written: string, stated?: string): { address: string; netmask?: string } {
  const version = versionOf(written);
  const [, bare = written, length = ''] = /^\s*([^/\s]+)\/(\d+)\s*$/.exec(written) ?? [];
  const implied = prefixIn(length, version);
  const prefix = stated === undefined ? implied : prefixOf(stated, version);
  const netmask = prefix === undefined ? stated : version.netmask(prefix);
  return { address: implied !== undefined && implied === prefix ? bare : written, ...(netmask && { netmask }) };
}

/** The addresses that hosts may have in the subnet around an address. A subnet of one or two reserves none. */
export function hostRange(address: bigint, prefix: number, version: IpVersion): [first: bigint, last: bigint] {
  const size = sizeOf(version, prefix);
  const network = address - (address % size);
  const last = network + size - 1n;
  return size > 2n ? [network + 1n, last - version.broadcasts] : [network, last];
}
