import * as arithmetic from '../../embedder/algebra/arithmetic.ts';
import { split as splitStock } from '../../embedder/algebra/split.ts';
import type { Stock } from '../../embedder/algebra/stock.ts';
import type { Refusal } from '../../model/plan.ts';
import type { Description, Graph } from '../../ontology/description.ts';
import { classesGraph, type ProviderClasses } from '../../reasoner/inference/own-terms.ts';
import { type AlgebraOptions, holdingsOf, invalid, isRequest, type Operand, offerOf } from './operands.ts';
import { stockGraph } from './stock-graph.ts';

export type { AlgebraOptions, Operand };

/** The documents of one offer. A domain may span several of them. */
export type Advertisements = readonly Description[];

export type Calculated = { readonly outcome: 'calculated'; readonly graph: Graph } | Refusal;
export type Divided = { readonly outcome: 'calculated'; readonly share: Graph; readonly rest: Graph } | Refusal;
export type Fit = { readonly outcome: 'fits' } | Refusal;

/** A stock, and the sizes and classes that its providers define. */
interface Result {
  readonly stock: Stock;
  readonly classes: ProviderClasses;
}

function resultOf(stock: Stock | Refusal, classes: ProviderClasses): Result | Refusal {
  return 'outcome' in stock ? stock : { stock, classes };
}

function graphOf({ stock, classes }: Result): Graph {
  const graph = stockGraph(stock);
  const described = new Set(graph.map(({ subject }) => subject.id));
  const missing = Object.keys(classes).filter((id) => !described.has(id));
  return graph.concat(classesGraph(classes, missing.sort()));
}

function calculated(result: Result | Refusal): Calculated {
  return 'outcome' in result ? result : { outcome: 'calculated', graph: graphOf(result) };
}

function whole(ads: Advertisements, options: AlgebraOptions): Result | Refusal {
  const offer = offerOf(ads, options);
  return 'outcome' in offer ? offer : resultOf(offer.stock, offer.knowledge.classes);
}

function withPart(
  operation: typeof arithmetic.add,
  ads: Advertisements,
  part: Operand,
  options: AlgebraOptions,
): Result | Refusal {
  const offer = offerOf(ads, options);
  if ('outcome' in offer) return offer;
  const holdings = holdingsOf(offer, part, options);
  return 'outcome' in holdings ? holdings : resultOf(operation(offer.stock, holdings), offer.knowledge.classes);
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
  const all = whole(ads, options);
  if ('outcome' in all) return all;
  const { share, rest } = splitStock(all.stock, fraction);
  return { outcome: 'calculated', share: graphOf({ ...all, stock: share }), rest: graphOf({ ...all, stock: rest }) };
}

/** One advertisement of all that several offer: different domains, or shares of the same ones. */
export function merge(pools: readonly Advertisements[], options: AlgebraOptions = {}): Calculated {
  // By halves, so that many offers do not cost their square.
  const mergeAll = (some: readonly Advertisements[]): Result | Refusal => {
    if (some.length <= 1) return whole(some[0] ?? [], options);
    const first = mergeAll(some.slice(0, some.length >> 1));
    if ('outcome' in first) return first;
    const second = mergeAll(some.slice(some.length >> 1));
    if ('outcome' in second) return second;
    return resultOf(arithmetic.merge(first.stock, second.stock), { ...second.classes, ...first.classes });
  };
  return calculated(mergeAll(pools));
}

/** Each domain with only what planning needs. */
export function abstract(ads: Advertisements, options: AlgebraOptions = {}): Calculated {
  return calculated(whole(ads, options));
}
