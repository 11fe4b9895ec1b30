import type { Refusal } from '../../model/plan.ts';
import type { Reason } from '../../model/reason.ts';
import type { Request } from '../../model/request.ts';
import { slowPoolsReason } from '../formulation/speeds.ts';
import { IDLE } from '../load.ts';
import type { Cause, DeadEnd } from '../search/answer.ts';
import { Budget } from '../search/budget.ts';
import { isFree, type Problem } from '../search/problem.ts';
import { type Circumstances, type Failure, solve } from '../solve.ts';
import { overfullCut, overfullHub } from './bottleneck.ts';
import { unplaced } from './capacity.ts';
import { changed as changedRequest } from './follow.ts';
import { unpacked } from './hosts.ts';
import { noTree } from './no-tree.ts';
import { linksNotApart, notApart } from './not-apart.ts';
import { whyStuck } from './rivalry.ts';
import { Adviser } from './suggest.ts';
import { counted } from './wording.ts';

/** Explaining may cost this much, and some times what the search did. The caller's budget has no say in it. */
const BASE_STEPS = 1_500_000;
const STEPS_PER_SEARCH_STEP = 8;
const STEPS_PER_ELEMENT = 15_000;
const MOST_STEPS = 30_000_000;
/** Whether to try again later is worth steps of its own: with more room there is more to rule out. */
const LEAST_STEPS_WHEN_IDLE = 3_000_000;

const LACK_OF_ROOM = [
  'insufficient-capacity',
  'no-host-large-enough',
  'hosts-fragmented',
  'affinity-unmet',
  'no-common-site',
];

/** Names the bottleneck, tells "never" from "not now", and suggests what would work. */
export function explain(circumstances: Circumstances, request: Request, failure: Failure, searched: Budget): Refusal {
  const elements = request.nodes.length + request.links.length;
  const steps = Math.min(
    MOST_STEPS,
    BASE_STEPS + STEPS_PER_SEARCH_STEP * searched.spent + STEPS_PER_ELEMENT * elements,
  );
  const budget = new Budget(steps);
  if (failure.outcome === 'undecided') {
    const advice = failure.problem.units.some(isFree) ? 'Bind some nodes, or allow more steps.' : 'Allow more steps.';
    const message = `The search took its ${counted(searched.limit, 'step')} and found neither a plan nor proof that there is none. ${advice}`;
    const furthest = budget.attempt(BASE_STEPS, () => diagnose(failure.problem, failure, budget));
    return {
      outcome: 'undecided',
      reasons: [{ code: 'budget-exhausted', message, element: request.id }, ...(furthest ? [furthest] : [])],
      warnings: [],
    };
  }

  const unexplained = {
    code: 'no-embedding',
    message: 'No placement and routes meet all that the request asks.',
    element: request.id,
  };
  const found =
    'reasons' in failure
      ? failure.reasons
      : [budget.attempt(steps / 2, () => diagnose(failure.problem, failure, budget)) ?? unexplained];
  const trial = (changed: Request): ReturnType<typeof solve> | undefined =>
    budget.isSpent ? undefined : budget.attempt(steps / 4, () => solve(circumstances, changed, budget));

  const slow = LACK_OF_ROOM.includes(found[0]?.code ?? '')
    ? slowPoolsReason(circumstances.substrate, request)
    : undefined;
  const slower = slow && trial(changedRequest(request, slow.element, { bandwidth: Number(slow.free) }));
  const reasons = slow && slower?.outcome === 'embedded' ? [slow] : found;

  const isIdle = circumstances.booked === IDLE && circumstances.failed.size === 0;
  const idle: Circumstances = { ...circumstances, booked: IDLE, failed: new Set() };
  const own = new Budget(Math.max(steps / 4, LEAST_STEPS_WHEN_IDLE));
  const whenIdle = isIdle ? 'infeasible' : own.attempt(own.limit, () => solve(idle, request, own))?.outcome;
  // No amount of room would bring its ends together, so it is no shortage.
  if (found[0]?.code === 'protected-tree' && whenIdle !== 'embedded')
    return { outcome: 'invalid', reasons: found, warnings: [] };
  const timing = whenIdle && whenIdle !== 'undecided' && { retryable: whenIdle === 'embedded' };
  const adviser = new Adviser(circumstances.substrate, request, (changed) => {
    const result = trial(changed);
    return result?.outcome === 'embedded' ? result : undefined;
  });
  return {
    outcome: 'infeasible',
    reasons: adviser.advise(reasons.map((reason) => ({ ...reason, ...timing }))),
    warnings: [],
  };
}

/** With a choice of sites, that one of them is cut off says little: the cause is what stops the others. */
const CUT_OFF = ['no-route', 'no-common-tag', 'producer-conflict'];

function diagnose(problem: Problem, { deadEnds }: Cause, budget: Budget): Reason | undefined {
  let first: Reason | undefined;
  for (const deadEnd of deadEnds) {
    const reason = reasonFor(problem, deadEnd, budget);
    if (!CUT_OFF.includes(reason.code)) return reason;
    first ??= reason;
  }
  return first;
}

function reasonFor(problem: Problem, deadEnd: DeadEnd, budget: Budget): Reason {
  switch (deadEnd.kind) {
    case 'unit':
      return unplaced(problem, deadEnd.unit, deadEnd.shortfall);
    case 'hosts':
      return unpacked(problem, deadEnd.unit.node.id);
    case 'leg':
      return whyStuck(problem, deadEnd, budget);
    case 'link':
      return noTree(deadEnd);
    case 'apart':
      return notApart(problem, deadEnd.legs, budget);
    case 'apart-links':
      return linksNotApart(deadEnd.links);
    case 'hub':
      return overfullHub(problem.substrate, deadEnd.hub);
    case 'cut':
      return overfullCut(problem.substrate, deadEnd.bottleneck);
  }
}
