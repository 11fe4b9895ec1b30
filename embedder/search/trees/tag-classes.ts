import { ALL_TAGS, hasTag, intersectTags, subtractTags, type TagSet, tagsOfRanges } from '../../../model/tags.ts';
import { branchTagsIn } from '../routing/leg.ts';
import type { Limits } from '../routing/limits.ts';
import type { SearchState } from '../state.ts';

const known = new WeakMap<SearchState, TagSet[]>();

/**
 * Sorts the tags into classes whose members no port, booking or link tells apart. Where the legs of a branch share a tag,
 * the search must name it, and trying one of each class is as good as trying all 4,094.
 */
export function tagClassesOf(state: SearchState): readonly TagSet[] {
  const classes = known.get(state) ?? refine(state, setsIn(state));
  known.set(state, classes);
  return classes;
}

/** The tags that a branch's legs might share: those that branches have taken already, and from each class one that none has. */
export function tagsToShare(state: SearchState, at: number, { tags: asked }: Limits, own: readonly number[]): number[] {
  const taken = [...new Set([...own, ...branchTagsIn(state)])];
  const takenSet = tagsOfRanges(taken.map((tag) => [tag, tag]));
  const ports = state.substrate.portsAt(state.substrate.switch(at).domain).filter((port) => port.switch === at);
  const isShareable = (tag: number): boolean =>
    hasTag(asked, tag) && ports.filter((port) => hasTag(state.available.freeTags(port), tag)).length > 1;
  return taken
    .concat(tagClassesOf(state).flatMap((alike) => subtractTags(alike, takenSet).slice(0, 1)))
    .filter(isShareable);
}

function setsIn({ substrate, available, problem }: SearchState): TagSet[] {
  return [
    ...substrate.ports.flatMap((port) => [available.freeTags(port), port.inner]),
    ...problem.units.flatMap(({ pools }) => pools.map((pool) => available.freeLocalTags(pool.switch))),
    ...problem.links.flatMap(({ limits, stitches }) => [
      limits.tags,
      ...limits.portTags.values(),
      ...stitches.map(({ stitch }) => stitch?.tags ?? ALL_TAGS),
    ]),
  ];
}

function refine({ budget }: SearchState, sets: readonly TagSet[]): TagSet[] {
  let classes = [ALL_TAGS];
  budget.spend(4 * sets.length);
  for (const set of new Map(sets.map((set) => [`${set}`, set])).values()) {
    budget.spend(4 * classes.length);
    classes = classes.flatMap((alike) =>
      [intersectTags(alike, set), subtractTags(alike, set)].filter(({ length }) => length > 0),
    );
  }
  return classes.sort((a, b) => a[0]! - b[0]!);
}
