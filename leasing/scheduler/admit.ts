import { claimsOf } from '../../embedder/claims.ts';
import { formatTime } from '../../model/units.ts';
import type { Lease } from '../lease.ts';
import type { Proposal, Submission } from './propose.ts';
import { applyMoves } from './relocation.ts';
import type { Scheduler } from './scheduler.ts';

/** What the caller adds to a proposal to make a lease of type `L`. */
export type Identity<L extends Lease> = Omit<L, keyof Lease> & Pick<Lease, 'id' | 'owner' | 'position'> & Submission;

/** Books a proposal as a ticket. Nothing may have changed since it was proposed. */
export function admit<L extends Lease>(scheduler: Scheduler<L>, identity: Identity<L>, proposal: Proposal<L>): L {
  const { wanted, plan, run, transfer, victims = [] } = proposal;
  const { now, world } = scheduler;
  for (const victim of victims) {
    const detail = `To be suspended by ${formatTime(victim.run.end)}, for a reservation.`;
    scheduler.apply(victim.lease, 'preempt', { run: victim.run }, { detail });
  }
  applyMoves(scheduler, proposal.moves);
  const term = run ?? wanted;
  const ticket: Omit<Lease, 'id' | 'owner' | 'position' | 'request'> = {
    kind: wanted.kind,
    state: 'ticketed',
    plan,
    claims: claimsOf(world.substrate, plan),
    duration: term.end - term.start,
    run,
    pastRuns: [],
    transfer,
    redeemBy: now + world.policy.ticketLife,
    notBefore: !run && wanted.start > now ? wanted.start : undefined,
    provisioned: false,
    residue: [],
  };
  return scheduler.store({ ...identity, ...ticket } as Lease as L, { event: 'book', at: now });
}

export function redeem<L extends Lease>(scheduler: Scheduler<L>, ticket: L): L {
  return scheduler.apply(ticket, ticket.run ? 'redeem' : 'enqueue', { redeemBy: undefined });
}
