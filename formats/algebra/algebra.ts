import * as arithmetic from '../../embedder/algebra/arithmetic.ts';
import { split as splitStock } from '../../embedder/algebra/split.ts';
import type { Stock } from '../../embedder/algebra/stock.ts';
import type { Refusal } from '../../model/plan.ts';
import type { Description, Graph } from '../../ontology/description.ts';
import { type AlgebraOptions, holdingsOf, invalid, isRequest, type Operand, offerOf, stockOf } from './operands.ts';
import { stockGraph } from './stock-graph.ts';

export type { AlgebraOptions, Operand };

/** The documents of one offer. A domain may span several of them. */
export type Advertisements = readonly Description[];

export type Calculated = { readonly outcome: 'calculated'; readonly graph: Graph } | Refusal;
export type Divided = { readonly outcome: 'calculated'; readonly share: Graph; readonly rest: Graph } | Refusal;
export type Fit = { readonly outcome: 'fits' } | Refusal;

function calculated(result: Stock | Refusal): Calculated {
  return 'outcome' in result ? result : { outcome: 'calculated', graph: stockGraph(result) };
}

function withPart(
  operation: typeof arithmetic.add,
  ads: Advertisements,
  part: Operand,
  options: AlgebraOptions,
): Stock | Refusal {
  const offer = offerOf(ads, options);
  if ('outcome' in offer) return offer;
  const holdings = holdingsOf(offer, part, options);
  return 'outcome' in holdings ? holdings : operation(offer.stock, holdings);
}

/** Whether all of `part` is free. */
export function fits(ads: Advertisements, part: Operand, options: AlgebraOptions = {}): Fit {
  const result = withPart(arithmetic.subtract, ads, part, options);
  return 'outcome' in result ? result : { outcome: 'fits' };
}

/** What remains once `part` is taken. */
export function subtract(ads: Advertisements, part: Operand, options: AlgebraOptions = {}): Calculated {
  return calculated(withPart(arithmetic.subtract, ads, part, options));
}

/** Releases what `subtract` or `split` took. */
export function add(ads: Advertisements, part: Operand, options: AlgebraOptions = {}): Calculated {
  if (isRequest(part)) {
    return invalid('not-a-part', part.name, 'A request does not say what it was given. Add its manifest or its plan.');
  }
  return calculated(withPart(arithmetic.add, ads, part, options));
}

/** A share of about `fraction` of everything, for another broker, and the rest. They have nothing in common. */
export function split(ads: Advertisements, fraction: number, options: AlgebraOptions = {}): Divided {
  if (!(fraction >= 0 && fraction <= 1))
    return invalid('bad-share', `${fraction}`, 'A share is a fraction from 0 to 1.');
  const stock = stockOf(ads, options);
  if ('outcome' in stock) return stock;
  const { share, rest } = splitStock(stock, fraction);
  return { outcome: 'calculated', share: stockGraph(share), rest: stockGraph(rest) };
}

/** One advertisement of all that several offer: different domains, or shares of the same ones. */
export function merge(pools: readonly Advertisements[], options: AlgebraOptions = {}): Calculated {
  // By halves, so that many offers do not cost their square.
  const mergeAll = (some: readonly Advertisements[]): Stock | Refusal => {
    if (some.length <= 1) return stockOf(some[0] ?? [], options);
    const first = mergeAll(some.slice(0, some.length >> 1));
    if ('outcome' in first) return first;
    const second = mergeAll(some.slice(some.length >> 1));
    return 'outcome' in second ? second : arithmetic.merge(first, second);
  };
  return calculated(mergeAll(pools));
}

/** Each domain with only what planning needs. */
export function abstract(ads: Advertisements, options: AlgebraOptions = {}): Calculated {
  return calculated(stockOf(ads, options));
}
