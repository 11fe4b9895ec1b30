import { once } from 'node:events';
import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import type { Callback } from '../../formats/nsi/connection.ts';
import { NsiError } from '../../formats/nsi/errors.ts';
import { REQUESTER_VERSION, SOAP_ACTION } from '../../formats/nsi/namespaces.ts';
import { writeEnvelope } from '../../formats/nsi/write-messages.ts';
import type { Agent } from './agent.ts';
import { Rounds } from './rounds.ts';

const TIMEOUT = 10_000;
const RETRY = { least: 250, most: 60_000 };
/** After this a requester has to ask with `queryResult` or `queryNotification`. */
const GIVE_UP_AFTER = 3_600_000;
const SOCKETS_PER_ORIGIN = 16;

/** The certificate that this server shows to requesters that ask for one. */
export type Identity = Pick<https.AgentOptions, 'cert' | 'key'>;

/** Posts the ledger's callbacks until each is taken. One that is taken just before a crash may be posted twice. */
export class Callbacks {
  readonly #queues: Rounds;
  readonly #stopping = new AbortController();
  readonly #agents: { readonly http: http.Agent; readonly https: https.Agent };

  constructor(
    private readonly agent: Agent,
    private readonly origins: readonly string[],
    identity: Identity,
    private readonly onGivenUp: (callback: Callback) => Promise<void>,
  ) {
    const limits = { maxSockets: SOCKETS_PER_ORIGIN };
    this.#agents = { http: new http.Agent(limits), https: new https.Agent({ ...limits, ...identity }) };
    this.#queues = new Rounds(
      (queue) => this.#deliver(queue),
      (error) => agent.log.warn({ error: (error as Error).message }, 'NSI callbacks wait for the ledger'),
    );
  }

  /** The caller chooses `replyTo`, so without a list it could aim this server at any address. */
  requireAllowed(replyTo: string): void {
    if (this.#isAllowed(replyTo)) return;
    const message = `Callbacks may not go to ${replyTo}. Ask the operator to list its origin with --nsi-callback.`;
    throw new NsiError('unauthorized', message, { parameter: 'replyTo' });
  }

  send(queue: string): void {
    this.#queues.wake(queue);
  }

  /** Takes over the callbacks that have waited since before `time`, which another server may have left. */
  async adopt(time: number): Promise<void> {
    for (const { queue, since } of await this.agent.service.broker.notes.list('nsi-callback', { live: true })) {
      if (since <= time && !this.#queues.has(queue)) this.send(queue);
    }
  }

  stop(): Promise<void> {
    this.#stopping.abort();
    return this.#queues.stop();
  }

  #isAllowed(replyTo = ''): boolean {
    return URL.canParse(replyTo) && this.origins.includes(new URL(replyTo).origin);
  }

  /**
   * A notification never overtakes an earlier one, since the last says how things stand. A result may overtake
   * anything: the requester is waiting for it, and may no longer listen for what came before.
   */
  async #deliver(queue: string): Promise<number | undefined> {
    const { broker } = this.agent.service;
    const waiting = await broker.notes.list('nsi-callback', { scope: queue });
    const kept: Callback[] = [];
    for (const callback of waiting.sort((a, b) => a.order - b.order)) {
      const mustWait = callback.isNotification && kept.some(({ isNotification }) => isNotification);
      const problem = mustWait ? 'an earlier one is waiting' : await this.#post(callback);
      if (problem && broker.now() - callback.since < GIVE_UP_AFTER) {
        this.agent.log.debug({ queue, message: callback.body.local, problem }, 'NSI callback will be sent again');
        kept.push(callback);
        continue;
      }
      if (problem) {
        this.agent.log.warn({ queue, message: callback.body.local, problem }, 'NSI callback given up');
        await this.onGivenUp(callback);
      }
      await broker.notes.write({ kind: 'nsi-callback', key: callback.key, value: undefined });
    }
    // Waiting as long again as the newest has waited doubles the pause each time, and needs no count to be stored.
    const newest = kept.at(-1);
    return newest && Math.min(RETRY.most, Math.max(RETRY.least, broker.now() - newest.since));
  }

  /** Says what went wrong, if anything did. A redirect is one such thing: it could lead anywhere. */
  async #post({ header, body }: Callback): Promise<string | undefined> {
    // The list may have changed since the call.
    if (!this.#isAllowed(header.replyTo)) return 'its origin is not listed';
    const url = new URL(header.replyTo as string);
    const [client, agent] = url.protocol === 'https:' ? [https, this.#agents.https] : [http, this.#agents.http];
    const request = client.request(url, {
      method: 'POST',
      headers: { 'Content-Type': 'text/xml; charset=utf-8', SOAPAction: `"${SOAP_ACTION}${body.local}"` },
      agent,
      timeout: TIMEOUT,
      signal: this.#stopping.signal,
    });
    request.on('timeout', () => request.destroy(new Error('no answer in time'))).on('error', () => {});
    try {
      request.end(writeEnvelope(REQUESTER_VERSION, header, body));
      const [response] = (await once(request, 'response')) as [IncomingMessage];
      response.resume();
      return Math.floor((response.statusCode ?? 0) / 100) === 2 ? undefined : `status ${response.statusCode}`;
    } catch (error) {
      return (error as Error).message;
    }
  }
}
