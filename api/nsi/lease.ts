import { isDeepStrictEqual } from 'node:util';
import { circuitChange, circuitRequest, courseAsPlanned } from '../../formats/nsi/circuit-request.ts';
import type { Connection, Criteria } from '../../formats/nsi/connection.ts';
import { errorOf } from '../../formats/nsi/errors.ts';
import { type Denial, isDenial } from '../../leasing/denial.ts';
import type { Slice } from '../../leasing/slice.ts';
import type { Caller } from '../../service/caller.ts';
import type { Agent } from './agent.ts';

export function accepted(result: Slice | Denial): Slice {
  if (isDenial(result)) throw errorOf(result);
  return result;
}

const ownerOf = ({ owner }: Connection): Caller => ({ name: owner, role: 'user' });

/** Books a ticket, and gives the criteria with the VLANs that were chosen. Asking twice with one key books once. */
export async function bookTicket(
  agent: Agent,
  connection: Connection,
  asked: Criteria,
  idempotencyKey: string,
): Promise<{ ticket: Slice; criteria: Criteria }> {
  const { service, names } = agent;
  const options = { ticket: true, name: `nsi:${connection.id}`, idempotencyKey };
  const ticket = accepted(await service.slices.book(ownerOf(connection), circuitRequest(names, asked), options));
  const criteria = { ...asked, course: courseAsPlanned(names, asked.course, ticket.plan) };
  try {
    // The requester is about to be told these VLANs, so a domain that produces tags may no longer pick others.
    const isPinned = isDeepStrictEqual(criteria.course, asked.course);
    if (!isPinned)
      accepted(await service.slices.replace(ownerOf(connection), ticket.id, circuitRequest(names, criteria)));
  } catch (error) {
    await service.broker.close(ticket.id);
    throw error;
  }
  return { ticket, criteria };
}

/** Makes the slice hold just what the criteria say, in place. A refusal changes nothing. */
export async function resize({ service }: Agent, connection: Connection, criteria: Criteria): Promise<void> {
  const change = circuitChange(criteria, service.broker.now());
  accepted(await service.slices.modify(ownerOf(connection), connection.slice as string, change));
}

/**
 * What is held while a modification waits: enough for either version, so that both a commit and an abort find room.
 * Nothing starts before `until`, because an abort could not take that back.
 */
export function eitherOf(committed: Criteria, asked: Criteria, until: number): Criteria {
  const earliest = Math.max(asked.start ?? 0, until);
  return {
    ...committed,
    capacity: Math.max(committed.capacity, asked.capacity),
    start: committed.start && Math.min(committed.start, earliest),
    end: Math.max(committed.end, asked.end),
  };
}
