import { addTo } from '../../../model/collections.ts';
import type { Substrate } from '../../substrate.ts';

const known = new WeakMap<Substrate, Map<string, number[]>>();

/** The arcs that have a risk. The index is made when a request first asks, since most never do. */
export function arcsAtRisk(substrate: Substrate, risk: string): readonly number[] {
  let arcs = known.get(substrate);
  if (!arcs) {
    arcs = new Map();
    for (const arc of substrate.arcHead.keys()) for (const name of substrate.risksOf(arc)) addTo(arcs, name, arc);
    known.set(substrate, arcs);
  }
  return arcs.get(risk) ?? [];
}
