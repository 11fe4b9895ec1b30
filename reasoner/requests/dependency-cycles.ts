import { cyclesAmong } from '../../model/cycles.ts';
import type { RequestNode } from '../../model/request.ts';
import { type Finding, violation } from '../validation/findings.ts';
import { shown } from '../validation/names.ts';

const MOST_SHOWN = 8;

/** This is no rule in SPARQL, where `dependOn+` costs the square of a chain's length. */
export function dependencyCycles(nodes: readonly Pick<RequestNode, 'id' | 'dependsOn'>[]): Finding[] {
  const awaited = new Map(nodes.map(({ id, dependsOn }) => [id, dependsOn]));
  return cyclesAmong([...awaited.keys()], (id) => awaited.get(id) ?? []).map((cycle) => {
    const first = shown(cycle[0]);
    const names = [...cycle.slice(0, MOST_SHOWN).map(shown), ...(cycle.length > MOST_SHOWN ? ['…'] : []), first];
    return violation('dependency-cycle', cycle[0], `${first} waits for itself: ${names.join(' → ')}.`);
  });
}
