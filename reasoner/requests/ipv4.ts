/** A dotted address as a number. Leading zeros are refused, since some tools read them as octal. */
export function parseAddress(text: string): number | undefined {
  if (!/^(0|[1-9]\d{0,2})(\.(0|[1-9]\d{0,2})){3}$/.test(text)) return undefined;
  const bytes = text.split('.').map(Number);
  return bytes.every((byte) => byte < 256) ? bytes.reduce((address, byte) => address * 256 + byte) : undefined;
}

export const formatAddress = (address: number): string =>
  [24, 16, 8, 0].map((shift) => (address >>> shift) & 255).join('.');

export const maskOfPrefix = (prefix: number): number => 2 ** 32 - 2 ** (32 - prefix);

/** How many addresses a netmask's subnet has; undefined unless its ones are contiguous. */
export function subnetSize(netmask: string): number | undefined {
  const size = 2 ** 32 - (parseAddress(netmask) ?? Number.NaN);
  return Number.isInteger(Math.log2(size)) && 2 ** Math.log2(size) === size ? size : undefined;
}

/** The addresses that hosts may have in the subnet of `size` around an address: all but the ends, unless it has just two. */
export function hostRange(address: number, size: number): [first: number, last: number] {
  const reserved = size > 2 ? 1 : 0;
  const network = address - (address % size);
  return [network + reserved, network + size - 1 - reserved];
}
