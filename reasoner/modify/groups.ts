import {
  countTags,
  formatTags,
  parseTags,
  rangesOf,
  subtractTags,
  type TagSet,
  tagRange,
  tagsOfRanges,
  uniteTags,
} from '../../model/tags.ts';
import { literal } from '../../ontology/graph-builder.ts';
import type { Rewrite } from '../short-forms/rewrite.ts';

/** The member numbers that a property lists. */
export const numbersAt = (slice: Rewrite, id: string | undefined, property: 'sv:members' | 'sv:holds'): TagSet =>
  parseTags(slice.text(id, property) ?? '') ?? [];

export function membersOf(slice: Rewrite, group: string): TagSet {
  const listed = numbersAt(slice, group, 'sv:members');
  return listed.length > 0 ? listed : tagRange(0, (slice.number(group, 'layer:numCE') ?? 1) - 1);
}

/**
 * Takes named members from a group, then adds new ones or takes the newest. No number is ever given out twice, so
 * a removed member's name and address never pass to another machine. Returns how many are left, below 0 if too few were.
 */
export function resizeGroup(slice: Rewrite, group: string, removed: readonly number[], change: number): number {
  const before = membersOf(slice, group);
  const next = Math.max(slice.number(group, 'sv:nextMember') ?? 0, (before.at(-1) ?? -1) + 1);
  const kept = subtractTags(before, tagsOfRanges(removed.map((n) => [n, n])));
  const count = countTags(kept) + change;
  const members = change < 0 ? oldest(kept, count) : uniteTags(kept, tagRange(next, next + change - 1));
  const following = next + Math.max(0, change);
  slice.set(group, {
    'layer:numCE': count,
    'sv:members': members.at(-1) === count - 1 ? undefined : literal(formatTags(members)),
    'sv:nextMember': members.at(-1) === following - 1 ? undefined : following,
  });
  return count;
}

export function oldest(members: TagSet, count: number): TagSet {
  let wanted = count;
  return tagsOfRanges(
    rangesOf(members).map(([low, high]) => {
      const last = Math.min(high, low + wanted - 1);
      wanted -= high - low + 1;
      return [low, last];
    }),
  );
}
