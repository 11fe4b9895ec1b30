import type { Connection } from '../../formats/nsi/connection.ts';
import { NsiError } from '../../formats/nsi/errors.ts';
import { dataPlaneStatus, exception, field } from '../../formats/nsi/write-messages.ts';
import type { Progress } from '../../leasing/provisioning/progress.ts';
import type { Slice } from '../../leasing/slice.ts';
import type { LeaseState } from '../../leasing/states.ts';
import { elementsOf } from '../../model/paths.ts';
import type { Agent } from './agent.ts';
import { giveBack } from './changes.ts';
import type { Update } from './update.ts';

interface Trouble {
  readonly event: 'activateFailed' | 'deactivateFailed' | 'dataplaneError' | 'forcedEnd';
  readonly text: string;
}

/**
 * Compares a connection with its slice and with what controllers have recorded, and gives the edit that tells the
 * requester of each difference. It works from states and not from events, so nothing is missed while no server runs.
 */
export async function watch(agent: Agent, connection: Connection): Promise<(update: Update) => void> {
  const { broker } = agent.service;
  if (connection.slice === undefined) return () => {};
  const slice = await broker.get(connection.slice);
  if (!slice) return (update) => update.set(withoutSlice(connection, broker.now()));
  const { held, committed } = connection;
  if (held && (committed ? held.until <= broker.now() : slice.state === 'lapsed')) {
    const freed = await giveBack(agent, connection);
    return (update) => {
      update.set({ ...freed, reservation: 'ReserveTimeout' });
      const seconds = Math.round((held.until - held.since) / 1000);
      update.notify('reserveTimeout', field('timeoutValue', seconds), ...originFields(agent, connection));
    };
  }

  const progress = await broker.provisioning.progressOf(slice);
  const now = broker.now();
  const outOfService = broker.outOfService({ start: now, end: now + 1 });
  // After a repair, what is set up still uses the old route for a while.
  const used = new Set([...(connection.dataPlane?.elements ?? []), ...(slice.run ? elementsOf(slice.plan) : [])]);
  const failed = [...used].filter((element) => outOfService.has(element));
  const lifecycle = lifecycleOf(connection, slice.state, now);
  const trouble = troubleOf(connection, lifecycle, slice, progress, failed);
  const dataPlane = failed.length > 0 ? undefined : dataPlaneOf(connection, slice, progress);

  return (update) => {
    if (lifecycle !== connection.lifecycle) update.set({ lifecycle, held: undefined });
    if (trouble?.event !== connection.trouble) {
      update.set({ trouble: trouble?.event });
      if (trouble) {
        const why = exception(agent.id, new NsiError('resourceManager', trouble.text), connection.id);
        update.notify('errorEvent', field('event', trouble.event), ...originFields(agent, connection), why);
      }
    }
    if (JSON.stringify(dataPlane) === JSON.stringify(connection.dataPlane)) return;
    update.set({ dataPlane });
    if (dataPlane?.version !== connection.dataPlane?.version) {
      update.notify('dataPlaneStateChange', dataPlaneStatus(update.connection));
    }
  };
}

/** The next moment at which `watch` may find a difference that no event of the slice announces. */
export function nextLook({ service }: Agent, connection: Connection, after: number): number | undefined {
  const { held, committed, slice } = connection;
  if (slice === undefined) return undefined;
  // The broker lapses a ticket, but knows nothing of a modification that is held.
  const timeOut = held && committed ? held.until : Infinity;
  const time = Math.min(timeOut, service.broker.maintenance.nextStartFor(slice, after));
  return time < Infinity ? time : undefined;
}

const originFields = ({ id }: Agent, connection: Connection): ReturnType<typeof field>[] => [
  field('originatingConnectionId', connection.id),
  field('originatingNSA', id),
];

/** A slice that ended long ago, while no provider was running, may have been deleted before it could be looked at. */
function withoutSlice(connection: Connection, now: number): Partial<Connection> {
  return {
    slice: undefined,
    dataPlane: undefined,
    held: undefined,
    reservation: connection.held ? 'ReserveTimeout' : connection.reservation,
    lifecycle: connection.committed ? lifecycleOf(connection, 'closed', now) : connection.lifecycle,
  };
}

function lifecycleOf({ lifecycle, committed }: Connection, state: LeaseState, now: number): Connection['lifecycle'] {
  if (lifecycle !== 'Created' || (state !== 'expired' && state !== 'closed' && state !== 'failed')) return lifecycle;
  return state === 'expired' || (committed?.end ?? Infinity) <= now ? 'PassedEndTime' : 'Failed';
}

/** A circuit carries traffic from when all of it is up. It still does while it is changed, until it is taken down. */
function dataPlaneOf({ dataPlane, committed }: Connection, slice: Slice, progress: Progress): Connection['dataPlane'] {
  if (progress.state !== 'up') return progress.steps.length > 0 ? dataPlane : undefined;
  const isUndone = slice.setback?.code === 'change-undone';
  return { version: ((isUndone && dataPlane) || committed)?.version ?? 0, elements: elementsOf(slice.plan) };
}

function troubleOf(
  connection: Connection,
  lifecycle: Connection['lifecycle'],
  slice: Slice,
  { steps, desired }: Progress,
  failed: readonly string[],
): Trouble | undefined {
  const event = connection.dataPlane || connection.trouble === 'dataplaneError' ? 'dataplaneError' : 'activateFailed';
  if (lifecycle === 'Failed' && connection.lifecycle === 'Created') {
    return slice.state === 'failed'
      ? { event, text: slice.reasons.map(({ message }) => message).join(' ') }
      : { event: 'forcedEnd', text: 'The slice of this connection was closed outside NSI.' };
  }
  if (desired === 'down') {
    const stuck = steps.find(({ state, error }) => state === 'tearing-down' && error);
    return stuck && { event: 'deactivateFailed', text: `${stuck.domain}: ${stuck.error}. It will be tried again.` };
  }
  if (failed.length > 0) return { event, text: `The circuit uses what is out of service: ${failed.join(', ')}.` };
  const { setback } = slice;
  return setback && { event: setback.code === 'change-undone' ? 'activateFailed' : event, text: setback.message };
}
