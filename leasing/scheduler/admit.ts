import { claimsOf } from '../../embedder/claims.ts';
import { formatTime } from '../../model/units.ts';
import type { Lease } from '../lease.ts';
import type { Application, Offer } from './offer.ts';
import { applyMoves } from './relocation.ts';
import type { Turn } from './turn.ts';

/** What the caller adds to an offer to make a lease of type `L`. */
export type Identity<L extends Lease> = Omit<L, keyof Lease> & Pick<Lease, 'id' | 'owner' | 'position'> & Application;

/** Books an offer of this turn as a ticket. */
export function admit<L extends Lease>(turn: Turn<L>, identity: Identity<L>, offer: Offer<L>): L {
  const { wanted, plan, run, transfer, victims = [] } = offer;
  const { now, world } = turn;
  for (const victim of victims) {
    const detail = `To be suspended by ${formatTime(victim.run.end)}, for a reservation.`;
    turn.apply(victim.lease, 'preempt', { run: victim.run }, { detail });
  }
  applyMoves(turn, offer.moves);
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
  return turn.store({ ...identity, ...ticket } as Lease as L, { event: 'book', at: now });
}

export function redeem<L extends Lease>(turn: Turn<L>, ticket: L): L {
  return turn.apply(ticket, ticket.run ? 'redeem' : 'enqueue', { redeemBy: undefined });
}
