/*
 * Plans, claims and advertisements state amounts in the manual's units, and those may be fractions, such as 0.1 GB.
 * Sums of fractions are not exact, so whatever adds or compares amounts does it in whole base units.
 */

/** Millionths of a core, and bytes of memory and of disk. Any other measure is a whole number already. */
const baseUnitsIn = (measure: string): number =>
  measure === 'cores' || measure === 'memory' ? 1e6 : measure === 'disk' ? 1e9 : 1;

export const toBaseUnits = (measure: string, amount: number): number => Math.round(amount * baseUnitsIn(measure));

export const fromBaseUnits = (measure: string, count: number): number => count / baseUnitsIn(measure);

/** The exact sum. To subtract an amount, negate it. */
export const plus = (measure: string, a: number, b: number): number =>
  fromBaseUnits(measure, toBaseUnits(measure, a) + toBaseUnits(measure, b));

/** What `used` leaves of `limit`, which is never less than nothing. */
export const leftOf = (measure: string, limit: number, used: number): number =>
  Math.max(0, plus(measure, limit, -used));

export const fits = (measure: string, needed: number, free: number): boolean =>
  toBaseUnits(measure, needed) <= toBaseUnits(measure, free);
