import { readNumber } from '../../model/scalars.ts';
import { readBandwidth } from '../../model/units.ts';

/** In bit/s. OC-n is n times the first, and STM-n three times that. */
const OC_1 = 51.84e6;
const CARRIERS: Readonly<Record<string, number>> = {
  t1: 1.544e6,
  e1: 2.048e6,
  e3: 34.368e6,
  t3: 44.736e6,
  ds3: 44.736e6,
  ge: 1e9,
  gige: 1e9,
};

const NUMBER = String.raw`(\d+(?:\.\d+)?)`;
/** Such as `10 Gbps`, `2x10Gb/s`, `10-34 Mb/s` or `300M-1Gb/s`. */
const RATE = new RegExp(
  String.raw`(?:(\d+) ?x ?)?${NUMBER}(?: ?([kmg])?(?:bps)? ?- ?${NUMBER})? ?([kmg])(?:bps|b/s|bit|be?\b|e\b)`,
);

/**
 * The speed in a label that was written for a map, as many of the Topology Zoo's are. Of a range, the lower end counts.
 * Undefined if the label has none, like `Dark Fibre`.
 */
export function speedInLabel(label: string): number | undefined {
  const text = label.slice(0, 200).toLowerCase();
  const [, times = '1', amount, ownPrefix, , prefix] = RATE.exec(text) ?? [];
  if (amount) return Number(times) * (readBandwidth(amount + (ownPrefix ?? prefix)) as number);
  const [, family, level, count = '1'] = /\b(oc|stm)[- ]?(\d+)c?(?:x(\d+))?/.exec(text) ?? [];
  if (level) return Math.round((readNumber(level) ?? 0) * Number(count) * OC_1 * (family === 'stm' ? 3 : 1));
  return CARRIERS[/\b(t-?[13]|e-?[13]|ds-?3|ge|gige)\b/.exec(text)?.[0].replace('-', '') ?? ''];
}
