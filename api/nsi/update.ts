import { randomUUID } from 'node:crypto';
import type { Connection, Header, Report } from '../../formats/nsi/connection.ts';
import { field, message } from '../../formats/nsi/write-messages.ts';
import type { Note } from '../../leasing/broker/notes.ts';
import { formatTime } from '../../model/units.ts';
import type { XmlElement } from '../../ontology/xml.ts';

/** Whether anything can still happen to it without another call. */
export function isOpen({ pending, dataPlane, slice, lifecycle }: Connection): boolean {
  return pending.length > 0 || dataPlane !== undefined || (slice !== undefined && lifecycle === 'Created');
}

/** A change to a connection, with the messages that tell of it. They are written together, so a crash parts none. */
export class Update {
  readonly #messages: Note[] = [];
  #isChanged = false;

  constructor(
    public connection: Connection,
    readonly now: number,
  ) {}

  set(changes: Partial<Connection>): void {
    this.connection = { ...this.connection, ...changes };
    this.#isChanged = true;
  }

  /** Gives the oldest pending call its result. */
  answer(header: Header, body: XmlElement): void {
    const { results, pending } = this.connection;
    this.set({ results: results + 1, pending: pending.slice(1) });
    this.#report('result', results + 1, header, body);
  }

  notify(name: string, ...facts: (XmlElement | undefined)[]): void {
    const { id, notifications, header } = this.connection;
    const number = notifications + 1;
    const opening = [
      field('connectionId', id),
      field('notificationId', number),
      field('timeStamp', formatTime(this.now)),
    ];
    this.set({ notifications: number });
    const correlationId = `urn:uuid:${randomUUID()}`;
    this.#report('notification', number, { ...header, correlationId }, message(name, [...opening, ...facts]));
  }

  get notes(): Note[] {
    if (!this.#isChanged) return [];
    const value = { ...this.connection, revision: this.connection.revision + 1, modifiedAt: this.now };
    const live = isOpen(value);
    return [
      {
        kind: 'nsi-connection',
        key: value.id,
        value,
        scope: value.owner,
        live,
        finishedAt: live ? undefined : this.now,
      },
      ...this.#messages,
    ];
  }

  #report(kind: Report['kind'], number: number, header: Header, body: XmlElement): void {
    const { id, results, notifications } = this.connection;
    const key = `${id} ${kind} ${number}`;
    const value = { kind, number, at: this.now, correlationId: header.correlationId, body };
    this.#messages.push({ kind: 'nsi-report', key, value, scope: id });
    if (header.replyTo === undefined) return;
    const order = results + notifications;
    const callback = { key, queue: id, order, since: this.now, isNotification: kind === 'notification', header, body };
    this.#messages.push({ kind: 'nsi-callback', key, value: callback, scope: id, live: true });
  }
}
