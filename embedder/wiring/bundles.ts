import { addTo, firstIndex } from '../../model/collections.ts';
import { numbersIn } from '../../model/instances.ts';
import type { Bundle } from '../../model/plan.ts';
import { formatTags, NO_TAGS, parseTags, rangesOf, type TagSet, tagsOfRanges } from '../../model/tags.ts';
import type { Wires } from './degrees.ts';

/** The sorted member numbers of a channel's two ends. The solver knows an instance by its position in these. */
export interface Members {
  readonly sources: readonly number[];
  readonly targets: readonly number[];
}

/** Sources with the same targets share a bundle, so that a million wires may take one line. */
export function bundlesOf(wires: Wires, { sources, targets }: Members): Bundle[] {
  const bundles = new Map<string, [number, number][]>();
  for (const [position, own] of wires.entries()) {
    const source = sources[position] as number;
    if (own.length > 0) addTo(bundles, formatTags(numbersAt(own, targets)), [source, source]);
  }
  return [...bundles].map(([targets, sources]) => ({ sources: formatTags(tagsOfRanges(sources)), targets }));
}

function numbersAt(positions: TagSet, members: readonly number[]): TagSet {
  const ranges: [number, number][] = [];
  for (const [first, last] of rangesOf(positions)) {
    const [low, high] = [members[first] as number, members[last] as number];
    if (high - low === last - first) ranges.push([low, high]);
    else for (const member of members.slice(first, last + 1)) ranges.push([member, member]);
  }
  return tagsOfRanges(ranges);
}

/** What is left of the bundles among these members. */
export function wiresOf(bundles: readonly Bundle[], { sources, targets }: Members): Wires {
  const bySource = new Map<number, TagSet>();
  for (const bundle of bundles) {
    const ranges = rangesOf(parseTags(bundle.targets) ?? NO_TAGS);
    const positions = tagsOfRanges(
      ranges.map(([low, high]) => [countBelow(targets, low), countBelow(targets, high + 1) - 1]),
    );
    for (const source of numbersIn(bundle.sources)) bySource.set(source, positions);
  }
  return sources.map((source) => bySource.get(source) ?? NO_TAGS);
}

function countBelow(sorted: readonly number[], limit: number): number {
  return firstIndex(sorted.length, (index) => (sorted[index] as number) >= limit);
}
