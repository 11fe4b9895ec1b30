import pLimit from 'p-limit';
import type { Callback } from '../../formats/nsi/connection.ts';
import { NsiError } from '../../formats/nsi/errors.ts';
import type { Call } from '../../formats/nsi/read-call.ts';
import { field } from '../../formats/nsi/write-messages.ts';
import type { XmlElement } from '../../ontology/xml.ts';
import type { Agent } from './agent.ts';
import { Callbacks, type Identity } from './callbacks.ts';
import { isSynchronous, takeCall } from './calls.ts';
import { carryOut } from './changes.ts';
import { Rounds } from './rounds.ts';
import { isOpen, Update } from './update.ts';
import { nextLook, watch } from './watch.ts';

/** How long work may lie untouched before this server takes it that the one that began it has gone. */
const ADOPT_AFTER = 30_000;
/** A start looks at every open connection, which must not crowd out callers. */
const WATCHED_AT_ONCE = 4;

/**
 * NSI's Connection Service on top of the service. A call is stored and acknowledged first, and carried out afterwards.
 * All that is still to do is in the ledger, so a server that starts only has to look at each open connection.
 */
export class Provider {
  readonly #callbacks: Callbacks;
  readonly #connections: Rounds;
  /** By slice, the connections that this server looks after. */
  readonly #watched = new Map<string, string>();
  /** The connections whose pending calls are this server's to carry out. */
  readonly #taken = new Set<string>();
  readonly #watching = pLimit(WATCHED_AT_ONCE);
  readonly #unsubscribe: () => void;
  #hasStarted = false;

  constructor(
    readonly agent: Agent,
    origins: readonly string[],
    identity: Identity,
  ) {
    this.#callbacks = new Callbacks(agent, origins, identity, (callback) => this.#noteGivenUp(callback));
    this.#connections = new Rounds(
      (id) => (id === ADOPTION ? this.#adopt() : this.#advance(id)),
      (error) => agent.log.warn({ error: (error as Error).stack }, 'an NSI connection will be looked at again'),
    );
    this.#unsubscribe = agent.service.broker.subscribe(({ slice }) => {
      const id = this.#watched.get(slice);
      if (id !== undefined) this.#connections.wake(id);
    });
  }

  /** Takes up whatever earlier servers left unfinished. */
  start(): void {
    this.#connections.wake(ADOPTION);
  }

  async stop(): Promise<void> {
    this.#unsubscribe();
    await Promise.all([this.#connections.stop(), this.#callbacks.stop()]);
  }

  /** Gives the body of the reply. Throws `NsiError` for a call that is not taken. */
  async answer(owner: string, call: Call): Promise<XmlElement> {
    const { provider, replyTo } = call.header;
    if (provider !== this.agent.id) {
      const text = `The call is for ${provider}, and this provider is ${this.agent.id}.`;
      throw new NsiError('unsupportedParameter', text, { parameter: 'providerNSA' });
    }
    if (replyTo !== undefined && !isSynchronous(call)) this.#callbacks.requireAllowed(replyTo);
    const { reply, connection, queue } = await takeCall(this.agent, owner, call);
    if (connection !== undefined) this.#take(connection);
    if (queue !== undefined) this.#callbacks.send(queue);
    return reply;
  }

  #take(id: string): void {
    this.#taken.add(id);
    this.#connections.wake(id);
  }

  async #adopt(): Promise<number> {
    const { broker } = this.agent.service;
    const before = this.#hasStarted ? broker.now() - ADOPT_AFTER : Infinity;
    for (const { id, slice = '', pending, modifiedAt } of await broker.notes.list('nsi-connection', { live: true })) {
      if (modifiedAt <= before && (pending.length > 0 || !this.#watched.has(slice))) this.#take(id);
    }
    await this.#callbacks.adopt(before);
    this.#hasStarted = true;
    return ADOPT_AFTER;
  }

  /** Carries out the oldest pending call, or else reports what has become of the slice. */
  async #advance(id: string): Promise<number | undefined> {
    const { broker } = this.agent.service;
    const isTaken = this.#taken.delete(id);
    try {
      const connection = await broker.notes.get('nsi-connection', id);
      // It has been deleted with its finished slice.
      if (!connection) return undefined;
      const { slice, pending, revision } = connection;
      if (slice !== undefined) this.#watched.set(slice, id);
      const [call] = pending;
      if (call) {
        if (!isTaken) return undefined;
        const edit = await carryOut(this.agent, connection, call);
        // Later calls may have been taken meanwhile, but only another server can have finished this one.
        await this.#update(id, (update) => update.connection.results === connection.results && edit(update));
        this.#take(id);
        return undefined;
      }
      const lookedAt = broker.now();
      const edit = await this.#watching(() => watch(this.agent, connection));
      const trial = new Update(connection, broker.now());
      edit(trial);
      if (trial.notes.length > 0) {
        await this.#update(id, (update) => update.connection.revision === revision && edit(update));
        return 0;
      }
      if (slice !== undefined && !isOpen(connection)) this.#watched.delete(slice);
      const next = isOpen(connection) ? nextLook(this.agent, connection, lookedAt) : undefined;
      return next && Math.max(0, next - broker.now());
    } catch (error) {
      if (isTaken) this.#taken.add(id);
      throw error;
    }
  }

  async #update(id: string, edit: (update: Update) => unknown): Promise<void> {
    const { broker } = this.agent.service;
    const { slice, isLetGo } = await broker.notes.change(async (notes) => {
      const connection = await notes.get('nsi-connection', id);
      if (!connection) return { notes: [], slice: undefined, isLetGo: false };
      const update = new Update(connection, broker.now());
      edit(update);
      return { notes: update.notes, slice: connection.slice, isLetGo: update.connection.slice !== connection.slice };
    });
    if (slice !== undefined && isLetGo) this.#watched.delete(slice);
    this.#callbacks.send(id);
  }

  /** Only a result is worth a word: a notification about a lost notification would go the same way. */
  async #noteGivenUp({ queue, isNotification, header, body }: Callback): Promise<void> {
    if (isNotification || body.local.startsWith('query')) return;
    const correlationId = field('correlationId', header.correlationId);
    await this.#update(queue, (update) => update.notify('messageDeliveryTimeout', correlationId));
  }
}

/** The key of the round that looks for unfinished work. No connection has it as its id. */
const ADOPTION = '';
