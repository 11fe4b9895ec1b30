import type { Substrate } from '../../substrate.ts';
import type { Budget } from '../budget.ts';
import { type CostsAhead, CostsToGo, type Yardstick } from './costs-to-go.ts';
import type { ArcFilter, RouteQuery } from './query.ts';
import type { Stage } from './stages.ts';
import { WaysToGo } from './ways-to-go.ts';

/** Up to this size, exploring the whole federation takes about as long as writing a plan. */
export const SMALL_FEDERATION = 256;

export const isLarge = ({ switches }: Substrate): boolean => switches.length > SMALL_FEDERATION;

/**
 * A lower bound on what a route has yet to add up, from any switch and with any stops left to pass.
 *
 * Each stage has costs of its own. Their goals are the arcs that pass a stop, where the next stage's costs take over,
 * so the bound is the cheapest way through all the stops in their best order. It may pass a switch twice.
 */
export class Bound {
  readonly #costs = new Map<Stage, CostsAhead>();

  constructor(
    private readonly query: RouteQuery,
    private readonly budget: Budget,
    private readonly yardstick: Yardstick,
    private readonly isUsable: ArcFilter,
  ) {}

  in({ outline }: Stage): CostsAhead {
    let costs = this.#costs.get(outline);
    if (!costs) {
      costs = this.#measure(outline);
      this.#costs.set(outline, costs);
    }
    return costs;
  }

  #measure(stage: Stage): CostsAhead {
    const { query, isUsable, yardstick } = this;
    const { available, to, limits } = query;
    const { substrate } = available;
    if (isLarge(substrate) && !query.hasStops && yardstick.costs === query.costs)
      return new WaysToGo(query, this.budget, isUsable);
    const staysInStage: ArcFilter = query.hasStops
      ? (arc, reversed) =>
          stage.across(reversed ? substrate.arcReverse[arc]! : arc) === stage && isUsable(arc, reversed)
      : isUsable;
    const costs = new CostsToGo(available, this.budget, yardstick, staysInStage, limits.bandwidth);
    if (query.endsIn(stage)) costs.addGoal(to.switch);
    for (const outward of [...stage.awaited].flatMap((domain) => substrate.arcsFrom(domain))) {
      for (const arc of [outward, substrate.arcReverse[outward]!]) {
        this.budget.spend(1);
        const next = stage.across(arc);
        if (!next || next === stage || !isUsable(arc)) continue;
        costs.addGoal(substrate.arcTail[arc]!, yardstick.costs[arc]! + this.in(next).from(substrate.arcHead[arc]!));
      }
    }
    // With no stops there is one stage, and the search grows it as far as it needs.
    return costs.grow(query.hasStops ? undefined : 0);
  }
}
