import { infeasible } from '../../embedder/algebra/arithmetic.ts';
import { Holdings } from '../../embedder/algebra/holdings.ts';
import { remainingDomains } from '../../embedder/algebra/remaining.ts';
import type { Stock } from '../../embedder/algebra/stock.ts';
import { claimsOf } from '../../embedder/claims.ts';
import { embed } from '../../embedder/embed.ts';
import { Substrate } from '../../embedder/substrate.ts';
import { unadvertised } from '../../embedder/verify/advertised.ts';
import type { Plan, Refusal } from '../../model/plan.ts';
import type { Description } from '../../ontology/description.ts';
import { withProviderClasses } from '../../reasoner/inference/own-terms.ts';
import { kindOf } from '../../reasoner/kind.ts';
import { KnowledgeBase } from '../../reasoner/knowledge-base.ts';
import { readRequest } from '../../reasoner/read-request.ts';
import type { Rules } from '../../reasoner/validation/rules.ts';
import { withDerivedClasses } from '../federation-graphs/derived.ts';
import { readManifest } from '../manifest/read-manifest.ts';
import { readStock } from './stock-graph.ts';

/** What can be taken from an advertisement: a request, a manifest, a plan, or another advertisement. */
export type Operand = Description | Plan;

export interface AlgebraOptions {
  readonly rules?: Rules;
  /** Search steps for embedding a request. */
  readonly budget?: number;
}

export function invalid(code: string, element: string, message: string): Refusal {
  return { outcome: 'invalid', reasons: [{ code, message, element }], warnings: [] };
}

/** What some advertisements offer, and the knowledge base that they make. */
export interface Offer {
  readonly stock: Stock;
  readonly knowledge: KnowledgeBase;
}

export function offerOf(advertisements: readonly Description[], { rules }: AlgebraOptions): Offer | Refusal {
  const knowledge = new KnowledgeBase(rules);
  const repeats = new Set(advertisements.map(({ name }) => name)).size < advertisements.length;
  const publication = knowledge.prepare(
    advertisements.map((description, index) => [
      repeats ? `${index + 1}-${description.name}` : description.name,
      description,
    ]),
  );
  if (publication.reasons.length > 0) return { outcome: 'invalid', reasons: publication.reasons, warnings: [] };
  publication.commit();
  if (knowledge.domains.length === 0) {
    const name = advertisements[0]?.name ?? 'The input';
    return invalid('not-an-advertisement', name, `${name} advertises no domain.`);
  }
  const stated = advertisements.flatMap(({ graph }) => graph);
  return { stock: readStock(knowledge.domains, stated), knowledge };
}

export function isRequest(part: Operand): part is Description {
  return 'graph' in part && kindOf(part.graph) === 'request';
}

/** What a part holds of a stock. A request holds what its plan would. */
export function holdingsOf({ stock, knowledge }: Offer, part: Operand, options: AlgebraOptions): Holdings | Refusal {
  if (!('graph' in part)) return holdingsOfPlan(stock.whole, part);
  const kind = kindOf(part.graph);
  if (kind === 'manifest') return holdingsOfPlan(stock.whole, readManifest(part));
  if (kind === 'advertisement') {
    const share = offerOf([part], options);
    return 'outcome' in share ? share : Holdings.ofStock(share.stock);
  }
  if (kind !== 'request')
    return invalid('not-a-part', part.name, `${part.name} is no request, manifest or advertisement.`);
  const reading = readRequest({ ...part, graph: withProviderClasses(part.graph, knowledge.classes) }, options.rules);
  if (reading.outcome === 'invalid') return reading;
  // On the domains as advertised, so that it is the plan that embedding the request on that advertisement gives.
  const { substrate } = withDerivedClasses(knowledge, new Substrate(remainingDomains(stock)));
  const plan = embed(substrate, reading.request, { budget: options.budget });
  return plan.outcome === 'embedded' ? holdingsOfPlan(stock.whole, plan) : plan;
}

/** A plan may have been made for other advertisements, so its pools, ports and tags must be on offer here. */
function holdingsOfPlan(whole: Substrate, plan: Plan): Holdings | Refusal {
  const lacks = new Map(unadvertised(whole, plan).map((reason) => [reason.message, reason]));
  const reasons = [...lacks.values()].map((reason) => ({
    ...reason,
    code: 'not-advertised',
    message: reason.message.replace(/no longer(?= advertised\.$)/, 'not'),
  }));
  return reasons.length > 0 ? infeasible(reasons) : Holdings.ofClaims(claimsOf(whole, plan));
}
