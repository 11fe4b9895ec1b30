import { anyOf, attachmentsOf } from '../../indexing/attachments.ts';
import { isUnit, type PendingLink, type Placement } from '../problem.ts';
import type { SearchState } from '../state.ts';
import type { Terminal } from './query.ts';

/** A terminal, and the choices that put it there. */
export interface Grounded extends Terminal {
  readonly grounds: readonly object[];
}

/**
 * Where a link ends as things stand: once on each switch that holds a member, and at each stitch port. Each terminal
 * remembers the placements that put it there, so that a route that fails can blame them.
 */
export function terminalsOf(state: SearchState, link: PendingLink): Grounded[] {
  const terminals: Grounded[] = [];
  const seen = new Set<number>();
  for (const end of link.ends) {
    if (!isUnit(end)) terminals.push({ grounds: [], ...end });
    else {
      for (const { pool } of state.placed.of(end)) {
        if (!seen.has(pool.switch)) terminals.push(terminalAt(state, link, pool.switch));
        seen.add(pool.switch);
      }
    }
  }
  return terminals;
}

export function terminalAt({ substrate, problem, placed }: SearchState, link: PendingLink, at: number): Grounded {
  const grounds = placed.anchorsOf(link).filter(({ pool }) => pool.switch === at);
  const choices = grounds.map(({ pool }) => attachmentsOf(substrate, pool, problem.openflow));
  return { domain: substrate.switch(at).domain, switch: at, ports: anyOf(choices), grounds };
}

/** Where all of a link's members are. */
export function placementsOf({ placed }: SearchState, link: PendingLink): Placement[] {
  return link.units.flatMap((unit) => placed.of(unit));
}
