import { randomUUID } from 'node:crypto';
import { CHANGES, type Change, type Connection, type Header } from '../../formats/nsi/connection.ts';
import { NsiError } from '../../formats/nsi/errors.ts';
import { type Call, optionalText, requiredText } from '../../formats/nsi/read-call.ts';
import { readCriteria } from '../../formats/nsi/read-criteria.ts';
import { field, message } from '../../formats/nsi/write-messages.ts';
import type { Note, NoteReader } from '../../leasing/broker/notes.ts';
import { digest } from '../../model/digest.ts';
import type { XmlElement } from '../../ontology/xml.ts';
import { writeXml } from '../../ontology/xml-writer.ts';
import type { Agent } from './agent.ts';
import { ownConnection, QUERIES } from './queries.ts';
import { statesAfter } from './transitions.ts';
import { Update } from './update.ts';

/** The reply to a call, and the work that it leaves for afterwards. */
export interface Taken {
  readonly reply: XmlElement;
  readonly connection?: string;
  readonly queue?: string;
}

const ACKNOWLEDGMENT = message('acknowledgment');

export const isSynchronous = ({ body }: Call): boolean => body.local.endsWith('Sync');

/** Puts a call in the ledger before it is acknowledged, so that a crash afterwards cannot lose it. */
export async function takeCall(agent: Agent, owner: string, call: Call): Promise<Taken> {
  const { broker } = agent.service;
  const { header, body } = call;
  const change = CHANGES.find((name) => name === body.local);
  if (change) return broker.notes.change((notes) => takeChange(notes, owner, change, call, broker.now()));

  const name = body.local.replace(/(?<!Recursive)Sync$/, '');
  const query = Object.hasOwn(QUERIES, name) ? QUERIES[name] : undefined;
  if (!query) throw new NsiError('notImplemented', `A provider has no operation ${body.local}.`);
  const answer = message(`${body.local}Confirmed`, await query(broker.notes, owner, body));
  if (isSynchronous(call)) return { reply: answer };
  if (header.replyTo === undefined) {
    throw new NsiError('missingParameter', `${name} needs a replyTo for its answer.`, { parameter: 'replyTo' });
  }
  const key = keyOf(owner, header);
  const value = { key, queue: key, order: 0, since: broker.now(), isNotification: false, header, body: answer };
  await broker.notes.write({ kind: 'nsi-callback', key, value, scope: key, live: true });
  return { reply: ACKNOWLEDGMENT, queue: key };
}

const keyOf = (owner: string, { correlationId }: Header): string => digest([owner, correlationId], 32);

async function takeChange(
  notes: NoteReader,
  owner: string,
  change: Change,
  call: Call,
  now: number,
): Promise<Taken & { notes: Note[] }> {
  const { header, body } = call;
  const replyFor = (id: string): XmlElement =>
    change === 'reserve' ? message('reserveResponse', [field('connectionId', id)]) : ACKNOWLEDGMENT;
  const [key, content] = [keyOf(owner, header), digest([writeXml(body, { fragment: true })], 32)];
  const earlier = await notes.get('nsi-call', key);
  if (earlier?.digest === content) return { reply: replyFor(earlier.connection), notes: [] };
  if (earlier) {
    const text = `The correlationId ${header.correlationId} has been used for another call. Use a new one.`;
    throw new NsiError('badPayload', text, { parameter: 'correlationId' });
  }

  const id = (change === 'reserve' ? optionalText : requiredText)(body, 'connectionId');
  const connection = id === undefined ? newConnection(owner, call, now) : await ownConnection(notes, owner, id);
  const states = statesAfter(connection, change);
  const criteria = change === 'reserve' ? readCriteria(body, now, connection.committed) : undefined;
  const update = new Update(connection, now);
  update.set({
    ...states,
    header: header.replyTo === undefined ? connection.header : header,
    pending: [...connection.pending, { change, header, criteria }],
  });
  const value = { digest: content, connection: connection.id };
  const receipt: Note = { kind: 'nsi-call', key, value, scope: connection.id };
  return { reply: replyFor(connection.id), connection: connection.id, notes: [...update.notes, receipt] };
}

function newConnection(owner: string, { header, body }: Call, now: number): Connection {
  return {
    id: randomUUID(),
    owner,
    header,
    globalReservationId: optionalText(body, 'globalReservationId'),
    description: optionalText(body, 'description'),
    reservation: 'ReserveStart',
    provision: 'Released',
    lifecycle: 'Created',
    pending: [],
    results: 0,
    notifications: 0,
    revision: 0,
    modifiedAt: now,
  };
}
