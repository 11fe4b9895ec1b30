import { isFree, type PendingLink, type Problem, staysApart, type Unit } from '../problem.ts';

/** Only the latest neighbours compete to be next. That keeps this linear, and keeps each site's share connected. */
const WINDOW = 32;
/**
 * How all of a unit's links count, beside those to what is placed already. Units that stay apart go hardest first.
 * Others fill one site after another, so the next is the one that leaves the fewest links hanging. Both weights were
 * fitted with those of `prices.ts`.
 */
const OWN_WEIGHT = { apart: 0.3, packed: -0.5 };
const ORDERED = Number.NEGATIVE_INFINITY;

const weightOf = (link: PendingLink): number => 1 + link.limits.bandwidth;

/** Hosts are packed best if the choosiest and largest nodes come first. */
function byBulk(a: Unit, b: Unit): number {
  const more = (of: (unit: Unit) => number | undefined): number => (of(b) ?? 0) - (of(a) ?? 0);
  return (
    more(({ tenant, node }) => Number(Boolean(tenant?.hosts ?? tenant?.together ?? node.hardwareType))) ||
    more(({ node }) => node.components?.length) ||
    more(({ size }) => size.cores) ||
    more(({ size }) => size.memory)
  );
}

/**
 * The order in which to place units. Those with no choice of site go first. After them always comes the unit that has
 * the most bandwidth to those before it, so that a bad choice shows soon. Where none has any, the hardest goes next.
 * `chance` shakes the order.
 */
export function placingOrder({ units, links }: Problem, chance: () => number = () => 0): Unit[] {
  const order: Unit[] = [];
  const load = units.map((unit) => unit.links.reduce((all, link) => all + weightOf(link), 0) * (1 + chance()));
  const ties = units.map((unit) => OWN_WEIGHT[staysApart(unit) ? 'apart' : 'packed'] * load[unit.index]!);
  const isMet = links.map(() => false);
  const frontier: Unit[] = [];
  const pull = (others: readonly Unit[], weight: number): void => {
    for (const other of others) {
      if (ties[other.index] === ORDERED) continue;
      ties[other.index]! += weight;
      if (other !== frontier.at(-1)) frontier.push(other);
    }
  };
  const meet = (link: PendingLink): void => {
    if (!isMet[link.index]) pull(link.units, weightOf(link));
    isMet[link.index] = true;
  };
  const append = (unit: Unit): void => {
    const wasPulled = ties[unit.index] === Number.POSITIVE_INFINITY;
    ties[unit.index] = ORDERED;
    if (unit.pending.length > 0) order.push(unit);
    for (const link of unit.links) meet(link);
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

  const bulkiestFirst = units.some(({ tenant }) => tenant) ? units.toSorted(byBulk) : units;
  for (const unit of bulkiestFirst) if (!isFree(unit)) append(unit);
  for (const link of links) if (link.stitches.length > 0) meet(link);
  drain();
  const harderFirst = (a: Unit, b: Unit): number =>
    b.pending.length - a.pending.length || a.pools.length - b.pools.length || load[b.index]! - load[a.index]!;
  for (const root of bulkiestFirst.filter(({ index }) => ties[index] !== ORDERED).sort(harderFirst)) {
    if (ties[root.index] !== ORDERED) append(root);
    drain();
  }
  return order;
}
