import { managerAt } from '../../../../embedder/rspec/paths.ts';
import type { Substrate } from '../../../../embedder/substrate.ts';
import { isDenial } from '../../../../leasing/denial.ts';
import type { Slice } from '../../../../leasing/slice.ts';
import { isFinal } from '../../../../leasing/states.ts';
import { compact } from '../../../../reasoner/collections.ts';
import type { Request, Term } from '../../../../reasoner/request.ts';
import { aggregateOf } from '../../../../reasoner/rspec/urn.ts';
import { bookingOf } from '../../../slices/slices.ts';
import { explained } from '../../../work/reading.ts';
import type { Context, Options } from '../call.ts';
import { CallError } from '../codes.ts';
import { accepted } from '../refusals.ts';
import { type Permit, type Reservation, refuseIfShutDown, reservationOf, writeNote } from '../reservations.ts';

/** Books a ticket for all of the request that lies in the federation, or for nothing. */
export async function allocate(
  { service, caller }: Context,
  { target, expires, reservation }: Permit,
  rspec: string,
  options: Options,
): Promise<Reservation> {
  const { broker, federation, planner } = service;
  const reading = await planner.readLocalPart(rspec);
  if (reading.outcome === 'invalid') return accepted<never>(explained(reading), federation.substrate);
  const booking = bookingOf(reading);
  const held = reservation && !isFinal(reservation.slice.state) ? reservation : undefined;
  if (held) await refuseIfShutDown(service, held);
  if (held && !isNextLeg(held, booking.request)) {
    throw new CallError('alreadyExists', `${target} has slivers here already. Delete them first.`);
  }

  const request = { ...booking.request, term: termOf(booking.request.term, options, reading.expires, broker.now()) };
  const result = await (held
    ? broker.modify(held.slice.id, { ...booking, basedOn: held.slice.document })
    : broker.book({ ...booking, request, owner: caller, name: target, notAfter: expires, redeem: false }));
  const slice = accepted<Slice>(isDenial(result) ? explained(result, reading) : result, federation.substrate);
  const note = { id: slice.id, legsLeft: (held?.note.legsLeft ?? legsOf(slice, federation.substrate)) - 1 };
  await writeNote(service, target, note);
  return reservationOf(slice, note);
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

/**
 * Stitcher takes each domain for an aggregate, and sends the whole request to every one that a path crosses. The first
 * of those calls books the whole circuit. The others may only bring tags that an aggregate elsewhere chose meanwhile.
 */
function legsOf({ request, plan }: Slice, substrate: Substrate): number {
  if (!request.links.some(({ constraints }) => constraints.via)) return 1;
  const places = [...plan.nodes, ...plan.links.flatMap(({ paths }) => paths.flat())];
  return new Set(places.map(({ domain }) => aggregateOf(managerAt(substrate, domain)))).size;
}

function isNextLeg({ slice, note: { legsLeft = 0 } }: Reservation, request: Request): boolean {
  const outline = (whole: Request): string =>
    JSON.stringify(whole, (key, value) => (['term', 'tags', 'portTags'].includes(key) ? undefined : value));
  return legsLeft > 0 && outline(slice.request) === outline(request);
}
