import { groupBy } from '../../../model/collections.ts';
import type { Component, Host } from '../../../model/domain.ts';
import { componentMeasure, serves } from '../../../model/hardware.ts';
import type { Budget } from '../budget.ts';

/** Some of the models that hosts have, each by its measure. */
export type Models = ReadonlySet<string>;

export const isWithin = (some: Models, others: Models): boolean => [...some].every((model) => others.has(model));

/** One component of each model that the hosts have. */
export function distinctModels(hosts: readonly Host[]): Component[] {
  const all = hosts.flatMap(({ components }) => components ?? []);
  return groupBy(all, componentMeasure).map(([first]) => first);
}

/** The models in stock that serve what a node asks for. */
export function modelsFor(wanted: Component, stock: readonly Component[]): Models {
  return new Set(stock.filter((component) => serves(component, wanted)).map(componentMeasure));
}

/**
 * A node that takes any GPU must not get the one that another node names. So the search does not pick models at all.
 * By Hall's theorem, a host can serve its nodes if, for every set of models, it has as many as are wanted by those who
 * accept nothing outside the set. Only the unions of overlapping `choices` can be short, and this gives those. Each
 * becomes one more dimension to pack, like cores.
 */
export function setsToCount(choices: readonly Models[], budget: Budget): Models[] {
  const keyed = (set: Models): [string, Models] => [JSON.stringify([...set].sort()), set];
  const sets = new Map(choices.map(keyed));
  const distinct = [...sets.values()];
  for (const set of sets.values()) {
    for (const choice of distinct) {
      budget.spend(set.size + choice.size);
      if ([...choice].some((model) => set.has(model))) sets.set(...keyed(new Set([...set, ...choice])));
    }
  }
  return [...sets.values()];
}

/** Picks the models for the nodes on one host, once the packing is final. */
export class Storeroom {
  /**
   * @param shelves What the host has free, in the order in which to hand it out.
   * @param slack For each counted set, how many of its models no node on the host has a claim to.
   */
  constructor(
    private readonly shelves: readonly { readonly component: Component; left: number }[],
    private readonly slack: Map<Models, number>,
  ) {}

  /** It takes from a set that the node is not confined to only what is slack there, so the others can still be served. */
  handOut(accepted: Models, count: number): Component[] {
    let missing = count;
    return this.shelves.flatMap((shelf) => {
      const model = componentMeasure(shelf.component);
      if (!accepted.has(model)) return [];
      const rivals = [...this.slack].filter(([set]) => set.has(model) && !isWithin(accepted, set));
      const taken = Math.min(missing, shelf.left, ...rivals.map(([, slack]) => slack));
      for (const [set, slack] of rivals) this.slack.set(set, slack - taken);
      shelf.left -= taken;
      missing -= taken;
      return taken > 0 ? { ...shelf.component, count: taken } : [];
    });
  }
}
