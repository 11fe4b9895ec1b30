import type { IndexedPool, Substrate } from '../substrate.ts';

/** The ports through which some nodes reach other switches; undefined if that is all of their switch's. */
export type Attachments = ReadonlySet<number> | undefined;

/** A link needs the port of only one of the pools that it joins on a switch. */
export function anyOf(choices: readonly Attachments[]): Attachments {
  if (choices.length === 1) return choices[0];
  return choices.includes(undefined) ? undefined : new Set(choices.flatMap((ports) => [...(ports ?? [])]));
}

const known = [new WeakMap<IndexedPool, Attachments>(), new WeakMap<IndexedPool, Attachments>()] as const;

export function attachmentsOf(substrate: Substrate, pool: IndexedPool, openflow: boolean): Attachments {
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
