import { type Denial, isDenial } from '../../../../leasing/denial.ts';
import type { Slice } from '../../../../leasing/slice.ts';
import { isFinal } from '../../../../leasing/states.ts';
import { compact } from '../../../../model/collections.ts';
import type { Term } from '../../../../model/request.ts';
import { bookingOf } from '../../../../service/slices/slices.ts';
import { explained } from '../../../../service/work/reading.ts';
import { reasonText } from '../../reason-text.ts';
import type { Context, Options } from '../call.ts';
import { CallError } from '../codes.ts';
import { isNextLeg, legOf } from '../legs.ts';
import { accepted, codeOf } from '../refusals.ts';
import { changeNote, type Permit, type Reservation, refuseIfShutDown, reservationOf } from '../reservations.ts';

/** Books a ticket for all of the request that lies in the federation, or for nothing. */
export async function allocate(
  { service, caller }: Context,
  { target, expires, reservation }: Permit,
  rspec: string,
  options: Options,
): Promise<Reservation> {
  const { broker, federation, planner } = service;
  const held = reservation && !isFinal(reservation.slice.state) ? reservation : undefined;
  if (held) await refuseIfShutDown(service, held);
  const leg = legOf(rspec);
  const legs = leg === undefined ? [] : [...(held?.note.legs ?? []), leg];

  async function attempt(firm?: readonly string[]): Promise<Slice | Denial> {
    const reading = await planner.readLocalPart({ rspec, firm });
    if (reading.outcome === 'invalid') return explained(reading);
    const booking = bookingOf(reading);
    if (held && !isNextLeg(held, leg, booking.request)) {
      throw new CallError('alreadyExists', `${target} has slivers here already. Delete them first.`);
    }
    const request = { ...booking.request, term: termOf(booking.request.term, options, reading.expires, broker.now()) };
    const result = await (held
      ? broker.modify(held.slice.id, { ...booking, basedOn: held.slice.document })
      : broker.book({ ...booking, request, owner: caller, name: target, notAfter: expires, redeem: false }));
    return isDenial(result) ? explained(result, reading) : result;
  }

  let result = await attempt();
  // Refused a tag, stitcher tries others only at the aggregate that it is calling. The rest must wait for their turn.
  if (leg !== undefined && isDenial(result) && codeOf(result) === 'vlanUnavailable') result = await attempt(legs);
  const slice = accepted(result, federation.substrate);
  const note = { id: slice.id, legs };
  await changeNote(service, target, slice.id, { legs });
  return reservationOf(slice, note);
}

/** A GENI client never sees the plan, so the reply that books it has its warnings, before any other `note`. */
export function withWarnings({ slice }: Reservation, note: string | undefined): string {
  return [...[...slice.warnings, ...slice.plan.warnings].map(reasonText), note].filter(Boolean).join('\n');
}

/** The call's options come first. A saved RSpec's `expires` is often long past, and then asks for nothing. */
function termOf(stated: Term, options: Options, expires: number | undefined, now: number): Term {
  const { geni_start_time: start, geni_end_time: asked } = options;
  const begins = Math.max(now, start ?? stated.start ?? now);
  if (asked !== undefined && asked <= begins) {
    throw new CallError('outOfRange', 'geni_end_time must be in the future, and after the start.');
  }
  const hasEnd = (stated.end ?? stated.duration) !== undefined;
  const end = asked ?? (!hasEnd && expires !== undefined && expires > begins ? expires : undefined);
  return { ...stated, ...compact({ start, end }) };
}
