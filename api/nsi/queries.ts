import type { Connection, Report } from '../../formats/nsi/connection.ts';
import { NsiError } from '../../formats/nsi/errors.ts';
import { optionalCount, optionalTime, requiredText, textsOf } from '../../formats/nsi/read-call.ts';
import { field, reportElement, summary } from '../../formats/nsi/write-messages.ts';
import type { NoteReader } from '../../leasing/broker/notes.ts';
import { formatTime } from '../../model/units.ts';
import type { XmlElement } from '../../ontology/xml.ts';

type Query = (notes: NoteReader, owner: string, call: XmlElement) => Promise<(XmlElement | undefined)[]>;

/** Each gives the content of its confirmation. All but the recursive one are also asked with `Sync` after their names. */
export const QUERIES: Readonly<Record<string, Query>> = {
  async querySummary(notes, owner, call) {
    const connections = await connectionsAskedFor(notes, owner, call);
    const latest = connections.reduce((time, { modifiedAt }) => Math.max(time, modifiedAt), 0);
    return [...modifiedOf(connections, call), field('lastModified', latest ? formatTime(latest) : undefined)];
  },
  queryRecursive: async (notes, owner, call) => modifiedOf(await connectionsAskedFor(notes, owner, call), call),
  queryNotification: (notes, owner, call) => reports(notes, owner, call, 'notification', 'NotificationId'),
  queryResult: (notes, owner, call) => reports(notes, owner, call, 'result', 'ResultId'),
};

/** Another requester's connection is answered for as if it did not exist. */
export async function ownConnection(notes: NoteReader, owner: string, id: string): Promise<Connection> {
  const connection = await notes.get('nsi-connection', id);
  if (connection?.owner === owner) return connection;
  throw new NsiError('unknownConnection', `There is no connection ${id}.`, { connectionId: id });
}

/** The ids are a filter, so one that is unknown matches nothing and is no fault. */
async function connectionsAskedFor(notes: NoteReader, owner: string, call: XmlElement): Promise<Connection[]> {
  const [ids, globalIds] = [new Set(textsOf(call, 'connectionId')), new Set(textsOf(call, 'globalReservationId'))];
  if (ids.size > 0 && globalIds.size === 0) {
    const found = await Promise.all(Array.from(ids, (id) => notes.get('nsi-connection', id)));
    return found.filter((connection): connection is Connection => connection?.owner === owner);
  }
  const all = await notes.list('nsi-connection', { scope: owner });
  const isAsked = ({ id, globalReservationId = '' }: Connection): boolean =>
    globalIds.size === 0 || ids.has(id) || globalIds.has(globalReservationId);
  return all.filter(isAsked).sort((a, b) => a.modifiedAt - b.modifiedAt);
}

function modifiedOf(connections: readonly Connection[], call: XmlElement): XmlElement[] {
  const since = optionalTime(call, 'ifModifiedSince') ?? 0;
  return connections.filter(({ modifiedAt }) => modifiedAt > since).map(summary);
}

async function reports(
  notes: NoteReader,
  owner: string,
  call: XmlElement,
  kind: Report['kind'],
  bound: string,
): Promise<XmlElement[]> {
  const { id } = await ownConnection(notes, owner, requiredText(call, 'connectionId'));
  const [first = 0, last = Infinity] = [optionalCount(call, `start${bound}`), optionalCount(call, `end${bound}`)];
  return (await notes.list('nsi-report', { scope: id }))
    .filter((report) => report.kind === kind && report.number >= first && report.number <= last)
    .sort((a, b) => a.number - b.number)
    .map(reportElement);
}
