import type { Plan } from '../model/plan.ts';
import type { Reason } from '../model/reason.ts';
import type { Request } from '../model/request.ts';
import { routedLinks, type TagChoices } from './assembly/links.ts';
import { placedNodes } from './assembly/nodes.ts';
import { claimsOf } from './claims.ts';
import { formulate } from './formulation/formulate.ts';
import { type Kept, keptOf, NOTHING_KEPT } from './formulation/kept.ts';
import { type Booked, combined, Load } from './load.ts';
import { shortages } from './refusal/capacity.ts';
import type { Cause } from './search/answer.ts';
import type { Budget } from './search/budget.ts';
import type { Problem } from './search/problem.ts';
import { search } from './search/search.ts';
import type { Substrate } from './substrate.ts';

/** What a request is embedded against. */
export interface Circumstances {
  readonly substrate: Substrate;
  readonly booked: Booked;
  readonly keep: Plan | undefined;
  readonly failed: ReadonlySet<string>;
}

export interface Solution extends Pick<Plan, 'nodes' | 'links'> {
  readonly outcome: 'embedded';
  readonly choices: TagChoices;
}

export type Failure =
  { readonly outcome: 'infeasible'; readonly reasons: readonly Reason[] } | (Cause & { readonly problem: Problem });

/** Places and routes a request, with nothing said yet of workflows or of why not. */
export function solve(circumstances: Circumstances, request: Request, budget: Budget): Solution | Failure {
  const { substrate, keep, failed } = circumstances;
  const kept = keep ? keptOf(substrate, request, keep, failed) : NOTHING_KEPT;
  const result = solveAround(kept, circumstances, request, budget);
  if (result.outcome !== 'infeasible' || kept.growing.size === 0) return result;
  // A link that gains a member in another site has to change. Try freeing as few as explain the failure.
  const holding = [...kept.growing].filter(([id]) => !cannotHold(id, kept, circumstances, request, budget));
  const freeingSome = solveAround({ ...kept, growing: new Map(holding) }, circumstances, request, budget);
  if (freeingSome.outcome !== 'infeasible' || holding.length === 0) return freeingSome;
  return solveAround({ ...kept, growing: new Map() }, circumstances, request, budget);
}

/** Whether the link's own new ends rule out its old route, even with every other growing link free to change. */
function cannotHold(link: string, kept: Kept, circumstances: Circumstances, request: Request, budget: Budget): boolean {
  const growing = new Map([...kept.growing].filter(([id]) => id === link));
  return solveAround({ ...kept, growing }, circumstances, request, budget).outcome === 'infeasible';
}

function solveAround(
  kept: Kept,
  { substrate, booked, failed }: Circumstances,
  request: Request,
  budget: Budget,
): Solution | Failure {
  const held = { nodes: [...kept.nodes.values()], links: [...kept.settled.values(), ...kept.growing.values()] };
  const load = kept === NOTHING_KEPT ? booked : combined(booked, new Load(claimsOf(substrate, held)));
  const problem = formulate({ substrate, booked: load, failed }, request, kept);
  if (Array.isArray(problem)) return { outcome: 'infeasible', reasons: problem };
  const reasons = shortages(problem);
  if (reasons.length > 0) return { outcome: 'infeasible', reasons };

  const answer = search(problem, budget);
  if (answer.outcome !== 'assigned') return { ...answer, problem };
  const nodes = placedNodes(problem, answer, request, kept);
  return { outcome: 'embedded', nodes, ...routedLinks(problem, answer, request, kept) };
}
