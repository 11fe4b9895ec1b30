import { MAGNITUDE } from './scalars.ts';

export const BITS_PER_MEGABIT = 1e6;

const BANDWIDTH_UNITS = ['bit/s', 'kbit/s', 'Mbit/s', 'Gbit/s', 'Tbit/s'];

/** Such as `1.5 Gbit/s`. It rounds down, so that a figure for what is free is never too much to ask for. */
export function formatBandwidth(bitsPerSecond: number): string {
  let unit = 0;
  while (unit < BANDWIDTH_UNITS.length - 1 && bitsPerSecond >= 1000 ** (unit + 1)) unit++;
  return `${Math.floor((bitsPerSecond * 1000) / 1000 ** unit) / 1000} ${BANDWIDTH_UNITS[unit]}`;
}

export const formatTime = (time: number): string => new Date(time).toISOString();

/** RFC 3339 in UTC and whole seconds, rounded down, so that a time that is shown can always be asked for. */
export const formatSeconds = (time: number | string): string => new Date(time).toISOString().replace(/\.\d+Z$/, 'Z');

const BIT_RATE = new RegExp(String.raw`^(\+?${MAGNITUDE})\s*([kmgtKMGT]?)(?:b/s|bps|[bB]its?(?:/s)?)?$`);

/** `100 Mbit/s`, `1Gbps` or `10G`. Bytes are not read, since `MB/s` is so often written for bits. */
export function readBandwidth(text: string): number | undefined {
  const [, amount, prefix = ''] = BIT_RATE.exec(text.trim()) ?? [];
  if (amount === undefined) return undefined;
  return Math.round(Number(amount) * 1000 ** (prefix ? 'KMGT'.indexOf(prefix.toUpperCase()) + 1 : 0));
}

const BYTES = new RegExp(String.raw`^\+?(${MAGNITUDE})\s*([kmgtp])(i?)b?$`);

/** The bytes in `2 GB`, `2G` or `2 GiB`. Undefined for a bare number, whose unit is its property's. */
export function readBytes(text: string): number | undefined {
  const [, amount, prefix = '', binary] = BYTES.exec(text.trim().toLowerCase()) ?? [];
  return amount === undefined
    ? undefined
    : Math.round(Number(amount) * (binary ? 1024 : 1000) ** ('kmgtp'.indexOf(prefix) + 1));
}

const SECONDS: Readonly<Record<string, number>> = { w: 604_800, d: 86_400, h: 3600, m: 60, s: 1 };
const AMOUNT = new RegExp(`(${MAGNITUDE}) ?([wdhms])`, 'g');
const UNIT = 'w|weeks?|d|days?|h|hrs?|hours?|m|mins?|minutes?|s|secs?|seconds?';
const IN_WORDS = new RegExp(`^[+]?(${MAGNITUDE} ?(${UNIT}),? ?)+$`);
const IN_ISO_8601 = new RegExp('^p(Nw)?(Nd)?(t(Nh)?(Nm)?(Ns)?)?$'.replaceAll('N', MAGNITUDE));

/** The seconds in `2h`, `1 day 12 hours` or `PT90M`. */
export function readDuration(text: string): number | undefined {
  const written = text.trim().toLowerCase().replace(/\s+/g, ' ');
  if (written.length > 100 || !(IN_WORDS.test(written) || IN_ISO_8601.test(written))) return undefined;
  return [...written.matchAll(AMOUNT)].reduce(
    (sum, [, amount, unit = '']) => sum + Number(amount) * (SECONDS[unit] ?? 0),
    0,
  );
}

const TIME_UNITS = [
  ['d', 86_400],
  ['h', 3600],
  ['m', 60],
  ['s', 1],
] as const;

/** Seconds as `7d` or `1h 30m`. */
export function formatDuration(seconds: number): string {
  const parts = TIME_UNITS.map(
    ([unit, size], index) => [Math.floor((seconds % (TIME_UNITS[index - 1]?.[1] ?? Infinity)) / size), unit] as const,
  );
  return parts.flatMap(([count, unit]) => (count > 0 ? `${count}${unit}` : [])).join(' ') || '0s';
}
