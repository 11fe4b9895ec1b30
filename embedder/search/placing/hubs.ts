import { addTo, sum } from '../../../model/collections.ts';
import { countTags } from '../../../model/tags.ts';
import type { IndexedPool } from '../../substrate.ts';
import type { Hub } from '../answer.ts';
import { ratesOf } from '../bundles/fixed-links.ts';
import { Traffic } from '../bundles/traffic.ts';
import { hasVolume, type PendingLink, type Unit } from '../problem.ts';
import type { SearchState } from '../state.ts';
import { chargeOf } from './room.ts';

// A node with a link to each of many others can run out of tags wherever it goes. The search would only learn that by
// trying every way to share the others among the sites. Counting is quicker: each neighbour needs a tag inside the
// hub's site, or a circuit to a site with room, and the most that can have one is a maximum flow.
// The count ignores all else that a plan must meet, so no plan ever joins more.

export const isOverfull = ({ spokes, inside, outside }: Hub): boolean => inside + outside < spokes.length;

const isSingle = ({ pending, kept }: Unit): boolean => pending.length === 1 && kept.length === 0;

/** By neighbour, a link that joins just it and the hub, and needs a tag of its own. */
function spokesOf(hub: Unit): Map<Unit, PendingLink> {
  const plain = hub.links.filter(
    (link) =>
      link.ends.length === 2 &&
      link.units.length === 2 &&
      link.units.every(isSingle) &&
      link.requested.sharedTag === undefined &&
      !hasVolume(link),
  );
  return new Map(plain.flatMap((link) => link.units.flatMap((unit) => (unit === hub ? [] : [[unit, link] as const]))));
}

/** To be asked while nothing is placed. Undefined if no node has several neighbours. */
export function busiestHub(state: SearchState): Hub | undefined {
  const { problem, substrate, untouched } = state;
  const [unit] = problem.units.filter(isSingle).sort((a, b) => b.links.length - a.links.length);
  const spokes = unit && spokesOf(unit);
  if (!spokes || spokes.size < 2) return undefined;

  const least = [...spokes.values()].reduce((rate, link) => Math.min(rate, ...ratesOf(link)), Number.POSITIVE_INFINITY);
  const { bandwidth, circuits } = new Traffic(untouched);
  const lanes = circuits.map((most, arc) => (least > 0 ? Math.min(most, Math.floor(bandwidth[arc]! / least)) : most));
  const roomAt = roomCounter(state, [...spokes.keys()]);
  const rooms = substrate.domains.map((_, site) => roomAt(site));
  const hubs = unit.pools
    .filter((pool) => state.placed.room.headroom(unit, pool) >= 1)
    .map((pool) => {
      const [only, other] = substrate.switchesAt(pool.site);
      const tags = other === undefined ? countTags(untouched.freeLocalTags(only!)) : Number.POSITIVE_INFINITY;
      const outside = mostCircuits(state, pool.site, lanes.slice(), rooms.with(pool.site, 0));
      return {
        unit,
        spokes: [...spokes.values()],
        pool,
        inside: Math.min(tags, roomAt(pool.site, { unit, pool })),
        outside,
      };
    });
  return hubs.sort((a, b) => b.inside + b.outside - a.inside - a.outside)[0];
}

/** A bound on how many of the units fit in a site, where `hub` takes its share. Each size is counted by itself. */
function roomCounter({ substrate, placed, budget }: SearchState, units: readonly Unit[]) {
  const byPool = new Map<IndexedPool, Map<string, Unit[]>>();
  for (const unit of units) {
    const size = JSON.stringify(unit.size);
    budget.spend(unit.pools.length);
    for (const pool of unit.pools) {
      const sizes = byPool.get(pool) ?? new Map<string, Unit[]>();
      byPool.set(pool, sizes);
      addTo(sizes, size, unit);
    }
  }
  const roomIn = (pool: IndexedPool, alike: readonly Unit[], hub?: Unit): number =>
    placed.room.limitsOf(pool).reduce((most, limit) => {
      const [each, free] = [chargeOf(alike[0]!, limit), limit.free - (hub ? chargeOf(hub, limit) : 0)];
      return each > 0 ? Math.min(most, Math.floor(free / each)) : most;
    }, alike.length);
  return (site: number, hub?: Pick<Hub, 'unit' | 'pool'>): number =>
    sum(
      substrate
        .poolsAt(site)
        .flatMap((pool) =>
          [...(byPool.get(pool)?.values() ?? [])].map((alike) =>
            roomIn(pool, alike, hub?.pool === pool ? hub.unit : undefined),
          ),
        ),
    );
}

/** Edmonds and Karp's maximum flow, from a site to the `rooms` of others. It uses up `lanes` and `rooms`. */
function mostCircuits({ substrate, budget }: SearchState, site: number, lanes: Float64Array, rooms: number[]): number {
  const { switches, firstArc, arcHead, arcTail, arcReverse } = substrate;
  budget.spend(lanes.length);
  for (let total = 0; ; ) {
    const arcInto = new Map(substrate.switchesAt(site).map((at) => [at, -1]));
    let end: number | undefined;
    for (const at of arcInto.keys()) {
      if (rooms[switches[at]!.domain]! > 0) {
        end = at;
        break;
      }
      budget.spend(1 + firstArc[at + 1]! - firstArc[at]!);
      for (let arc = firstArc[at]!; arc < firstArc[at + 1]!; arc++)
        if (lanes[arc]! > 0 && !arcInto.has(arcHead[arc]!)) arcInto.set(arcHead[arc]!, arc);
    }
    if (end === undefined) return total;
    const way: number[] = [];
    for (let arc = arcInto.get(end)!; arc >= 0; arc = arcInto.get(arcTail[arc]!)!) way.push(arc);
    const { domain } = switches[end]!;
    const more = Math.min(rooms[domain]!, ...way.map((arc) => lanes[arc]!));
    for (const arc of way) {
      lanes[arc]! -= more;
      lanes[arcReverse[arc]!]! += more;
    }
    rooms[domain]! -= more;
    total += more;
  }
}
