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
