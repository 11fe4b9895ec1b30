import { formatBandwidth } from '../../model/units.ts';

const plain = new Intl.NumberFormat('en', { maximumFractionDigits: 2 });

export const numberText = (amount: number): string => plain.format(amount);

export const countText = (count: number, noun: string): string =>
  `${numberText(count)} ${noun}${count === 1 ? '' : 's'}`;

/** A share that is neither nothing nor everything is never shown as either. */
export function percentText(share: number): string {
  return share > 0 && share < 0.01 ? '<1%' : `${Math.floor(share * 100 + 1e-9)}%`;
}

export const tagsText = (tags: string): string => tags.replaceAll('-', '–').replaceAll(',', ', ');

/** Those of a port's or a link's metric and latency that are known. */
export function figuresText({ metric, latency }: { readonly metric?: number; readonly latency?: number }): string[] {
  return [
    ...(metric === undefined ? [] : [`metric ${numberText(metric)}`]),
    ...(latency === undefined ? [] : [`${Number(latency.toFixed(3))} ms`]),
  ];
}

export function bandwidthText({
  bandwidth,
  sends,
}: {
  readonly bandwidth: number;
  readonly sends?: readonly number[];
}): string {
  if (sends) return sends.map(formatBandwidth).join(' ⇄ ');
  return bandwidth > 0 ? formatBandwidth(bandwidth) : 'best effort';
}
