import type { Bound, Bounds } from '../../model/application.ts';

/** A lone `*`: as many as allowed. */
export const MOST = '*';

export const ANY: Bound = { low: 0 };
const ONE: Bound = { low: 1, high: 1 };
const SOME: Bound = { low: 1 };

export const PATTERNS: ReadonlyMap<string, Bounds> = new Map([
  ['1-to-1', { targets: ONE, sources: ANY }],
  ['fair', { targets: ONE, sources: ANY, fair: true }],
  ['bijective', { targets: ONE, sources: ONE }],
  ['1-to-n', { targets: ANY, sources: ANY, most: true }],
  ['1-to-m', { targets: SOME, sources: ANY, most: true }],
  ['disjunctive', { targets: SOME, sources: ONE }],
]);

export function spellPattern(text: string): string | undefined {
  const name = text.trim().toLowerCase();
  return PATTERNS.has(name) ? name : undefined;
}

/** One spelling of `2`, `1-3`, `1..*`, `[1,3]` or `[*]`. Undefined if the text is no bound. */
export function spellBound(text: string): string | undefined {
  const [, low, high = low] = /^\[? ?(\*|\d{1,9})(?: ?(?:[-–,]|\.\.) ?(\*|\d{1,9}))? ?]?$/.exec(text.trim()) ?? [];
  if (low === undefined || low === MOST) return high === MOST ? MOST : undefined;
  if (high === MOST) return `${Number(low)}-*`;
  return Number(low) > Number(high) ? undefined : formatBound({ low: Number(low), high: Number(high) });
}

export const formatBound = ({ low, high }: Bound): string => (low === high ? `${low}` : `${low}-${high ?? MOST}`);

export const highOf = ({ high }: Bound): number => high ?? Number.POSITIVE_INFINITY;

/** The bound that spelled values state. JSON's `[1, 3]` arrives as two values, in no order. */
export function boundOf(values: readonly string[]): Bound | undefined {
  const limits = values.flatMap((value) => value.split('-'));
  if (limits.length > 2) return undefined;
  const numbers = limits.filter((limit) => limit !== MOST).map(Number);
  if (numbers.length < limits.length) return { low: numbers[0] ?? 0 };
  return { low: Math.min(...numbers), high: Math.max(...numbers) };
}

/** Undefined if no count meets both. */
export function overlap(a: Bound, b: Bound): Bound | undefined {
  const [low, high] = [Math.max(a.low, b.low), Math.min(highOf(a), highOf(b))];
  if (low > high) return undefined;
  return Number.isFinite(high) ? { low, high } : { low };
}
