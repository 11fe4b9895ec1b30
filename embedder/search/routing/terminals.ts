import type { IndexedPool, Substrate } from '../../substrate.ts';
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

type Attachments = ReadonlySet<number> | undefined;

function anyOf(choices: readonly Attachments[]): Attachments {
  if (choices.length === 1) return choices[0];
  return choices.includes(undefined) ? undefined : new Set(choices.flatMap((ports) => [...ports!]));
}

const known = [new WeakMap<IndexedPool, Attachments>(), new WeakMap<IndexedPool, Attachments>()] as const;

/** The ports through which a pool's nodes reach other domains; undefined if that is all of the domain's. */
function attachmentsOf(substrate: Substrate, pool: IndexedPool, openflow: boolean): Attachments {
  const cache = known[openflow ? 1 : 0];
  if (cache.has(pool)) return cache.get(pool);
  const { firstArc, arcExit } = substrate;
  const wired = [...new Set(arcExit.subarray(firstArc[pool.switch], firstArc[pool.switch + 1]))].map((port) =>
    substrate.port(port),
  );
  // A device with no wire of its own hangs behind the domain's switch, whose ports hold no pool.
  const own = wired.filter(({ advertised }) => advertised.pools.includes(pool.advertised.id));
  const reachable = own.length > 0 ? own : wired.filter(({ advertised }) => advertised.pools.length === 0);
  const candidates = reachable.length > 0 ? reachable : wired;
  const matching = candidates.filter(({ advertised }) => advertised.openflow === openflow);
  const ports = matching.length > 0 || openflow ? matching : candidates;
  cache.set(pool, ports.length === wired.length ? undefined : new Set(ports.map(({ index }) => index)));
  return cache.get(pool);
}

/** Where all of a link's members are. */
export function placementsOf({ placed }: SearchState, link: PendingLink): Placement[] {
  return link.units.flatMap((unit) => placed.of(unit));
}
