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

const TIME = /^(\d{4})-?(\d\d)-?(\d\d)[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:?\d\d)?$/i;

/**
 * A time in RFC 3339 form, or as ORCA (`2015-10-06 14:36:02 +0000`) or XML-RPC (`20151006T14:36:02`) writes it.
 * With no zone it is UTC, and a date alone is its midnight. Undefined if the text is no time.
 */
export function readTime(text: string): Date | undefined {
  const [, year, month, date, clock, zone = 'Z'] =
    TIME.exec(text.trim().replace(/^\d{4}-\d\d-\d\d$/, '$&T00:00')) ?? [];
  const day = `${year}-${month}-${date}`;
  const time = new Date(`${day}T${clock}${zone.toUpperCase()}`);
  // A date such as 31 February would otherwise run on into March.
  return !Number.isNaN(time.getTime()) && new Date(day).toJSON()?.startsWith(day) ? time : undefined;
}

export const statesTimeZone = (text: string): boolean => TIME.exec(text.trim())?.[5] !== undefined;

/** For JSON that was made from a spreadsheet, and so has its numbers in quotes. Any other value stays as it is. */
export function unquoted(value: unknown): unknown {
  return (typeof value === 'string' ? readNumber(value) : undefined) ?? value;
}
