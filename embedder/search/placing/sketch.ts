import type { Offer } from '../../substrate.ts';
import { isFree, type Unit } from '../problem.ts';
import type { SearchState } from '../state.ts';
import { type Draft, Drafter } from './draft.ts';
import { placingOrder } from './order.ts';

/** Where the search should begin: an order of units, and perhaps a pool for each. */
export interface Sketch {
  readonly order: readonly Unit[];
  readonly hints: Map<Unit, Offer>;
}

const DRAFTS_PER_UNIT = 10;
/** While no draft has worked, it is worth trying this much longer. */
const PERSISTENCE = 1.5;
const MOST_STEPS = 120_000;
/** With more units than this, the steps allow too few drafts for the best to be much better than the first. */
const MOST_UNITS = 64;

/** Keeps the cheapest of many greedy drafts. The first is plain, and the rest are shaken by a seeded generator. */
export function sketchPlacement(state: SearchState): Sketch {
  const { problem, budget } = state;
  const plain = placingOrder(problem);
  const linked = plain.filter((unit) => isFree(unit) && unit.nets.length > 0).length;
  if (linked < 2 || plain.length > MOST_UNITS) return { order: plain, hints: new Map() };

  const drafter = new Drafter(state);
  const chance = seededChance();
  const limit = budget.spent + MOST_STEPS;
  let best: Draft | undefined = drafter.draft(plain, Number.POSITIVE_INFINITY, () => 0);
  for (let drafts = 1; best?.crossesWires !== false && budget.spent < limit; drafts++) {
    if (drafts >= DRAFTS_PER_UNIT * linked * (best ? 1 : PERSISTENCE)) break;
    best = drafter.draft(placingOrder(problem, chance), best?.cost ?? Number.POSITIVE_INFINITY, chance) ?? best;
  }
  return {
    order: best?.parts.map(({ unit }) => unit) ?? plain,
    hints: new Map(best?.parts.map(({ unit, offer }) => [unit, offer])),
  };
}

/** Marsaglia's xorshift, always from the same seed, so that plans repeat. */
function seededChance(): () => number {
  const state = Int32Array.of(0x2545f491);
  return () => {
    state[0]! ^= state[0]! << 13;
    state[0]! ^= state[0]! >>> 17;
    state[0]! ^= state[0]! << 5;
    return (state[0]! >>> 8) / 2 ** 24;
  };
}
