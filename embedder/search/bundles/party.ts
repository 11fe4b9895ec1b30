import TinyQueue from 'tinyqueue';
import { reachable, sum } from '../../../model/collections.ts';
import type { Footprint } from '../../paths/apart.ts';
import type { Advice } from '../advice.ts';
import { CheapestSet } from '../apart/cheapest-set.ts';
import { type Overlap, overlapsAmong, setsBetween } from '../apart/exposure.ts';
import type { Holding } from '../backjump.ts';
import type { Leg } from '../problem.ts';
import { legsBetween, routesOf } from '../routing/leg.ts';
import type { Limits } from '../routing/limits.ts';
import type { SearchState } from '../state.ts';
import { graphFor } from '../trees/advise.ts';
import { goodTree } from '../trees/good-tree.ts';
import type { FixedLink } from './fixed-links.ts';

/** Links that must stay apart are routed together. Any other link is a party of its own. */
export type Party = readonly FixedLink[];

/** A link of a party, with the costs and bans under which to route it. */
export interface Member extends FixedLink {
  readonly limits: Limits;
}

interface Routed extends Member {
  readonly advice: Advice;
  readonly footprint: Footprint;
  readonly cost: number;
}

export function partiesOf(fixed: readonly FixedLink[]): Party[] {
  const inSets = fixed.filter(({ link }) => link.apart.length > 0);
  const matesOf = ({ link }: FixedLink): FixedLink[] =>
    inSets.filter((other) => setsBetween(link, other.link).length > 0);
  const left = new Set(fixed);
  return fixed.flatMap((member) =>
    left.has(member) ? [[...reachable([member], matesOf)].filter((mate) => left.delete(mate))] : [],
  );
}

export const isTree = ({ terminals }: FixedLink): boolean => terminals.length > 2;

/** The advice for each member. Undefined if it is proven that they cannot all have routes. */
export function routesOfParty(state: SearchState, members: readonly Member[]): Advice[] | undefined {
  const [first, second] = members as [Member, Member?];
  if (second && members.some(isTree)) return separated(state, members);
  if (isTree(first)) {
    const tree = goodTree(graphFor(state, first.limits), first.terminals, state.budget, 0);
    return tree && [tree];
  }
  const legs = members.flatMap(({ link, terminals, limits }): Leg[] =>
    legsBetween({ link, from: terminals[0]!, to: terminals[1]!, limits, grounds: [] }),
  );
  const only = legs.length === 1 ? routesOf(state, legs[0]!).next().value : undefined;
  const ways = legs.length === 1 ? only && [only.arcs] : new CheapestSet(state, legs).find();
  return (
    ways && members.map(({ link }) => ways.filter((_, index) => legs[index]!.link === link).map((arcs) => ({ arcs })))
  );
}

/**
 * Keeps whole links apart, trees included, at a low cost but not the least. Each link is routed alone. If two share
 * something, one of them must do without it, and both cases are followed up. The case with the least shared goes first.
 */
export function separated(state: SearchState, members: readonly Member[]): Advice[] | undefined {
  const cases = new TinyQueue<{ links: Routed[]; overlaps: Overlap[] }>(
    [],
    (a, b) => a.overlaps.length - b.overlaps.length || costOf(a.links) - costOf(b.links),
  );
  const add = (links: Routed[]): void => {
    const footprints = links.map(({ footprint }) => footprint);
    cases.push({
      links,
      overlaps: overlapsAmong(state, footprints, (a, b) => setsBetween(links[a]!.link, links[b]!.link)),
    });
  };
  const alone = members.flatMap((member) => routed(state, member, []) ?? []);
  if (alone.length === members.length) add(alone);
  for (let next = cases.pop(); next; next = cases.pop()) {
    const { links, overlaps } = next;
    if (overlaps.length === 0) return links.map(({ advice }) => advice);
    const splits = overlaps.map(({ holding, between }) =>
      between.flatMap((index) => {
        const moved = routed(state, links[index]!, [holding]);
        return moved ? [links.with(index, moved)] : [];
      }),
    );
    // What only one of the two can give up is settled first, and then what is dearest to give up.
    const leastOf = (split: Routed[][]): number => Math.min(...split.map(costOf));
    const [sharpest] = splits.sort((a, b) => a.length - b.length || leastOf(b) - leastOf(a) || 0);
    sharpest!.forEach(add);
  }
  return undefined;
}

const costOf = (links: readonly Routed[]): number => sum(links.map(({ cost }) => cost));

function routed(state: SearchState, { link, terminals, limits: before }: Member, bans: Holding[]): Routed | undefined {
  const { substrate } = state;
  const limits = { ...before, bans: [...before.bans, ...bans] };
  const [advice] = routesOfParty(state, [{ link, terminals, limits }]) ?? [];
  const endDomains = terminals.map(({ domain }) => domain);
  if (!advice || bans.some((ban) => 'domain' in ban && endDomains.includes(ban.domain))) return undefined;
  const arcs = advice.flatMap((leg) => leg.arcs);
  const domains = [
    ...endDomains,
    ...arcs.flatMap((arc) => [substrate.arcTail[arc], substrate.arcHead[arc]]).map((at) => substrate.switch(at).domain),
  ];
  const cost = sum(arcs.map((arc) => (limits.costs ?? substrate.arcCost)[arc]!));
  return { link, terminals, limits, advice, footprint: { arcs, domains, endDomains }, cost };
}
