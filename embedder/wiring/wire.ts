import { tagRange, uniteTags } from '../../model/tags.ts';
import type { Degrees, Wires } from './degrees.ts';
import { rewire } from './rewire.ts';

/** Wires that meet the bounds, and differ from the `old` ones in as few as can be. */
export function wire(degrees: Degrees, old?: Wires): Wires {
  const { sources, targets, isSelf } = degrees;
  const count = Math.max(sources.size * sources.low, targets.size * targets.low);
  const isComplete = count === sources.size * (targets.size - Number(isSelf));
  return old && !isComplete ? rewire(degrees, old) : dealt(degrees, count);
}

/** Each source takes the next targets in turn, round and round, so both sides are as even as they can be. */
function dealt({ sources, targets: { size }, isSelf }: Degrees, count: number): Wires {
  const before = (source: number): number => Math.floor((source * count) / sources.size);
  return Array.from({ length: sources.size }, (_, source) => {
    const first = (isSelf ? source + 1 : before(source)) % size;
    const last = first + before(source + 1) - before(source) - 1;
    return uniteTags(tagRange(0, last - size), tagRange(first, Math.min(last, size - 1)));
  });
}
