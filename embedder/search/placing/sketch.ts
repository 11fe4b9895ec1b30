import type { Offer } from '../../substrate.ts';
import type { Unit } from '../problem.ts';
import type { SearchState } from '../state.ts';
import { hardestFirst, placingOrder } from './order.ts';

export interface Sketch {
  readonly order: readonly Unit[];
  readonly hints: Map<Unit, Offer>;
}

export function sketchPlacement(state: SearchState): Sketch {
  return { order: placingOrder(state.problem, hardestFirst(state.problem)), hints: new Map() };
}
