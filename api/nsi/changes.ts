import { requireSameCourse } from '../../formats/nsi/circuit-request.ts';
import type { Change, Connection, Criteria, Pending } from '../../formats/nsi/connection.ts';
import { NsiError } from '../../formats/nsi/errors.ts';
import { description, exception, field, message, states } from '../../formats/nsi/write-messages.ts';
import { isFinal } from '../../leasing/states.ts';
import { formatTime } from '../../model/units.ts';
import type { Agent } from './agent.ts';
import { accepted, bookTicket, eitherOf, resize } from './lease.ts';
import type { Update } from './update.ts';

/** Asks the service for one change, and says what that makes of the connection. Each is safe to repeat after a crash. */
type Work = (agent: Agent, connection: Connection, call: Pending) => Promise<Partial<Connection>>;

/** A hold that runs out just as it is committed must not have started the circuit early. */
const START_MARGIN = 60_000;

const WORK: Readonly<Record<Change, Work>> = {
  async reserve(agent, connection, { header, criteria }) {
    const { broker } = agent.service;
    const { committed } = connection;
    const [asked, since] = [criteria as Criteria, broker.now()];
    if (asked.end <= Math.max(since, asked.start ?? 0)) {
      const text = `The endTime, ${formatTime(asked.end)}, must be in the future and after the startTime.`;
      throw new NsiError('unsupportedParameter', text, { parameter: 'endTime' });
    }
    if (!committed) {
      const { ticket, criteria } = await bookTicket(agent, connection, asked, `nsi ${header.correlationId}`);
      const held = { criteria, since, until: ticket.redeemBy ?? since };
      return { reservation: 'ReserveHeld', slice: ticket.id, held };
    }
    requireSameCourse(agent.names, committed.course, asked.course);
    const modified = { ...asked, course: committed.course };
    if ((committed.start ?? 0) <= since && (modified.start ?? 0) > since) {
      throw new NsiError('unsupportedParameter', 'The connection has begun, so its startTime cannot be put off.');
    }
    const until = since + broker.policy.ticketLife;
    await resize(agent, connection, eitherOf(committed, modified, until + START_MARGIN));
    return { reservation: 'ReserveHeld', held: { criteria: modified, since, until } };
  },

  async reserveCommit(agent, connection) {
    const { broker } = agent.service;
    const { held, slice, committed } = connection;
    if (!held || slice === undefined)
      throw new NsiError('connectionError', 'The reservation was not committed in time.');
    if (committed) await resize(agent, connection, held.criteria);
    else {
      // Controllers must not set it up before it is provisioned.
      accepted(await broker.provisioning.setReleased(slice, true));
      accepted(await broker.redeem(slice));
    }
    return { reservation: 'ReserveStart', committed: held.criteria, held: undefined };
  },

  async reserveAbort(agent, connection) {
    return { ...(await giveBack(agent, connection)), reservation: 'ReserveStart' };
  },

  async provision({ service }, { slice }) {
    accepted(await service.broker.provisioning.setReleased(slice as string, false));
    return { provision: 'Provisioned' };
  },

  async release({ service }, { slice }) {
    if (slice !== undefined) accepted(await service.broker.provisioning.setReleased(slice, true));
    return { provision: 'Released' };
  },

  async terminate({ service }, { slice }) {
    if (slice !== undefined) await service.broker.close(slice);
    return { lifecycle: 'Terminated', held: undefined };
  },
};

/** Frees what is held and not committed. */
export async function giveBack(agent: Agent, connection: Connection): Promise<Partial<Connection>> {
  const { held, committed, slice } = connection;
  if (!held || slice === undefined) return {};
  const { broker } = agent.service;
  const { state = 'closed' } = (await broker.get(slice)) ?? {};
  if (!committed || isFinal(state) || committed.end <= broker.now()) {
    await broker.close(slice);
    return committed ? { held: undefined } : { held: undefined, slice: undefined };
  }
  try {
    // If no server was running when the hold ran out, the slice may have begun early. That cannot be taken back.
    await resize(agent, connection, state === 'active' ? { ...committed, start: undefined } : committed);
  } catch (error) {
    if (!(error instanceof NsiError)) throw error;
    agent.log.warn({ connection: connection.id, problem: error.message }, 'an NSI connection keeps more than it needs');
  }
  return { held: undefined };
}

/** Where a call that failed leaves the connection, and the message that says so. */
const FAILURES: Readonly<Record<Change, { states: Partial<Connection>; name?: string }>> = {
  reserve: { states: { reservation: 'ReserveFailed' }, name: 'reserveFailed' },
  reserveCommit: { states: { reservation: 'ReserveStart' }, name: 'reserveCommitFailed' },
  reserveAbort: { states: { reservation: 'ReserveFailed' } },
  provision: { states: { provision: 'Released' } },
  release: { states: { provision: 'Provisioned' } },
  terminate: { states: { lifecycle: 'Failed' } },
};

/** Carries out a pending call, and gives the edit that records its result. Trouble with the ledger is thrown instead. */
export async function carryOut(agent: Agent, connection: Connection, call: Pending): Promise<(update: Update) => void> {
  const { change, header } = call;
  const connectionId = field('connectionId', connection.id);
  try {
    const changes = await WORK[change](agent, connection, call);
    return (update) => {
      update.set(changes);
      const facts = change === 'reserve' ? description(connection, changes.held?.criteria) : [connectionId];
      update.answer(header, message(`${change}Confirmed`, facts));
    };
  } catch (error) {
    if (!(error instanceof NsiError)) throw error;
    const freed = change === 'reserveCommit' ? await giveBack(agent, connection) : {};
    const { states: after, name } = FAILURES[change];
    return (update) => {
      update.set({ ...freed, ...after });
      const why = exception(agent.id, error, connection.id);
      update.answer(
        header,
        name ? message(name, [connectionId, states(update.connection), why]) : message('error', [why]),
      );
    };
  }
}
