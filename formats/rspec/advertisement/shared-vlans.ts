import { sortedSet } from '../../../model/collections.ts';
import type { Domain } from '../../../model/domain.ts';
import { readCount } from '../../../model/scalars.ts';
import { eachTag, subtractTags, type TagSet, tagsOfRanges } from '../../../model/tags.ts';
import { all, type Draft, first, type Name } from '../mapping/draft.ts';
import { SELVEDGE, SHARED_VLAN } from '../namespaces.ts';

export const NAMED_VLAN: Name = [SELVEDGE, 'shared_vlan'];

type SharedVlans = NonNullable<Domain['sharedVlans']>;

export const tagsOfVlans = (vlans: SharedVlans): TagSet => tagsOfRanges(vlans.map(({ tag }) => [tag, tag]));

const stated = (elements: readonly Draft[]): SharedVlans =>
  elements.flatMap(({ attributes: { name = '', localTag = name } }) => {
    const tag = readCount(localTag);
    return tag ? { name: name.trim() || `${tag}`, tag } : [];
  });

/** Those that our own extension lists for one domain. */
export const ownSharedVlans = (domain: Draft): SharedVlans => stated(all(domain, NAMED_VLAN));

/**
 * The shared VLANs that an RSpec lists. Most aggregates give only their names. A plan needs a tag for each, so the
 * highest of the site's `spare` tags stand in, and a handler goes by the name.
 */
export function listedSharedVlans(rspec: Draft, spare: TagSet): SharedVlans {
  const listed = all(first(rspec, [SHARED_VLAN, 'rspec_shared_vlan']), 'available');
  const tagged = stated(listed);
  const known = new Set(['', ...tagged.map(({ name }) => name)]);
  const names = sortedSet(listed.map(({ attributes }) => attributes.name?.trim() ?? '')).filter(
    (name) => !known.has(name),
  );
  const standIns = names.length > 0 ? [...eachTag(subtractTags(spare, tagsOfVlans(tagged)))].reverse() : [];
  return [
    ...tagged,
    ...names.slice(0, standIns.length).map((name, index) => ({ name, tag: standIns[index] as number })),
  ];
}
