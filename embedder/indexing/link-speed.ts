import type { Domain } from '../../model/domain.ts';
import { type RequestLink, sendsOf } from '../../model/request.ts';
import type { IndexedPool, IndexedPort, Substrate } from '../substrate.ts';

const fastestPorts = new WeakMap<IndexedPool, IndexedPort | undefined>();

/** What others hold of a port does not make it slower, although a remainder or a share advertises only the rest. */
export const portSpeed = ({ bandwidth, advertised }: IndexedPort): number =>
  bandwidth + (advertised.usedBandwidth ?? 0);

/** The fastest port of the device that holds the pool. A device with no port hangs behind the ports that hold none. */
export function fastestPortOf(substrate: Substrate, pool: IndexedPool): IndexedPort | undefined {
  if (fastestPorts.has(pool)) return fastestPorts.get(pool);
  const ports = substrate.portsAt(pool.site);
  const own = ports.filter(({ advertised }) => advertised.pools.includes(pool.advertised.id));
  const attached = own.length > 0 ? own : ports.filter(({ advertised }) => advertised.pools.length === 0);
  const fastest = attached.toSorted((a, b) => portSpeed(b) - portSpeed(a) || 0)[0];
  fastestPorts.set(pool, fastest);
  return fastest;
}

/** A node's links are no faster than its pool's fastest port, even those that stay inside the site. */
export function speedLimitOf(substrate: Substrate, pool: IndexedPool): number {
  const port = fastestPortOf(substrate, pool);
  return port ? portSpeed(port) : Number.POSITIVE_INFINITY;
}

/** Also by domain, because most domains outlive a substrate. */
const lowestLimits = new WeakMap<Substrate | Domain, number>();

function lowestOf<T>(
  key: Substrate | Domain,
  things: readonly T[],
  limitOf: (thing: T, index: number) => number,
): number {
  let lowest = lowestLimits.get(key);
  if (lowest === undefined) {
    lowest = things.reduce((least, thing, index) => Math.min(least, limitOf(thing, index)), Number.POSITIVE_INFINITY);
    lowestLimits.set(key, lowest);
  }
  return lowest;
}

/** Every pool can take a link of this speed. */
export function lowestSpeedLimit(substrate: Substrate): number {
  return lowestOf(substrate, substrate.domains, (domain, site) =>
    lowestOf(domain, substrate.poolsAt(site), (pool) => speedLimitOf(substrate, pool)),
  );
}

/** The most that a link carries in either direction. */
export const speedOf = (link: RequestLink): number => Math.max(...(sendsOf(link) ?? [link.bandwidth]));
