import { addTo } from '../../model/collections.ts';
import { countTags } from '../../model/tags.ts';
import { numbersAt } from '../modify/groups.ts';
import type { Rewrite } from '../short-forms/rewrite.ts';
import { type Finding, violation } from '../validation/findings.ts';
import { shown } from '../validation/names.ts';

/** Gives, for an element, the parts of the application that make no sense once it is among those `gone`. */
export function dependentsIn(slice: Rewrite, gone: ReadonlySet<string>): (id: string) => string[] {
  const referrers = new Map<string, string[]>();
  for (const property of ['sv:from', 'sv:to', 'sv:narrows', 'sv:on', 'sv:shareOf'] as const)
    for (const { subject, object } of slice.uses(property)) addTo(referrers, object.id, subject.id);
  const isUnclaimed = (placeholder: string): boolean =>
    slice.uses('sv:brings').every(({ subject, object }) => object.id !== placeholder || gone.has(subject.id));
  return (id) =>
    (referrers.get(id) ?? [])
      .filter((part) => slice.resources(part, 'sv:on').every((node) => gone.has(node)))
      .concat(slice.resources(id, 'sv:endpoint'), slice.resources(id, 'sv:brings').filter(isUnclaimed));
}

export function isPlaceholder(slice: Rewrite, id: string): boolean {
  return slice.uses('sv:brings').some(({ object }) => object.id === id);
}

/** A change to facets may not cost a machine that is running, unless it says so. */
export function checkFacetChanges(slice: Rewrite, modify: Rewrite, removed: ReadonlySet<string>): Finding[] {
  const orphans = slice
    .uses('sv:instanceOf')
    .filter(({ subject, object }) => removed.has(object.id) && !removed.has(subject.id))
    .map(({ subject: { id }, object }) =>
      violation('bad-change', object.id, `${shown(object.id)} still has the instance ${shown(id)}. Remove that too.`),
    );
  const taken = modify
    .uses('sv:brings')
    .map(({ object }) => object.id)
    .filter((id) => slice.isA(id, 'compute:ComputeElement') && !removed.has(id) && !isPlaceholder(slice, id))
    .map((id) => violation('bad-facet', id, `${shown(id)} exists already, so it cannot become a placeholder.`));
  return [...orphans, ...taken];
}

/** Changes how many members a facet instance brings to each placeholder. Gives what is wrong with that, if anything. */
export function resizeInstance(slice: Rewrite, instance: string, change: number): string | undefined {
  const shares = slice.resources(instance, 'sv:share');
  if (shares.length === 0) return 'brings no members, so it has none to add or take away';
  for (const share of shares) {
    const count = countTags(numbersAt(slice, share, 'sv:holds')) + change;
    if (count < 1) return 'would be left with no member. Remove it instead';
    slice.set(share, { 'sv:perInstance': count });
  }
  return undefined;
}
