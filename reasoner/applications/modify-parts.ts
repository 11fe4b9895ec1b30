import { addTo } from '../collections.ts';
import type { Rewrite } from '../short-forms/rewrite.ts';
import { countTags, parseTags } from '../tags.ts';

/** Gives, for an element, the parts of the application that make no sense once it is among those `gone`. */
export function dependentsIn(slice: Rewrite, gone: ReadonlySet<string>): (id: string) => string[] {
  const referrers = new Map<string, string[]>();
  for (const property of ['sv:from', 'sv:to', 'sv:narrows', 'sv:on', 'sv:shareOf'] as const)
    for (const { subject, object } of slice.uses(property)) addTo(referrers, object.id, subject.id);
  return (id) =>
    (referrers.get(id) ?? [])
      .filter((part) => slice.resources(part, 'sv:on').every((node) => gone.has(node)))
      .concat(slice.resources(id, 'sv:endpoint'));
}

export function isPlaceholder(slice: Rewrite, id: string): boolean {
  return slice.uses('sv:brings').some(({ object }) => object.id === id);
}

/** Changes how many members a facet instance brings to each placeholder. Gives what is wrong with that, if anything. */
export function resizeInstance(slice: Rewrite, instance: string, change: number): string | undefined {
  const shares = slice.resources(instance, 'sv:share');
  if (shares.length === 0) return 'brings no members, so it has none to add or take away';
  for (const share of shares) {
    const count = countTags(parseTags(slice.text(share, 'sv:holds') ?? '') ?? []) + change;
    if (count < 1) return 'would be left with no member. Remove it instead';
    slice.dropAll(share, 'sv:perInstance');
    slice.add(share, { 'sv:perInstance': count });
  }
  return undefined;
}
