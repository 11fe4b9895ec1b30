import { sum } from '../../model/collections.ts';
import { countTags, rangesOf, type TagSet } from '../../model/tags.ts';
import type { Degrees, Side, Wires } from './degrees.ts';
import { WireNetwork } from './network.ts';

/**
 * The least change to `old` that meets the bounds, as a flow of least cost. The old wires cost nothing. Each instance
 * gets a quota within its bounds, and the differences from the quotas are settled along cheapest paths. Fewest changes
 * also means fewest wires cut, because a cycle in the network alters the number of wires by one at most.
 */
export function rewire(degrees: Degrees, old: Wires): Wires {
  const { sources, targets } = degrees;
  const counts = [old.map(countTags), sourceCounts(old, targets.size)] as const;
  const [ofSources, ofTargets] = [clamped(counts[0], sources), clamped(counts[1], targets)];
  const wanted = counts.flat();
  if ([ofSources, ofTargets].flat().every((quota, vertex) => quota === wanted[vertex])) return old;
  const surplus = sum(ofSources) - sum(ofTargets);
  const quotas = [ofSources, ofTargets];
  if (surplus > 0) quotas[1] = levelled(ofTargets, surplus, targets.high);
  else quotas[0] = levelled(ofSources, -surplus, sources.high);
  const network = new WireNetwork(degrees, old, wanted, quotas.flat());
  network.settle();
  return network.wires();
}

const clamped = (counts: readonly number[], { low, high }: Side): number[] =>
  counts.map((count) => Math.min(Math.max(count, low), high));

function sourceCounts(wires: readonly TagSet[], size: number): number[] {
  const steps = new Int32Array(size + 1);
  for (const targets of wires) {
    for (const [low, high] of rangesOf(targets)) {
      steps[low]! += 1;
      steps[high + 1] = steps[high + 1]! - 1;
    }
  }
  let count = 0;
  return Array.from(steps.subarray(0, size), (step) => {
    count += step;
    return count;
  });
}

/** Adds up to `extra` to the lowest quotas. Any quotas would give as few changes; these spread the new load. */
function levelled(quotas: readonly number[], extra: number, high: number): number[] {
  const costOf = (level: number): number => sum(quotas.map((quota) => Math.max(0, level - quota)));
  let level = 0;
  for (let step = 2 ** Math.ceil(Math.log2(high + 1)); step >= 1; step /= 2) {
    if (level + step <= high && costOf(level + step) <= extra) level += step;
  }
  let left = level < high ? extra - costOf(level) : 0;
  return quotas.map((quota) => (quota > level ? quota : level + Number(left-- > 0)));
}
