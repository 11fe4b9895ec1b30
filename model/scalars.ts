/** The pattern of a number without its sign: `12`, `012.0`, `.5` or `1.2E+1`. It has no groups, and never backtracks far. */
export const MAGNITUDE = String.raw`(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?`;

const NUMBER = new RegExp(`^[+-]?${MAGNITUDE}$`);

/** A number however it is padded or spelt, in any format. Undefined if the text is none. */
export function readNumber(text: string): number | undefined {
  const value = NUMBER.test(text.trim()) ? Number(text) : Number.NaN;
  return Math.abs(value) < 1e18 ? value : undefined;
}

/** A whole number from 0 up. */
export function readCount(text = ''): number | undefined {
  const value = readNumber(text) ?? -1;
  return Number.isSafeInteger(value) && value >= 0 ? Math.abs(value) : undefined;
}

export function readBoolean(text = ''): boolean | undefined {
  return /^(true|1)$/i.test(text.trim()) || (/^(false|0)$/i.test(text.trim()) ? false : undefined);
}

/** For JSON that was made from a spreadsheet, and so has its numbers in quotes. Any other value stays as it is. */
export function unquoted(value: unknown): unknown {
  return (typeof value === 'string' ? readNumber(value) : undefined) ?? value;
}
