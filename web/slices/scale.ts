import { clockText, dayText } from '../text/times.ts';

const HOUR = 3_600_000;

/** How many hours the timeline shows, and how many lie between its ticks. */
export const SPANS = { Day: [36, 3], Week: [7 * 24, 24], Month: [35 * 24, 3 * 24] } as const;
export type Span = keyof typeof SPANS;

export interface Scale {
  readonly ticks: readonly { readonly time: number; readonly label: string }[];
  /** From 0 at the left edge to 100 at the right. */
  readonly percentOf: (time: number) => number;
}

/** Now is a sixth of the way across. Each `shift` moves the view by half its width. */
export function scaleOf(span: Span, now: number, shift: number): Scale {
  const [hours, stride] = SPANS[span];
  const width = hours * HOUR;
  const start = now + width * (shift / 2 - 1 / 6);
  const ticks = [];
  // Stepping by the calendar keeps ticks on the hour when the clocks change.
  const date = new Date(start);
  date.setHours(0, 0, 0, 0);
  for (; date.getTime() < start + width * 0.96; date.setHours(date.getHours() + stride - (date.getHours() % stride))) {
    const time = date.getTime();
    if (time >= start) ticks.push({ time, label: date.getHours() === 0 ? dayText(time) : clockText(time) });
  }
  return { ticks, percentOf: (time) => ((time - start) / width) * 100 };
}
