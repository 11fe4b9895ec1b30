import { addTo, reachable } from '../../model/collections.ts';
import { type Affinity, memberIds } from '../../model/request.ts';
import { classWishesOf, membersOf, placesIn } from '../indexing/classes.ts';
import type { HostSpread, Tenant, Unit } from '../search/problem.ts';
import type { IndexedPool, Substrate } from '../substrate.ts';
import type { Kept } from './kept.ts';

/** The request's sets, with those that keep nodes on one host merged wherever they share a node. */
export function mergedAffinities(affinities: readonly Affinity[]): Affinity[] {
  const isOneHost = ({ kind, by }: Affinity): boolean => kind === 'together' && by === 'host';
  const setsOf = new Map<string, Affinity[]>();
  for (const set of affinities.filter(isOneHost)) for (const node of set.nodes) addTo(setsOf, node, set);
  const seen = new Set<Affinity>();
  return affinities.flatMap((set) => {
    if (!isOneHost(set)) return set;
    if (seen.has(set)) return [];
    const joined = [...reachable([set], ({ nodes }) => nodes.flatMap((node) => setsOf.get(node) ?? []))];
    for (const other of joined) seen.add(other);
    return { ...set, nodes: [...new Set(joined.flatMap(({ nodes }) => nodes))] };
  });
}

/** The tenant of each unit that has members to place. `sets` are the merged sets that work on hosts. */
export function tenantsOf(
  substrate: Substrate,
  units: readonly Unit[],
  sets: readonly Affinity[],
  kept: Kept,
): Map<Unit, Tenant> {
  const byId = new Map(units.map((unit) => [unit.node.id, unit]));
  const unitsIn = ({ nodes }: Affinity): Unit[] => nodes.flatMap((id) => byId.get(id) ?? []);
  const keptHosts = (set: Affinity): string[] =>
    unitsIn(set).flatMap(({ node }) => memberIds(node).flatMap((id) => kept.nodes.get(id)?.host ?? []));
  const spreadsOf = new Map<Unit, HostSpread[]>();
  for (const set of sets.filter(({ kind }) => kind === 'apart')) {
    const spread = { id: set.id, taken: new Set(keptHosts(set)) };
    for (const unit of unitsIn(set)) addTo(spreadsOf, unit, spread);
  }

  const tenants = new Map<Unit, Tenant>();
  let index = 0;
  const tenantOf = (sharing: readonly [Unit, ...Unit[]], set?: Affinity): Tenant => {
    const countOf = ({ pending }: Unit): number => (set ? pending.length : 1);
    const apart = new Map<HostSpread, number>();
    for (const unit of sharing)
      for (const spread of spreadsOf.get(unit) ?? []) apart.set(spread, (apart.get(spread) ?? 0) + countOf(unit));
    const pins = sharing.flatMap((unit) => pinsOf(substrate, unit));
    for (const host of new Set(set && keptHosts(set))) pins.push([host]);
    return {
      index: index++,
      parts: sharing.map((unit) => ({ node: unit.node, size: unit.size, count: countOf(unit) })),
      together: set?.id,
      pools: sharing.map(({ pools }) => pools).reduce(common),
      hosts: pins.length > 0 ? new Set(pins.reduce(common)) : undefined,
      apart,
    };
  };

  const isPending = ({ pending }: Unit): boolean => pending.length > 0;
  for (const set of sets.filter(({ kind }) => kind === 'together')) {
    const [first, ...others] = unitsIn(set).filter(isPending);
    const tenant = first && tenantOf([first, ...others], set);
    if (tenant) for (const unit of [first, ...others]) tenants.set(unit, tenant);
  }
  const alike = new Map<string, Tenant>();
  const poolKeys = new Map<readonly IndexedPool[], string>();
  for (const unit of units.filter((one) => isPending(one) && !tenants.has(one))) {
    const { node, size, pools } = unit;
    if (!poolKeys.has(pools)) poolKeys.set(pools, pools.map((pool) => pool.index).join());
    const spreads = spreadsOf.get(unit)?.map(({ id }) => id);
    const classes = classWishesOf(substrate, node) && [node.domain, node.avoid];
    const key = JSON.stringify([
      size,
      classes,
      node.host,
      node.hardwareType,
      node.components,
      spreads,
      poolKeys.get(pools),
    ]);
    const tenant = alike.get(key) ?? tenantOf([unit]);
    alike.set(key, tenant);
    tenants.set(unit, tenant);
  }
  return tenants;
}

/** Lists of hosts, of which the unit must be on one from each: the host that it names, and those that its classes allow. */
function pinsOf(substrate: Substrate, { node, pools }: Unit): string[][] {
  const wishes = classWishesOf(substrate, node);
  const places = wishes ? pools.flatMap((pool) => placesIn(substrate, pool)) : [];
  const allowed = places.filter((place) => !wishes?.unmetAt(place)).map(([, , host]) => host);
  const named =
    node.host === undefined || membersOf(substrate, node.host) ? undefined : substrate.hosts.named(node.host);
  return [
    ...(allowed.length < places.length ? [allowed] : []),
    ...(named ? [named.map(({ advertised }) => advertised.id)] : []),
  ];
}

function common<T>(some: readonly T[], others: readonly T[]): T[] {
  const known = new Set(others);
  return some.filter((one) => known.has(one));
}
