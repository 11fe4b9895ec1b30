import type { IndexedPool } from '../../substrate.ts';
import { seededChance } from '../chance.ts';
import { isFree, type Unit } from '../problem.ts';
import type { SearchState } from '../state.ts';
import { type Draft, Drafter } from './draft.ts';
import { placingOrder } from './order.ts';

/** Where the search should begin: an order of units, and perhaps a pool for each. */
export interface Sketch {
  readonly order: readonly Unit[];
  readonly hints: Map<Unit, IndexedPool>;
}

/** Finding any draft is worth more than improving on one. The figures trade acceptance against time on Virne's workloads. */
const EFFORT = {
  toImprove: { draftsPerUnit: 10, steps: 100_000 },
  toFind: { draftsPerUnit: 15, steps: 400_000 },
};
/** With more units than this, the steps allow too few drafts for the best to be much better than the first. */
const MOST_UNITS = 64;

/**
 * The search stops at its first solution, so it should begin near a good one. This makes many greedy drafts and keeps
 * the cheapest. The first is plain, and the rest are shaken by a seeded generator. The sketch is only advice.
 */
export function sketchPlacement(state: SearchState): Sketch {
  const { problem, budget } = state;
  const plain = placingOrder(problem);
  const linked = plain.filter((unit) => isFree(unit) && unit.links.length > 0).length;
  if (linked < 2 || plain.length > MOST_UNITS) return { order: plain, hints: new Map() };

  const drafter = new Drafter(state);
  const chance = seededChance();
  const start = budget.spent;
  let best: Draft | undefined = drafter.draft(plain, Number.POSITIVE_INFINITY, () => 0);
  for (let drafts = 1; best?.crossings.length !== 0; drafts++) {
    const effort = best ? EFFORT.toImprove : EFFORT.toFind;
    if (drafts >= effort.draftsPerUnit * linked || budget.spent - start >= effort.steps) break;
    best = drafter.draft(placingOrder(problem, chance), best?.cost ?? Number.POSITIVE_INFINITY, chance) ?? best;
  }
  for (const { link, arc } of best?.crossings ?? [])
    state.drafted[link.index]!.push(arc, state.substrate.arcReverse[arc]!);
  return {
    order: best?.placements.map(({ unit }) => unit) ?? plain,
    hints: new Map(best?.placements.map(({ unit, pool }) => [unit, pool])),
  };
}
