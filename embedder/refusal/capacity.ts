import { fromBaseUnits } from '../../model/amounts.ts';
import { groupBy, sum } from '../../model/collections.ts';
import { statesHardware } from '../../model/hardware.ts';
import { localName } from '../../model/names.ts';
import type { Reason } from '../../model/reason.ts';
import { Budget } from '../search/budget.ts';
import { Room, type Shortfall } from '../search/placing/room.ts';
import { countPending, isFree, type Problem, type Rule, type Unit } from '../search/problem.ts';
import type { IndexedPool, Substrate } from '../substrate.ts';
import { hostShortages, unpacked } from './hosts.ts';
import { amountOf, counted, KIND_NAMES } from './wording.ts';

/** Only hosts take steps to count. If these are not enough, the search decides. */
const STEPS_TO_COUNT = 5_000_000;

/** Refusals that counting proves, where a search would have to try every arrangement first. */
export function shortages(problem: Problem): Reason[] {
  const budget = new Budget(STEPS_TO_COUNT);
  return budget.attempt(STEPS_TO_COUNT, () => shortagesIn(problem, new Room(problem, budget))) ?? [];
}

function shortagesIn(problem: Problem, room: Room): Reason[] {
  const onHosts = hostShortages(problem, room);
  if (onHosts.length > 0) return onHosts;
  const placing = problem.units.filter(({ pending }) => pending.length > 0);
  const bySite = groupBy(
    placing.filter((unit) => !isFree(unit)),
    ({ node, pools }) => `${node.kind} ${pools[0]?.site}`,
  );
  const inSites = bySite.flatMap((rivals) => shortage(problem.substrate, room, rivals) ?? []);
  if (inSites.length > 0) return inSites;
  const byKind = groupBy(placing, ({ node }) => node.kind).filter((rivals) => rivals.some(isFree));
  const rules = new Set(placing.flatMap((unit) => unit.rules.filter(({ kind }) => kind === 'apart')));
  return [
    ...byKind.flatMap((rivals) => shortage(problem.substrate, room, rivals) ?? []),
    ...[...rules].flatMap((rule) => tooFewSites(rule) ?? []),
  ];
}

/** The pools that any of the units could use. Most share one list. */
function poolsOf(units: readonly Unit[]): readonly IndexedPool[] {
  const lists = [...new Set(units.map(({ pools }) => pools))];
  return lists.length === 1 ? (lists[0] as readonly IndexedPool[]) : [...new Set(lists.flat())];
}

/** How many of its members must share a site. */
const blockOf = ({ node, pending }: Unit): number => (node.group?.splittable === false ? pending.length : 1);

/** It stops counting once there are `enough`. */
function blocksThatFit(room: Room, unit: Unit, pools: readonly IndexedPool[], enough: number): number {
  const rooms = new Map<number, number>();
  let blocks = 0;
  for (const pool of pools) {
    const before = rooms.get(pool.site) ?? 0;
    const after = before + room.slots(unit, pool);
    rooms.set(pool.site, after);
    blocks += Math.floor(after / blockOf(unit)) - Math.floor(before / blockOf(unit));
    if (blocks >= enough) break;
  }
  return blocks;
}

function shortage(substrate: Substrate, room: Room, units: readonly Unit[]): Reason | undefined {
  const pools = poolsOf(units);
  const [first] = pools;
  if (!first) return undefined;
  const sizes = groupBy(units, ({ size }) => JSON.stringify(size));
  const refuse = (
    among: readonly Unit[],
    needed: number,
    free: number,
    say: (amount: number) => string,
    ending = '',
  ): Reason => {
    const largest = among.reduce((a, b) => (b.pending.length > a.pending.length ? b : a));
    const site = pools.every((pool) => pool.site === first.site) ? substrate.domain(first.site) : undefined;
    const who =
      among.length > 1
        ? `${counted(countPending(among), 'node')}, ${localName(largest.node.id)} among them, need`
        : `${localName(largest.node.id)} needs`;
    const message = `${who} ${say(needed)}, but ${site?.name ?? 'the whole federation'} has ${say(free)}${ending}.`;
    return {
      code: 'insufficient-capacity',
      message,
      element: largest.node.id,
      ...(site && { domain: site.id }),
      needed,
      free,
    };
  };

  for (const { measure } of room.limitsOf(first)) {
    const limitAt = (pool: IndexedPool) => room.limitsOf(pool).find((limit) => limit.measure === measure);
    const leastCharge = (unit: Unit): number =>
      unit.size[measure] ?? pools.reduce((least, pool) => Math.min(least, limitAt(pool)?.byDefault ?? 0), Infinity);
    const needed = sum(sizes.map((alike) => countPending(alike) * leastCharge(alike[0])));
    let free = 0;
    for (const pool of pools) {
      free += limitAt(pool)?.free ?? Infinity;
      if (free >= needed) break;
    }
    if (free >= needed) continue;
    const say = (amount: number): string => amountOf(amount, measure, first.advertised.kind);
    return refuse(units, fromBaseUnits(measure, needed), fromBaseUnits(measure, free), say, ' free');
  }
  for (const alike of groupBy(units, (unit) => `${JSON.stringify(unit.size)} ${blockOf(unit)} ${unit.tenant?.index}`)) {
    const [unit] = alike as [Unit];
    const needed = countPending(alike) / blockOf(unit);
    const free = needed > 1 ? blocksThatFit(room, unit, pools, needed) : needed;
    if (free < needed)
      return refuse(
        alike,
        needed,
        free,
        (amount) => `room for ${amount} ${blockOf(unit) > 1 ? 'groups ' : ''}of that size`,
      );
  }
  return undefined;
}

function tooFewSites({ id, units }: Rule): Reason | undefined {
  const placements = units.flatMap(({ kept }) => kept);
  const needed = countPending(units) + placements.length;
  const sites = new Set(placements.map(({ pool }) => pool.site));
  for (const { site } of poolsOf(units)) if (sites.add(site).size >= needed) return undefined;
  const message = `${localName(id)} keeps ${needed} nodes apart, but only ${counted(sites.size, 'site')} could host them.`;
  return { code: 'affinity-unmet', message, element: id, needed, free: sites.size };
}

/** Why the search found no place for a unit beside the request's other nodes. */
export function unplaced(problem: Problem, unit: Unit, shortfall: Shortfall | undefined): Reason {
  const { substrate } = problem;
  const { id, kind } = unit.node;
  const isForHosts = unit.pools.some(({ advertised }) => statesHardware(advertised)) && unit.rules.length === 0;
  if (!shortfall && isForHosts) return unpacked(problem, id);
  if (!shortfall) {
    const rules = unit.rules.map((rule) => localName(rule.id)).join(' and ');
    const message = `No site with ${KIND_NAMES[kind]} is left for ${localName(id)}${rules && ` under ${rules}`}.`;
    return { code: rules ? 'affinity-unmet' : 'insufficient-capacity', message, element: id };
  }
  const { pool, measure, needed, free } = shortfall;
  const { name, id: domain } = substrate.domain(pool.site);
  const site = isFree(unit) ? `the roomiest site that could host it, ${name},` : name;
  const message = `${localName(id)} needs ${amountOf(needed, measure, kind)} in one site, but ${site} has ${amountOf(free, measure, kind)} left.`;
  return { code: 'insufficient-capacity', message, element: id, domain, needed, free };
}
