import { addTo, reachable } from '../../../model/collections.ts';
import type { RoutedHop, Stretch } from './hops.ts';

/** For each hop, the hop that it takes its tag from. A hop with no entry waits for nothing. */
export type Imports = ReadonlyMap<RoutedHop, RoutedHop>;

/** Who had best choose a stretch's tag: one that takes nobody's, then a producer that cannot translate. */
function reluctance({ domain }: RoutedHop): number {
  return domain.acceptsLabels ? 1 + (domain.producesLabels ? 0 : 2) + (domain.translates ? 1 : 0) : 0;
}

/**
 * A client reserves a whole aggregate at once, so the order among aggregates must have no cycle, across all links. Each
 * stretch's tag spreads outward from one aggregate. Undefined if every choice of it would close a cycle.
 */
export class ReservationOrder {
  readonly #waitsFor = new Map<string, string[]>();

  order({ hops }: Stretch): Imports | undefined {
    const sources = hops.toSorted((a, b) => reluctance(a) - reluctance(b));
    for (const source of sources[0]?.domain.acceptsLabels ? sources : sources.slice(0, 1)) {
      const at = hops.indexOf(source);
      const imports = new Map([...spread(hops.slice(at)), ...spread(hops.slice(0, at + 1).reverse())]);
      if (this.#add(imports)) return imports;
    }
    return undefined;
  }

  #add(imports: Imports): boolean {
    const added: string[] = [];
    for (const [{ aggregate }, { aggregate: awaited }] of imports) {
      if (this.#waitsFor.get(aggregate)?.includes(awaited)) continue;
      if (reachable([awaited], (from) => this.#waitsFor.get(from) ?? []).has(aggregate)) {
        for (const waiting of added) this.#waitsFor.get(waiting)?.pop();
        return false;
      }
      addTo(this.#waitsFor, aggregate, awaited);
      added.push(aggregate);
    }
    return true;
  }
}

/** Every hop imports from the nearest hop before it in another aggregate. */
function spread(hops: readonly RoutedHop[]): [RoutedHop, RoutedHop][] {
  return hops.flatMap((hop, index) => {
    const source = hops.slice(0, index).findLast(({ aggregate }) => aggregate !== hop.aggregate);
    return source ? [[hop, source] as [RoutedHop, RoutedHop]] : [];
  });
}
