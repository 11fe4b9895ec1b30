import { reachable } from '../../../model/collections.ts';
import type { Advice } from '../advice.ts';
import type { Bottleneck } from '../answer.ts';
import { CheapestSet } from '../apart/cheapest-set.ts';
import { seededChance } from '../chance.ts';
import type { PendingLink } from '../problem.ts';
import { legsBetween, routesOf } from '../routing/leg.ts';
import type { SearchState } from '../state.ts';
import { graphFor } from '../trees/advise.ts';
import { goodTree } from '../trees/good-tree.ts';
import { bottleneckOf } from './cuts.ts';
import { type Demand, demandOf, ratesOf } from './demands.ts';
import { Traffic } from './traffic.ts';

/** Links that must stay apart are routed together. Any other link is a party of its own. */
type Party = readonly Demand[];

/** These were chosen on random bundles that nearly fill ESnet. Prices are whole numbers, and an idle wire's is 64 to 128. */
const IDLE_PRICE = 64;
const SURCHARGE_PER_ROUND = 16;
const PRESSURE = { first: 0.5, growth: 1.15, most: 4 };
const MOST_STEPS = 40_000_000;
const STEPS_PER_PARTY = 300_000;

/**
 * Routes many links at once, under congestion prices (after McMurchie and Ebeling's PathFinder, 1995).
 *
 * Every link gets a route, even over wires that are full. Then the links on overfull wires are routed again, round after
 * round. A wire costs more while it is full, and gains a surcharge for each round that it has been overfull, so the links
 * with the best alternatives leave it first. If no routing fits, the surcharges pile up on the wires that prove it.
 *
 * Routes that fit become the search's advice. Only links whose ends are fixed take part.
 */
export function negotiate(state: SearchState): Bottleneck | undefined {
  const demands = state.problem.links.flatMap((link) => demandOf(link) ?? []);
  if (demands.length < 2) return undefined;
  return state.budget.attempt(MOST_STEPS, () => new Negotiation(state, demands).run());
}

class Negotiation {
  readonly #traffic: Traffic;
  readonly #parties: Party[];
  readonly #routes = new Map<PendingLink, Advice>();
  readonly #idle: Float64Array;
  readonly #surcharges: Float64Array;
  readonly #prices: Float64Array;
  readonly #chance = seededChance();

  constructor(
    private readonly state: SearchState,
    private readonly demands: readonly Demand[],
  ) {
    const { arcCost } = state.substrate;
    state.budget.spend(20 * arcCost.length);
    this.#traffic = new Traffic(state.available);
    this.#parties = partiesOf(demands);
    // Room matters more than cost until everything fits, so even the dearest wire is only twice the cheapest.
    const typical = arcCost.toSorted()[arcCost.length >> 1]!;
    this.#idle = arcCost.map((cost) => Math.round(IDLE_PRICE * (1 + cost / (cost + typical))));
    this.#surcharges = new Float64Array(arcCost.length);
    this.#prices = new Float64Array(arcCost.length);
  }

  run(): Bottleneck | undefined {
    const traffic = this.#traffic;
    let restless = this.#parties;
    for (let round = 1, pressure = PRESSURE.first; restless.length > 0; round++) {
      const priceOf = (arc: number, excess: number): number =>
        Math.round((this.#idle[arc]! + this.#surcharges[arc]!) * (excess > 0 ? 1 + pressure * (0.5 + excess) : 1));
      for (const party of restless) {
        // A link with no route even over full wires is for the search to refuse.
        if ((round === 1 || this.#isCrowded(party)) && !this.#reroute(party, priceOf) && round === 1) return undefined;
      }
      for (const arc of this.#surcharges.keys())
        if (traffic.isOverfull(arc)) this.#surcharges[arc]! += SURCHARGE_PER_ROUND;
      restless = this.#shuffled(this.#parties.filter((party) => this.#isCrowded(party)));
      pressure = Math.min(PRESSURE.most, pressure * PRESSURE.growth);
      const isTimeToLook = restless.length > 0 && round >= 4 && Number.isInteger(Math.log2(round));
      const bottleneck = isTimeToLook && bottleneckOf(this.state, this.demands, traffic, this.#surcharges);
      if (bottleneck) return bottleneck;
    }
    this.#advise();
    // Now that all fit, each takes the cheapest route that the others leave room for.
    for (const party of [...this.#parties, ...this.#parties]) this.#settle(party);
    this.#advise();
    return undefined;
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
    const found = this.state.budget.attempt(STEPS_PER_PARTY, () => routesOfParty(this.state, party, pricesFor));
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

function partiesOf(demands: readonly Demand[]): Party[] {
  const paths = demands.filter(({ link, terminals }) => link.apart.length > 0 && terminals.length === 2);
  const matesOf = (demand: Demand): Demand[] =>
    paths.includes(demand) ? paths.filter(({ link }) => link.apart.some((set) => demand.link.apart.includes(set))) : [];
  const left = new Set(demands);
  return demands.flatMap((demand) =>
    left.has(demand) ? [[...reachable([demand], matesOf)].filter((mate) => left.delete(mate))] : [],
  );
}

/** The advice for each link of the party. */
function routesOfParty(
  state: SearchState,
  party: Party,
  pricesFor: (link: PendingLink) => Float64Array,
): Advice[] | undefined {
  const priced = party.map(({ link, terminals }) => ({
    link,
    terminals,
    limits: { ...link.limits, costs: pricesFor(link) },
  }));
  const { terminals, limits } = priced[0]!;
  if (terminals.length > 2) {
    const tree = goodTree(graphFor(state, limits), terminals, state.budget, 0);
    return tree && [tree];
  }
  const legs = priced.flatMap(({ link, terminals, limits }) =>
    legsBetween({ link, from: terminals[0]!, to: terminals[1]!, limits, grounds: [] }),
  );
  const only = legs.length === 1 ? routesOf(state, legs[0]!).next().value : undefined;
  const ways = legs.length === 1 ? only && [only.arcs] : new CheapestSet(state, legs).find();
  return (
    ways && party.map(({ link }) => ways.filter((_, index) => legs[index]!.link === link).map((arcs) => ({ arcs })))
  );
}
