import type { Advice } from '../advice.ts';
import type { DeadEnd } from '../answer.ts';
import { seededChance } from '../chance.ts';
import type { PendingLink } from '../problem.ts';
import type { SearchState } from '../state.ts';
import { bottleneckOf } from './cuts.ts';
import { type FixedLink, ratesOf, withFixedEnds } from './fixed-links.ts';
import { isTree, type Party, partiesOf, routesOfParty, separated } from './party.ts';
import { Traffic } from './traffic.ts';

/** These were chosen on random bundles that fill some cut of ESnet to the brim. An idle wire costs 64 to 128. */
const IDLE_PRICE = 64;
const SURCHARGE = { perRound: 64, lasting: 0.96 };
/** What overfilling a wire costs, as a multiple of its surcharge: at the least, and with the whole circuit too many. */
const PENALTY = { least: 0.3, most: 3 };
const NOISE = 32;
/** The chance that a link moves in a round. One that is not crowded may still make room for one that is. */
const RESTLESSNESS = { crowded: 0.3, other: 0.05 };
const FIRST_LOOK_FOR_CUTS = 8;
/** A small problem is soon given back to the search, which can prove things that no cut shows. */
const STEPS_PER_ARC_AND_PAIR = 200;
const MOST_STEPS = 40_000_000;
const STEPS_PER_PARTY = 300_000;
const STEPS_TO_SEPARATE = 5_000_000;

/**
 * Routes many links at once, under congestion prices (after McMurchie and Ebeling's PathFinder, 1995).
 *
 * Every link gets a route, even over wires that are full. Then some links on overfull wires are routed again, round after
 * round. Overfilling a wire has a penalty, and each round that it is overfull adds a surcharge, which slowly fades. So the
 * links with the best alternatives leave it first. If no routing fits, the wires that prove it are overfull most often.
 *
 * Routes that fit become the search's advice. Only links whose ends are fixed take part. A dead end is a proof.
 */
export function negotiate(state: SearchState): DeadEnd | undefined {
  const fixed = state.problem.links.flatMap((link) => withFixedEnds(link) ?? []);
  if (fixed.length < 2) return undefined;
  const parties = partiesOf(fixed);
  for (const party of parties.filter((party) => party.length > 1)) {
    if (state.budget.attempt(3 * STEPS_TO_SEPARATE, () => cannotStayApart(state, party)))
      return { kind: 'apart-links', links: party.map(({ link }) => link) };
  }
  const steps = STEPS_PER_ARC_AND_PAIR * fixed.length ** 2 * state.substrate.arcHead.length;
  return state.budget.attempt(Math.min(steps, MOST_STEPS), () => new Negotiation(state, fixed, parties).run());
}

/** Routes that do stay apart become advice, unless the search can soon find the cheapest by itself. */
function cannotStayApart(state: SearchState, party: Party): boolean {
  const members = party.map(({ link, terminals }) => ({ link, terminals, limits: link.limits }));
  if (!party.some(isTree) && state.budget.attempt(STEPS_TO_SEPARATE, () => routesOfParty(state, members) ?? 'none'))
    return false;
  const found = separated(state, members);
  for (const [index, advice] of found?.entries() ?? []) state.advice.set(party[index]!.link, advice);
  return !found && members.every((member) => routesOfParty(state, [member]));
}

class Negotiation {
  readonly #traffic: Traffic;
  readonly #routes = new Map<PendingLink, Advice>();
  readonly #idle: Float64Array;
  readonly #surcharges: Float64Array;
  readonly #roundsOverfull: Float64Array;
  readonly #prices: Float64Array;
  readonly #chance = seededChance();

  constructor(
    private readonly state: SearchState,
    private readonly fixed: readonly FixedLink[],
    private readonly parties: readonly Party[],
  ) {
    const { arcCost } = state.substrate;
    state.budget.spend(20 * arcCost.length);
    this.#traffic = new Traffic(state.available);
    // Room matters more than cost until everything fits, so even the dearest wire is only twice the cheapest.
    const typical = arcCost.toSorted()[arcCost.length >> 1]!;
    this.#idle = arcCost.map((cost) => Math.round(IDLE_PRICE * (1 + cost / (cost + typical))));
    this.#surcharges = new Float64Array(arcCost.length);
    this.#roundsOverfull = new Float64Array(arcCost.length);
    this.#prices = new Float64Array(arcCost.length);
  }

