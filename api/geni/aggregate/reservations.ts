import type { Operation } from '../../../leasing/provisioning/provisioning.ts';
import type { GeniNote } from '../../../leasing/records.ts';
import type { Slice } from '../../../leasing/slice.ts';
import { isFinal } from '../../../leasing/states.ts';
import type { Login } from '../../../model/task.ts';
import { parseUrn } from '../../../model/urn.ts';
import type { Caller } from '../../../service/caller.ts';
import type { Service } from '../../../service/service.ts';
import type { Context } from './call.ts';
import { CallError } from './codes.ts';
import { authorize, type Offered, PRIVILEGES } from './credentials/authorize.ts';
import type { Grant } from './credentials/credential.ts';
import { accepted } from './refusals.ts';

/** What one GENI slice holds here. */
export interface Reservation {
  readonly slice: Slice;
  readonly note: GeniNote;
  /** Stands for everyone who has a credential for the slice. */
  readonly owner: Caller;
}

/** A slice that the caller has proven a right to. */
export interface Permit extends Grant {
  readonly reservation: Reservation | undefined;
}

/** Changes a slice's note under the ledger's lock, so that calls which overlap lose nothing of each other's. */
export async function changeNote(
  { broker }: Service,
  urn: string,
  id: string,
  change: Omit<GeniNote, 'id'> | undefined,
): Promise<void> {
  await broker.notes.change(async (reader) => {
    const stored = await reader.get('aggregate', urn);
    const own = stored?.id === id ? stored : undefined;
    return {
      notes: change || own ? [{ kind: 'aggregate', key: urn, value: change && { ...own, ...change, id } }] : [],
    };
  });
}

export const reservationOf = (slice: Slice, note: GeniNote): Reservation => ({
  slice,
  note,
  owner: { name: slice.owner, role: 'user' },
});

/** The only way from a call's URNs to a lease, so no call can reach one without a credential for it. */
export async function permit(
  { service, roots, caller }: Context,
  urns: readonly string[],
  credentials: readonly Offered[],
  privileges: readonly string[] = PRIVILEGES.use,
): Promise<Permit> {
  const urn = await sliceUrnOf(service, urns);
  const grant = authorize(credentials, { caller, slice: { urn, privileges } }, roots, service.broker.now());
  return { ...grant, reservation: await find(service, urn) };
}

async function sliceUrnOf({ broker }: Service, urns: readonly string[]): Promise<string> {
  const named = urns.map((urn) => parseUrn(urn));
  const [first = ''] = urns;
  if (urns.length === 1 && named[0]?.type === 'slice') return first;
  const [id, ...others] = new Set(named.map((urn) => (urn?.type === 'sliver' ? urn.name.split(':')[0] : undefined)));
  if (id === undefined || others.length > 0) {
    throw new CallError('badArguments', 'Give one slice URN, or the URNs of slivers in one slice.');
  }
  const name = (await broker.get(id))?.name;
  if (name === undefined) throw new CallError('searchFailed', `There is no sliver ${first}.`);
  return name;
}

async function find({ broker }: Service, urn: string): Promise<Reservation | undefined> {
  const live = await broker.findByName(urn);
  const note = await broker.notes.get('aggregate', urn);
  const slice = live ?? (note && (await broker.get(note.id)));
  // A lease that a program gave the same name, with an owner of its own, is not this slice's.
  if (!slice || slice.state === 'closed' || !parseUrn(slice.owner)) return undefined;
  // Once its credential has expired, an authority may give the URN to other people.
  if ((slice.notAfter ?? 0) <= broker.now()) return undefined;
  return reservationOf(slice, note?.id === slice.id ? note : { id: slice.id });
}

/** The reservation, unless there is none or its time is over. One that has failed is still there to be looked at. */
export function present({ target, reservation }: Permit): Reservation {
  if (!reservation) throw new CallError('searchFailed', `${target} has no slivers here.`);
  const { state } = reservation.slice;
  if (!isFinal(state) || state === 'failed') return reservation;
  const what = state === 'lapsed' ? 'were not provisioned in time' : 'have expired';
  throw new CallError('expired', `The slivers of ${target} ${what}.`);
}

/** A shutdown holds until the slice is started again through the HTTP API, or its lease ends. */
export async function isShutDown({ broker }: Service, { slice, note }: Reservation): Promise<boolean> {
  if (!note.shutDown || isFinal(slice.state)) return false;
  return (await broker.provisioning.intentOf(slice.id)).stopped;
}

/** Starts, stops or restarts the nodes. A shutdown that is made meanwhile wins. */
export async function operate(
  service: Service,
  urn: string,
  { slice, owner }: Reservation,
  operation: Operation,
  logins?: readonly Login[],
): Promise<void> {
  const { provisioning, broker, federation } = service;
  accepted(await provisioning.operate(owner, slice.id, operation, logins), federation.substrate);
  const note = await broker.notes.get('aggregate', urn);
  if (note?.id !== slice.id || !note.shutDown) return;
  await provisioning.operate(owner, slice.id, 'stop');
  await refuseIfShutDown(service, reservationOf(slice, note));
}

export async function refuseIfShutDown(service: Service, reservation: Reservation): Promise<void> {
  if (!(await isShutDown(service, reservation))) return;
  throw new CallError('unavailable', "The slice has been shut down. Ask the aggregate's operator.");
}
