import { expect } from 'vitest';
import { claimsOf } from '../../embedder/claims.ts';
import { embed } from '../../embedder/embed.ts';
import { IDLE, Load } from '../../embedder/load.ts';
import { follow } from '../../embedder/refusal/follow.ts';
import { Substrate } from '../../embedder/substrate.ts';
import { verify } from '../../embedder/verify/verify.ts';
import { sketchOf } from '../support/builders.js';
import { checkPlan } from '../support/plan-checker.js';

function attempt(domains, request, { beside = [], ...options }) {
  const substrate = new Substrate(domains);
  const booked = beside.length > 0 ? new Load(beside.flatMap((plan) => claimsOf(substrate, plan))) : IDLE;
  const result = embed(substrate, request, { booked, ...options });
  if (result.outcome === 'embedded') expect(verify({ substrate, booked, ...options }, request, result)).toEqual([]);
  return result;
}

/** Embeds, beside any other plans, and checks the result. */
export function planFor(domains, request, options = {}) {
  const plan = attempt(domains, request, options);
  expect(checkPlan(domains, request, plan, options.beside)).toEqual([]);
  return plan;
}

/** The one reason why a request is infeasible. If it suggests something, that is seen to work. */
export function reasonFor(domains, request, options = {}) {
  const refusal = attempt(domains, request, options);
  expect(refusal).toMatchObject({ outcome: 'infeasible', reasons: [{}] });
  const [reason] = refusal.reasons;
  if (reason.suggestion) planFor(domains, follow(request, reason.suggestion), options);
  return reason;
}

export const routesOf = (plan) => plan.links.flatMap(({ paths }) => paths.map(sketchOf));
export const sitesOf = (plan) => plan.nodes.map(({ domain }) => domain.slice(4));

export const SITE = { cores: 8 };
export const PAIR = { a: { in: 'east' }, b: { in: 'west' } };