  run(): DeadEnd | undefined {
    const hopeless = this.parties.find((party) => !this.#reroute(party, this.#priceOf));
    if (hopeless) {
      // A link with no route even over full wires is for the search to refuse, so it must come to that one first.
      for (const { link } of hopeless) this.state.failures.set(link, Number.MAX_SAFE_INTEGER);
      this.state.forgetDeadEnds();
      return undefined;
    }
    for (let round = 1; this.#chargeOverfull(); round++) {
      const isTimeToLook = round >= FIRST_LOOK_FOR_CUTS && Number.isInteger(Math.log2(round));
      const bottleneck = isTimeToLook && bottleneckOf(this.state, this.fixed, this.#traffic, this.#roundsOverfull);
      if (bottleneck) return { kind: 'cut', bottleneck };
      const moving = this.parties.filter(
        (party) => this.#chance() < RESTLESSNESS[this.#isCrowded(party) ? 'crowded' : 'other'],
      );
      for (const party of this.#shuffled(moving)) this.#reroute(party, this.#priceOf);
    }
    this.#advise();
    // Now that all fit, each takes the cheapest route that the others leave room for.
    for (const party of [...this.parties, ...this.parties]) this.#settle(party);
    this.#advise();
    return undefined;
  }

  readonly #priceOf = (arc: number, excess: number): number => {
    const surcharge = this.#surcharges[arc]!;
    const penalty = excess > 0 ? (IDLE_PRICE + surcharge) * (PENALTY.least + PENALTY.most * excess) : 0;
    return Math.round(this.#idle[arc]! + surcharge + penalty + NOISE * this.#chance());
  };

  /** False if every wire has room for what it carries. */
  #chargeOverfull(): boolean {
    let isAny = false;
    this.state.budget.spend(this.#surcharges.length / 4);
    for (let arc = 0; arc < this.#surcharges.length; arc++) {
      this.#surcharges[arc]! *= SURCHARGE.lasting;
      if (!this.#traffic.isOverfull(arc)) continue;
      this.#surcharges[arc]! += SURCHARGE.perRound;
      this.#roundsOverfull[arc]!++;
      isAny = true;
    }
    return isAny;
  }

  #advise(): void {
    for (const [link, advice] of this.#routes) this.state.advice.set(link, advice);
  }

  #settle(party: Party): void {
    const before = party.map(({ link }) => this.#routes.get(link)!);
    const { arcCost } = this.state.substrate;
    this.#reroute(party, (arc, excess, costs = arcCost) => (excess > 0 ? Number.POSITIVE_INFINITY : costs[arc]!));
    // A tree may cross a wire twice that had room for it only once.
    if (this.#isCrowded(party)) this.#replace(party, before);
  }

  /** False, with the old routes left in place, if no new ones were found. */
  #reroute(party: Party, priceOf: (arc: number, excess: number, costs?: Float64Array) => number): boolean {
    const traffic = this.#traffic;
    const before = party.map(({ link }) => this.#routes.get(link) ?? []);
    this.#replace(party, []);
    const pricesFor = (link: PendingLink): Float64Array => {
      const [forward, back] = ratesOf(link);
      const { costs } = link.limits;
      const prices = party.length === 1 ? this.#prices : this.#prices.slice();
      this.state.budget.spend(prices.length / 4);
      for (let arc = 0; arc < prices.length; arc++)
        prices[arc] =
          costs?.[arc] === Number.POSITIVE_INFINITY
            ? costs[arc]!
            : priceOf(arc, traffic.excess(arc, forward, back), costs);
      return prices;
    };
    const priced = ({ link, terminals }: FixedLink) => ({
      link,
      terminals,
      limits: { ...link.limits, costs: pricesFor(link) },
    });
    const found = this.state.budget.attempt(STEPS_PER_PARTY, () => routesOfParty(this.state, party.map(priced)));
    this.#replace(party, found ?? before);
    return found !== undefined;
  }

  #replace(party: Party, routes: readonly Advice[]): void {
    for (const [index, { link }] of party.entries()) {
      this.#traffic.carry(link, this.#routes.get(link) ?? [], -1);
      this.#routes.set(link, routes[index] ?? []);
      this.#traffic.carry(link, routes[index] ?? [], 1);
    }
  }

  #isCrowded(party: Party): boolean {
    this.state.budget.spend(8 * party.length);
    return party.some(({ link }) =>
      this.#routes.get(link)!.some(({ arcs }) => arcs.some((arc) => this.#traffic.isOverfull(arc))),
    );
  }

  #shuffled(parties: readonly Party[]): Party[] {
    const lots = parties.map((party) => ({ party, lot: this.#chance() }));
    return lots.sort((a, b) => a.lot - b.lot).map(({ party }) => party);
  }
}
