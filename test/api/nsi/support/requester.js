import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished } from 'vitest';
import { listen } from '../../../controller/support/provider.js';
import { sharedFile } from '../../../support/requirements.js';
import { call } from '../../../support/server.js';
import { xsdErrors } from '../../../support/xsd.js';
import { criteria, envelope, messageOf, tag } from './messages.js';

const hasSchemas = existsSync(sharedFile('corpus/nsi'));

export const soon = (read) => expect.poll(read, { timeout: 60_000, interval: 10 });

/**
 * A requester that listens for callbacks on loopback. Set its `url` to the provider's. When the test ends, every
 * message that the provider sent it is checked against NSI's schemas, if the corpus is there.
 */
export async function openRequester() {
  const received = [];
  const origin = await listen(async (request, response) => {
    const callback = { ...messageOf(await text(request)), action: request.headers.soapaction, path: request.url };
    received.push(callback.xml);
    requester.attempts.push(callback);
    if (requester.refuse?.(callback, response)) return;
    requester.callbacks.push(callback);
    response.end();
  });
  onTestFinished(() => {
    if (hasSchemas) expect(received.flatMap((xml) => xsdErrors(xml, 'nsi/schema/all.xsd'))).toEqual([]);
  });

  const requester = {
    origin,
    replyTo: `${origin}callback`,
    /** The callbacks that were taken, and all that were tried. */
    callbacks: [],
    attempts: [],
    async post(body, token = requester.token) {
      const { status, text, type } = await call(requester.url, 'POST', '/nsi/connection', { body, token });
      if (type === 'text/xml') received.push(text);
      return { status, ...messageOf(text) };
    },
    /** Gives the reply. */
    async send(operation, content = '', header = {}) {
      const correlationId = header.correlationId ?? `urn:uuid:${randomUUID()}`;
      const body = envelope(operation, content, { replyTo: requester.replyTo, ...header, correlationId });
      return { correlationId, ...(await requester.post(body, header.token)) };
    },
    async callbackFor({ correlationId }) {
      const find = () => requester.callbacks.find((callback) => callback.get('correlationId') === correlationId);
      await soon(find).toBeDefined();
      return find();
    },
    /** Gives the callback that answers the call. */
    async ask(operation, content, header) {
      const reply = await requester.send(operation, content, header);
      expect(reply.status, reply.xml).toBe(200);
      return requester.callbackFor(reply);
    },
    /** Makes a call that must be confirmed. */
    async change(operation, id, content = '') {
      const callback = await requester.ask(operation, tag('connectionId', id) + content);
      expect(callback.name, callback.get('text')).toBe(`${operation}Confirmed`);
      return callback;
    },
    /** Reserves and commits, and gives the connection's id. */
    async commit(circuit) {
      const id = (await requester.change('reserve', undefined, criteria(circuit))).get('connectionId');
      await requester.change('reserveCommit', id);
      return id;
    },
    summary: (id) => requester.send('querySummarySync', tag('connectionId', id)),
    async states(id) {
      const { get } = await requester.summary(id);
      return ['reservationState', 'provisionState', 'lifecycleState', 'active'].map(get).join(' ');
    },
    /** The notifications so far, such as `dataPlaneStateChange true`. */
    notifications: () =>
      requester.callbacks
        .filter(({ get }) => get('timeStamp') && !get('resultId') && get('notificationId'))
        .filter(({ name }) => !name.startsWith('query'))
        .map(({ name, get }) => [name, get('event') ?? get('active')].filter(Boolean).join(' ')),
  };
  return requester;
}
