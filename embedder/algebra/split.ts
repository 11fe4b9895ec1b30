import { leftOf } from '../../model/amounts.ts';
import { addTo, groupBy, sum } from '../../model/collections.ts';
import type { Host, PoolMeasure } from '../../model/domain.ts';
import { limitsOf, measuresAt } from '../../model/hardware.ts';
import {
  ALL_TAGS,
  countTags,
  intersectTags,
  rangesOf,
  subtractTags,
  type TagSet,
  tagsOfRanges,
} from '../../model/tags.ts';
import { combined } from '../load.ts';
import { Holdings } from './holdings.ts';
import { type Account, accountsOf, freeAmount, freeTags, type Stock, tagAccountsOf } from './stock.ts';

/** Keeps 0.29 of 100 at 29. */
const ROUNDING = 1 + 1e-12;
const MOST_EXACT_SETS = 16;

const partOf = (free: number, fraction: number): number =>
  fraction === 1 ? free : Math.min(free, Math.floor(free * fraction * ROUNDING));

/** Divides what is free into a share of about `fraction`, and the rest. Each counts the other's part as used. */
export function split(stock: Stock, fraction: number): { share: Stock; rest: Stock } {
  const { whole, used } = stock;
  const [given, kept] = [new Holdings(), new Holdings()];
  const ofHosts = hostShares(stock, fraction);
  for (const account of accountsOf(whole)) {
    const free = freeAmount(stock, account);
    if (!Number.isFinite(free)) continue;
    const amount = partOf(free, ofHosts(account) ?? fraction);
    given.hold(account.measure, account.on, amount);
    kept.hold(account.measure, account.on, leftOf(account.measure, free, amount));
  }
  const sharedOut = chooseTags(setsOnOffer(stock), fraction);
  for (const account of tagAccountsOf(whole)) {
    const free = freeTags(stock, account);
    given.holdTags(account.on, intersectTags(free, sharedOut));
    kept.holdTags(account.on, subtractTags(free, sharedOut));
  }
  return { share: { whole, used: combined(used, kept) }, rest: { whole, used: combined(used, given) } };
}

/**
 * The fraction of each host, and of each pool that has hosts, that goes to the share. Half of every host would leave
 * no room for a large node, so hosts that are alike go whole, and only the odd one is divided.
 */
function hostShares({ whole, used }: Stock, fraction: number): (account: Account) => number | undefined {
  const shares = new Map<string, number>();
  const freeOn = (host: Host, measure: PoolMeasure): number =>
    leftOf(measure, limitsOf(host)[measure] ?? Infinity, used.amount(measure, host.id));
  for (const { advertised } of whole.pools) {
    const lookOf = (host: Host): string =>
      `${host.hardwareTypes} ${measuresAt(host).map((one) => one + freeOn(host, one))}`;
    const kinds = groupBy(advertised.hosts ?? [], lookOf);
    if (advertised.kind === 'bare-metal') {
      // A whole machine cannot be divided, so what one kind is owed carries over to the next.
      for (const [at, { id }] of kinds.flat().entries())
        shares.set(id, partOf(at + 1, fraction) - partOf(at, fraction));
    } else {
      for (const alike of kinds) {
        for (const [at, { id }] of alike.entries())
          shares.set(id, Math.max(0, Math.min(1, alike.length * fraction - at)));
      }
    }
  }
  return ({ on, measure }) => {
    const hosts = whole.poolOf(on)?.advertised.hosts;
    if (!hosts) return shares.get(on);
    const amounts = hosts.map((host) => freeOn(host, measure as PoolMeasure));
    const given = sum(amounts.map((free, at) => partOf(free, shares.get(hosts[at]?.id ?? '') ?? 0)));
    return Number.isFinite(sum(amounts)) && sum(amounts) > 0 ? given / sum(amounts) : undefined;
  };
}

function setsOnOffer({ whole, used }: Stock): TagSet[] {
  const sets = [
    ...whole.domains.map(({ id, localTags }) => subtractTags(localTags, used.tags(id))),
    ...whole.ports.map(({ tags, inner, scope }) =>
      subtractTags(intersectTags(tags, inner), used.tags(whole.scopeId(scope))),
    ),
  ];
  return [...new Map(sets.map((set) => [set.join(), set])).values()];
}

/**
 * A set with its bounds moved to a grid of about an eighth of its size. Dividing many different sets exactly would
 * cut the tags at every bound of each, and leave each port with hundreds of ranges.
 */
function roughRangesOf(set: TagSet): [low: number, high: number][] {
  const grid = 2 ** Math.max(0, Math.floor(Math.log2(countTags(set) / 8)));
  const snap = (bound: number): number => Math.min(Math.max(1, Math.round(bound / grid) * grid), 4095);
  return rangesOf(set).map(([low, high]) => [snap(low), snap(high + 1) - 1]);
}

/**
 * One choice of tags serves every port, so that a share's ports still have tags in common. Tags that lie in exactly
 * the same sets are alike, and the share gets the lowest of each such kind, so each set is divided near `fraction`.
 */
function chooseTags(sets: readonly TagSet[], fraction: number): TagSet {
  const [first = 0, last = 0] = ALL_TAGS;
  // Each set adds its own scrambled number over its ranges. Two kinds with one sum would cost only fairness.
  const steps = new Int32Array(last + 2);
  for (const [index, set] of sets.entries()) {
    const mark = Math.imul(Math.imul(index + 1, 0x9e3779b1) >>> 7, (index * 2 + 1) ^ 0x85ebca6a);
    for (const [low, high] of sets.length > MOST_EXACT_SETS ? roughRangesOf(set) : rangesOf(set)) {
      steps[low] = (steps[low] ?? 0) + mark;
      steps[high + 1] = (steps[high + 1] ?? 0) - mark;
    }
  }
  const kinds = new Map<number, number[]>();
  for (let tag = first, mark = 0; tag <= last; tag++) {
    mark = (mark + (steps[tag] ?? 0)) | 0;
    addTo(kinds, mark, tag);
  }
  const chosen: [number, number][] = [];
  let seen = 0;
  for (const tags of kinds.values()) {
    seen += tags.length;
    for (const tag of tags.slice(0, Math.round(seen * fraction) - chosen.length)) chosen.push([tag, tag]);
  }
  return tagsOfRanges(chosen);
}
