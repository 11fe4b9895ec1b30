import { isDenial } from '../../../../leasing/denial.ts';
import { isFinal } from '../../../../leasing/states.ts';
import type { Login } from '../../../../model/task.ts';
import { formatSeconds } from '../../../../model/units.ts';
import type { Service } from '../../../../service/service.ts';
import { CallError } from '../codes.ts';
import { accepted } from '../refusals.ts';
import { changeNote, operate, type Permit, present, type Reservation, refuseIfShutDown } from '../reservations.ts';

interface Provision {
  readonly logins: readonly Login[];
  /** Version 3 leaves the nodes down until `geni_start`. */
  readonly stopped: boolean;
  readonly end?: number;
}

/** Redeems the ticket. A slice that is provisioned already is left as it is, so the call can be repeated. */
export async function provision(service: Service, permit: Permit, { logins, stopped, end }: Provision): Promise<void> {
  const { broker, federation } = service;
  const reservation = await changeable(service, permit);
  const { slice } = reservation;
  if (slice.state !== 'ticketed') return;
  await operate(service, permit.target, reservation, stopped ? 'stop' : 'start', logins);
  const limits = { end: end && Math.min(end, permit.expires), notAfter: permit.expires };
  accepted(await broker.redeem(slice.id, limits), federation.substrate);
}

/** Moves the end of a lease, or the lapse of a ticket. With `isAlap`, as far toward that time as can be had. */
export async function renew(service: Service, permit: Permit, time: number, isAlap = false): Promise<void> {
  const { broker, federation } = service;
  const { slice } = await changeable(service, permit);
  const { expires: notAfter } = permit;
  if (time <= broker.now()) throw new CallError('outOfRange', `${formatSeconds(time)} is in the past.`);
  if (time > notAfter && !isAlap) {
    const message = `Slivers cannot outlast their credential, which expires at ${formatSeconds(notAfter)}.`;
    throw new CallError('outOfRange', `${message} Renew the slice first.`);
  }
  const end = Math.min(time, notAfter);
  const isTicket = slice.state === 'ticketed';
  if (!isTicket || (slice.run && end > slice.run.end)) {
    let result = await broker.renew(slice.id, { end, notAfter });
    const latest = isDenial(result) && result.reasons.find(({ code }) => code === 'cannot-renew')?.free;
    if (isAlap && latest) result = await broker.renew(slice.id, { end: Date.parse(`${latest}`), notAfter });
    accepted(result, federation.substrate);
  }
  if (isTicket) accepted(await broker.extendTicket(slice.id, end), federation.substrate);
}

/** Deleting nothing is no fault: clients delete after every failure, in case something was left. */
export async function remove(service: Service, { target, reservation }: Permit): Promise<void> {
  if (!reservation) return;
  await refuseIfShutDown(service, reservation);
  const { slice, owner } = reservation;
  accepted(await service.slices.close(owner, slice.id), service.federation.substrate);
  if (isFinal(slice.state)) await changeNote(service, target, slice.id, undefined);
}

/** Takes the nodes down, and keeps the booking for the operator to look into. */
export async function shutDown(service: Service, permit: Permit): Promise<void> {
  const { slice, owner } = present(permit);
  if (isFinal(slice.state)) return;
  await changeNote(service, permit.target, slice.id, { shutDown: true });
  accepted(await service.provisioning.operate(owner, slice.id, 'stop'), service.federation.substrate);
}

export async function changeable(service: Service, permit: Permit): Promise<Reservation> {
  const reservation = present(permit);
  await refuseIfShutDown(service, reservation);
  // The operator has lifted that shutdown, and stopping the slice must not bring it back.
  if (reservation.note.shutDown) await changeNote(service, permit.target, reservation.slice.id, { shutDown: false });
  const { state, reasons } = reservation.slice;
  if (state === 'failed')
    throw new CallError('refused', `The slivers have failed. ${reasons[0]?.message ?? ''}`.trim());
  return reservation;
}
