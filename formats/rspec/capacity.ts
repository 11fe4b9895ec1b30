import { MAGNITUDE } from '../../model/scalars.ts';

const BITS: Readonly<Record<string, number>> = { b: 1, k: 1e3, m: 1e6, g: 1e9, t: 1e12 };
const CAPACITY = new RegExp(String.raw`^\+?(${MAGNITUDE})\s*(?:([kmgt])(?:b(?:ps|it|it/s|/s)?)?|(b)(?:ps|it/s)?)?$`);

/** An RSpec's capacity in bit/s. A bare number is kilobits. Undefined if the text is no capacity. */
export function parseCapacity(text: string): number | undefined {
  const match = CAPACITY.exec(text.trim().toLowerCase());
  const bits = match ? Math.round(Number(match[1]) * (BITS[match[2] ?? match[3] ?? 'k'] as number)) : Number.NaN;
  return Number.isSafeInteger(bits) ? bits : undefined;
}

export function formatCapacity(bits: number): string {
  return bits % 1000 === 0 ? `${bits / 1000}` : `${bits}bps`;
}
