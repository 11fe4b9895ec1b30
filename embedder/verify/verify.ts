import { elementsOf } from '../../model/paths.ts';
import type { Plan } from '../../model/plan.ts';
import type { Reason } from '../../model/reason.ts';
import type { Request } from '../../model/request.ts';
import { formatBandwidth } from '../../model/units.ts';
import { claimsOf, limitOf, overdrawn } from '../claims.ts';
import { type Booked, type Claim, claimsBeyond, isDirection } from '../load.ts';
import type { Substrate } from '../substrate.ts';
import { unadvertised } from './advertised.ts';
import { outOfClass } from './classes.ts';
import { unmetWishes } from './requested.ts';

/** What a plan is judged against. */
export interface Conditions {
  readonly substrate: Substrate;
  /** What others hold during the plan's term. */
  readonly booked: Booked;
  /** The ids of failed domains, hosts and ports. */
  readonly failed?: ReadonlySet<string> | undefined;
  /** The plan that this one replaces. What runs may stay, even if the advertisements no longer offer it. */
  readonly keep?: Plan | undefined;
}

/** Every way in which a plan falls short of its request, the advertisements, or the room that others leave. */
export function verify(conditions: Conditions, request: Request, plan: Plan): Reason[] {
  return [...shortfalls(conditions, request, plan), ...unmetWishes(conditions.substrate, request, plan)];
}

/** The part of `verify` that can change after a plan was made, while its request stays the same. */
export function shortfalls(conditions: Conditions, request: Request, plan: Plan): Reason[] {
  const { substrate, booked, failed, keep } = conditions;
  const lacksOf = (one: Plan): Reason[] => [
    ...unadvertised(substrate, one, request),
    ...outOfClass(substrate, request, one),
  ];
  const excused = new Set(keep && lacksOf(keep).map(({ message }) => message));
  const gone = lacksOf(plan).filter(({ message }) => !excused.has(message));
  if (gone.length > 0) return gone;
  const down = failed?.size ? elementsOf(plan).find((element) => failed.has(element)) : undefined;
  if (down)
    return [
      {
        code: substrate.hosts.of(down) ? 'host-failed' : 'domain-failed',
        message: `${down} has failed.`,
        element: down,
      },
    ];
  const short = overdrawn(substrate, booked, claimsOf(substrate, plan));
  const held = keep && short.length > 0 ? claimsOf(substrate, keep) : [];
  return claimsBeyond(short, held).map((claim) => overcommitted(substrate, claim));
}

function overcommitted(substrate: Substrate, claim: Claim): Reason {
  const { measure, on } = claim;
  if (measure === 'tag')
    return { code: 'overcommitted', message: `Tag ${claim.tag} is booked more than once on ${on}.`, element: on };
  const limit = limitOf(substrate, measure, on);
  const shown = measure === 'bandwidth' || isDirection(measure) ? formatBandwidth(limit) : limit;
  const message = `More is booked in ${measure} on ${on} than the ${shown} that is now advertised.`;
  return { code: 'overcommitted', message, element: on };
}
