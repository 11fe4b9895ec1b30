import type { Port } from './domain.ts';

type Figures = Pick<Port, 'metric' | 'latency'>;

const larger = (a: number | undefined, b: number | undefined): number | undefined =>
  a === undefined || b === undefined ? (a ?? b) : Math.max(a, b);

/** A wire has the larger of its ends' figures. */
export function wireFigures(a: Figures, b: Figures): Figures {
  return { metric: larger(a.metric, b.metric), latency: larger(a.latency, b.latency) };
}

/** Latencies are stated in milliseconds, but added up in whole nanoseconds, so that 0.1 and 0.2 are within 0.3. */
export const nanoseconds = (ms: number): number => Math.round(ms * 1e6);

export const milliseconds = (ns: number): number => ns / 1e6;
