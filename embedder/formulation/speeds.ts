import { localName } from '../../model/names.ts';
import type { Reason } from '../../model/reason.ts';
import type { Request, RequestLink } from '../../model/request.ts';
import { formatBandwidth } from '../../model/units.ts';
import { fastestPortOf, lowestSpeedLimit, portSpeed, speedLimitOf, speedOf } from '../indexing/link-speed.ts';
import { located, portName } from '../refusal/wording.ts';
import type { PendingLink, Unit } from '../search/problem.ts';
import type { IndexedPool, IndexedPort, Substrate } from '../substrate.ts';

/** The unit's pools that are fast enough for all its links, or why there is none. */
export function fastEnough(substrate: Substrate, unit: Unit): readonly IndexedPool[] | Reason {
  let { pools } = unit;
  for (const link of unit.links) {
    const speed = speedOf(link.requested);
    if (speed <= lowestSpeedLimit(substrate)) continue;
    const isFast = (pool: IndexedPool): boolean => speed <= speedLimitOf(substrate, pool);
    const refuse = (slow: readonly IndexedPool[]): Reason =>
      tooFast(substrate, link.requested, slow, `${localName(unit.node.id)} could have`);
    const slowKept = unit.kept.map(({ pool }) => pool).filter((pool) => !isFast(pool));
    if (slowKept.length > 0 && !link.kept && !leavesItsSite(link)) return refuse(slowKept);
    const fast = pools.filter(isFast);
    if (fast.length === pools.length) continue;
    if (fast.length > 0) pools = fast;
    else if (!leavesItsSite(link)) return refuse(pools);
  }
  return pools;
}

/**
 * Whether the link joins one node to something that is surely elsewhere. It must then pass a port of the node's pool,
 * and the search can name the narrowest port of the whole way.
 */
function leavesItsSite({ units, stitches, requested }: PendingLink): boolean {
  if (requested.sharedTag !== undefined) return false;
  const sites = units.map(
    ({ pools, kept }) => new Set([...pools, ...kept.map(({ pool }) => pool)].map(({ site }) => site)),
  );
  const [near, far = new Set(stitches.map(({ domain }) => domain))] = sites;
  const isPair = units.length + stitches.length === 2 && units.every(({ node }) => !node.group);
  return isPair && near !== undefined && ![...near].some((site) => far.has(site));
}

/** Pools that are too slow for the request's fastest link are left out of the search, and they may be the roomy ones. */
export function slowPoolsReason(substrate: Substrate, { links }: Request): Reason | undefined {
  const [link] = links.toSorted((a, b) => speedOf(b) - speedOf(a));
  if (!link || speedOf(link) <= lowestSpeedLimit(substrate)) return undefined;
  const slow = substrate.pools.filter((pool) => speedLimitOf(substrate, pool) < speedOf(link));
  return tooFast(substrate, link, slow, 'its nodes could have where there is room');
}

function tooFast(substrate: Substrate, link: RequestLink, pools: readonly IndexedPool[], whose: string): Reason {
  const port = pools
    .map((pool) => fastestPortOf(substrate, pool) as IndexedPort)
    .reduce((a, b) => (portSpeed(b) > portSpeed(a) ? b : a));
  const [needed, free] = [speedOf(link), portSpeed(port)];
  const message = `${localName(link.id)} needs ${formatBandwidth(needed)}, but the fastest port that ${whose} is ${portName(substrate, port)}, with ${formatBandwidth(free)}.`;
  return { code: 'insufficient-bandwidth', message, element: link.id, ...located(substrate, port), needed, free };
}
