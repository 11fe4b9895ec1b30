import { isFree, type Net, type Problem, staysApart, type Unit } from '../problem.ts';

/** Only the latest neighbours compete to be next. That keeps this linear, and keeps each site's share connected. */
const WINDOW = 32;
/**
 * How all of a unit's links count, beside those to what is placed already. Units that stay apart go hardest first.
 * Others fill one site after another, so the next is the one that leaves the fewest links hanging.
 */
const OWN_WEIGHT = { apart: 0.3, packed: -0.5 };
const ORDERED = Number.NEGATIVE_INFINITY;

const weightOf = (net: Net): number => 1 + net.limits.bandwidth;

/**
 * The order in which to place units: those with no choice of site, then always the one most tied to what is placed.
 * Where nothing is tied, the hardest goes next. `chance` shakes the order.
 */
export function placingOrder({ units, nets }: Problem, chance: () => number = () => 0): Unit[] {
  const order: Unit[] = [];
  const load = units.map((unit) => unit.nets.reduce((all, net) => all + weightOf(net), 0) * (1 + chance()));
  const ties = units.map((unit) => OWN_WEIGHT[staysApart(unit) ? 'apart' : 'packed'] * load[unit.index]!);
  const isMet = nets.map(() => false);
  const frontier: Unit[] = [];
  const pull = (others: readonly Unit[], weight: number): void => {
    for (const other of others) {
      if (ties[other.index] === ORDERED) continue;
      ties[other.index]! += weight;
      if (other !== frontier.at(-1)) frontier.push(other);
    }
  };
  const meet = (net: Net): void => {
    if (!isMet[net.index]) pull(net.units, weightOf(net));
    isMet[net.index] = true;
  };
  const append = (unit: Unit): void => {
    const wasPulled = ties[unit.index] === Number.POSITIVE_INFINITY;
    ties[unit.index] = ORDERED;
    if (unit.pending.length > 0) order.push(unit);
    for (const net of unit.nets) meet(net);
    for (const rule of unit.rules)
      if (rule.kind === 'together' && !wasPulled) pull(rule.units, Number.POSITIVE_INFINITY);
  };
  const drain = (): void => {
    for (;;) {
      while (frontier.length > 0 && ties[frontier.at(-1)!.index] === ORDERED) frontier.pop();
      let best = frontier.at(-1);
      if (!best) return;
      for (let at = frontier.length - 2; at >= 0 && at >= frontier.length - WINDOW; at--) {
        if (ties[frontier[at]!.index]! > ties[best.index]!) best = frontier[at]!;
      }
      append(best);
    }
  };

  for (const unit of units) if (!isFree(unit)) append(unit);
  for (const net of nets) if (net.stitches.length > 0) meet(net);
  drain();
  const harderFirst = (a: Unit, b: Unit): number =>
    b.pending.length - a.pending.length || a.offers.length - b.offers.length || load[b.index]! - load[a.index]!;
  for (const root of units.filter(({ index }) => ties[index] !== ORDERED).sort(harderFirst)) {
    if (ties[root.index] !== ORDERED) append(root);
    drain();
  }
  return order;
}
