import type { Bounds } from '../../model/application.ts';
import type { TagSet } from '../../model/tags.ts';
import { highOf } from '../../reasoner/applications/bounds.ts';

/** For each source, the positions of its targets. */
export type Wires = readonly TagSet[];

/** One end of a channel: how many instances it has, and how many wires each may have. */
export interface Side {
  readonly size: number;
  readonly low: number;
  readonly high: number;
}

/** Bounds that can be met, with every wish made a number. */
export interface Degrees {
  readonly sources: Side;
  readonly targets: Side;
  /** The two sides are the same instances, and none is wired to itself. */
  readonly isSelf: boolean;
}

/** The lower bound that cannot be met: it needs that many wires in all, and the other bounds leave fewer. */
export interface Unmet {
  readonly bound: 'targets' | 'sources';
  readonly needed: number;
  readonly free: number;
}

/**
 * Counting decides it. Wires can be dealt so that the degrees on each side differ by one at most, so any number of
 * them that both sides allow in total can be laid.
 */
export function degreesOf(bounds: Bounds, sourceCount: number, targetCount: number, isSelf: boolean): Degrees | Unmet {
  const sideOf = (size: number, others: number, bound: Bounds['targets']): Side => ({
    size,
    low: bound.low,
    high: Math.min(highOf(bound), others - Number(isSelf)),
  });
  let sources = sideOf(sourceCount, targetCount, bounds.targets);
  let targets = sideOf(targetCount, sourceCount, bounds.sources);
  const free = Math.min(sources.size * sources.high, targets.size * targets.high);
  if (sources.size * sources.low > free) return { bound: 'targets', needed: sources.size * sources.low, free };
  if (targets.size * targets.low > free) return { bound: 'sources', needed: targets.size * targets.low, free };

  if (bounds.fair) targets = { ...targets, low: Math.floor(free / targets.size), high: Math.ceil(free / targets.size) };
  else if (bounds.most && free === sources.size * sources.high) sources = { ...sources, low: sources.high };
  else if (bounds.most) targets = { ...targets, low: targets.high };
  return { sources, targets, isSelf };
}
