import { countTags, eachTag, hasTag, intersectTags, tagRange } from '../../../model/tags.ts';
import type { Leg } from '../problem.ts';
import type { SearchState } from '../state.ts';
import { tagsWorthTrying } from '../tag-classes.ts';

/**
 * A backup must reach a stitch port with the tag that its path has there, or switching over would cut the customer off.
 * A switch that translates sees to that. At any other the tag has to suit both routes, so it is chosen before them.
 * This gives the leg once for each choice that is worth trying.
 */
export function forEachEndTag(state: SearchState, leg: Leg): Leg[] {
  if (!leg.link.requested.constraints.backup || leg.from.switch === leg.to.switch) return [leg];
  const chosen = state.routed.flatMap(({ limits }) =>
    [...limits.portTags.values()].filter((tags) => countTags(tags) === 1),
  );
  let legs = [leg];
  for (const { stitch, switch: at } of [leg.from, leg.to]) {
    if (!stitch || state.substrate.switch(at).translates) continue;
    const { port, tags: asked = port.tags } = stitch;
    const possible = [asked, leg.limits.tags, leg.limits.portTags.get(port.index) ?? asked].reduce(
      intersectTags,
      state.available.freeTags(port),
    );
    if (countTags(possible) < 2) continue;
    legs = legs.flatMap(({ limits }) => {
      const taken = [...chosen, ...limits.portTags.values()].flatMap((tags) =>
        countTags(tags) === 1 ? [...eachTag(tags)] : [],
      );
      return tagsWorthTrying(state, taken)
        .filter((tag) => hasTag(possible, tag))
        .map((tag) => ({
          ...leg,
          limits: { ...limits, portTags: new Map(limits.portTags).set(port.index, tagRange(tag)) },
        }));
    });
  }
  return legs;
}
