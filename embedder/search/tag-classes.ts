import { ALL_TAGS, hasTag, intersectTags, subtractTags, type TagSet, tagsOfRanges } from '../../model/tags.ts';
import type { Limits } from './routing/limits.ts';
import type { SearchState } from './state.ts';

const known = new WeakMap<SearchState, TagSet[]>();

/**
 * Sorts the tags into classes whose members no port, booking or link tells apart. Where several legs must share a tag,
 * the search must name it, and trying one of each class is as good as trying all 4,094.
 */
export function tagClassesOf(state: SearchState): readonly TagSet[] {
  const classes = known.get(state) ?? refine(state, setsIn(state));
  known.set(state, classes);
  return classes;
}

/** The tags that earlier choices have named, and from each class one that none has. */
export function tagsWorthTrying(state: SearchState, named: readonly number[]): number[] {
  const taken = tagsOfRanges(named.map((tag) => [tag, tag]));
  return [...new Set(named), ...tagClassesOf(state).flatMap((alike) => subtractTags(alike, taken).slice(0, 1))];
}

/** The tags that the legs of a branch might share. `own` are those that the tree's other branches have. */
export function tagsToShare(state: SearchState, at: number, { tags: asked }: Limits, own: readonly number[]): number[] {
  const { substrate, available, routed } = state;
  const ports = substrate.portsAt(substrate.switch(at).domain).filter((port) => port.switch === at);
  const isShareable = (tag: number): boolean =>
    hasTag(asked, tag) && ports.filter((port) => hasTag(available.freeTags(port), tag)).length > 1;
  return tagsWorthTrying(state, [...own, ...routed.flatMap(({ from }) => from.branch?.tag ?? [])]).filter(isShareable);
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
