const plain = new Intl.NumberFormat('en', { maximumFractionDigits: 2 });
const PREFIXES = ['', 'k', 'M', 'G', 'T'];

export const numberText = (amount: number): string => plain.format(amount);

export const countText = (count: number, noun: string): string =>
  `${numberText(count)} ${noun}${count === 1 ? '' : 's'}`;

export function rateText(bitsPerSecond: number): string {
  const power = Math.max(
    0,
    PREFIXES.findLastIndex((_, index) => bitsPerSecond >= 1000 ** index),
  );
  return `${numberText(bitsPerSecond / 1000 ** power)} ${PREFIXES[power]}bit/s`;
}

/** A share that is neither nothing nor everything is never shown as either. */
export function percentText(share: number): string {
  return share > 0 && share < 0.01 ? '<1%' : `${Math.floor(share * 100 + 1e-9)}%`;
}

export const tagsText = (tags: string): string => tags.replaceAll('-', '–').replaceAll(',', ', ');
