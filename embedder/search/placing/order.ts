import { isFree, type Net, type Problem, type Rule, type Unit } from '../problem.ts';

/** Only the latest neighbours compete to be next. That keeps this linear, and keeps each site's share connected. */
const WINDOW = 32;

/**
 * The order in which to place units: those with no choice of site, then always the one most tied to what is placed.
 * Where nothing is tied, the next of `roots` starts a new part of the request.
 */
export function placingOrder({ units, nets }: Problem, roots: readonly Unit[]): Unit[] {
  const order: Unit[] = [];
  const ties = new Array<number>(units.length).fill(0);
  const isOrdered = new Array<boolean>(units.length).fill(false);
  const frontier: Unit[] = [];
  const met = new Set<Net | Rule>();
  const meet = (tie: Net | Rule, weight: number): void => {
    if (met.has(tie)) return;
    met.add(tie);
    for (const unit of tie.units) {
      if (isOrdered[unit.index]) continue;
      ties[unit.index]! += weight;
      frontier.push(unit);
    }
  };
  const append = (unit: Unit): void => {
    if (isOrdered[unit.index]) return;
    isOrdered[unit.index] = true;
    if (unit.pending.length > 0) order.push(unit);
    for (const net of unit.nets) meet(net, weightOf(net));
    for (const rule of unit.rules) if (rule.kind === 'together') meet(rule, Number.POSITIVE_INFINITY);
  };
  const drain = (): void => {
    while (frontier.length > 0) {
      let best = frontier.length - 1;
      for (let at = best - 1; at >= Math.max(0, frontier.length - WINDOW); at--) {
        if (ties[frontier[at]!.index]! > ties[frontier[best]!.index]!) best = at;
      }
      append(frontier.splice(best, 1)[0]!);
    }
  };

  for (const unit of units) if (!isFree(unit)) append(unit);
  for (const net of nets) if (net.stitches.length > 0) meet(net, weightOf(net));
  drain();
  for (const root of roots) {
    append(root);
    drain();
  }
  return order;
}

const weightOf = (net: Net): number => 1 + net.limits.bandwidth;

/** The free units, those that are hardest to place first: the fewest pools, the most members, the heaviest links. */
export function hardestFirst({ units }: Problem): Unit[] {
  const load = units.map(({ nets }) => nets.reduce((all, net) => all + weightOf(net), 0));
  return units
    .filter(isFree)
    .sort(
      (a, b) =>
        b.pending.length - a.pending.length || a.offers.length - b.offers.length || load[b.index]! - load[a.index]!,
    );
}
