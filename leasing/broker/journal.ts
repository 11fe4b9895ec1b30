import pLimit from 'p-limit';
import type { Substrate } from '../../embedder/substrate.ts';
import { compact } from '../../model/collections.ts';
import { LedgerError, PATIENCE, patiently } from '../ledger/ledger-error.ts';
import { type Entry, type Reader, toColumn } from '../ledger/reader.ts';
import { pacer } from '../pace.ts';
import type { StoredAdvertisement } from '../records.ts';
import { applyDue } from '../scheduler/clock.ts';
import { DEFAULT_POLICY, type Policy } from '../scheduler/policy.ts';
import type { QueuePass } from '../scheduler/queue.ts';
import type { World } from '../scheduler/scheduler.ts';
import type { SliceEvent } from '../slice.ts';
import { Draft } from './draft.ts';
import type { BrokerOptions } from './options.ts';
import { View } from './view.ts';

const EVENTS_AT_ONCE = 500;

export type Listener = (event: SliceEvent) => void;

/** Keeps the view in step with the ledger. Every write locks the ledger, catches up, decides, and commits. */
export class Journal {
  readonly view = new View();
  readonly #listeners = new Set<Listener>();
  readonly now: () => number;
  readonly policy: Policy;
  /** While true, no lease is moved along. */
  isPassive: boolean;
  readonly #inOrder = pLimit(1);
  #tail: Promise<unknown> = Promise.resolve();
  #nextCatchUp?: Promise<void>;
  #isOrphaned = false;
  /** The substrate against which every slice was last checked. */
  #reviewed?: Substrate;
  #queuePass?: QueuePass;
  readonly #pace = pacer();
  /** Set when the broker stops, so that work in the background ends. */
  isClosing = false;

  constructor(readonly options: BrokerOptions) {
    this.now = options.clock ?? Date.now;
    this.policy = { ...DEFAULT_POLICY, ...compact(options.policy ?? {}) };
    this.isPassive = options.passive ?? false;
  }

  /** For reads that need no lock. */
  get reader(): Reader {
    return this.options.ledger;
  }

  /** Hears every event from now on, in order, other servers' too. Returns the function that ends this. */
  subscribe(listener: Listener): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** A draft as of now. Outside `write` it serves only to ask the scheduler questions. */
  draft(): Draft {
    const { failure, maintenance, quota } = this.view.settings;
    const world: World = {
      substrate: this.options.substrate(),
      failed: new Set(failure.keys()),
      policy: this.policy,
      outages: [...maintenance.values()],
      budgetOf: (request) => this.options.searcher.quickBudget(request),
      quotaOf: (owner) => (quota.get(owner) ?? quota.get('*'))?.quota,
    };
    return new Draft(this.view, world, this.now(), this.#queuePass);
  }

  /** Catches up with other servers, and applies what has come due. */
  async sync(): Promise<void> {
    // A catch-up under way might miss a write that this caller knows of, so callers share only one that has not begun.
    this.#nextCatchUp ??= this.#enqueue(async () => {
      this.#nextCatchUp = undefined;
      const { ledger } = this.options;
      await this.#catchUp(ledger, await ledger.version());
    });
    await this.#nextCatchUp;
    if (!this.isPassive && this.view.schedule.nextDue <= this.now()) await this.write(() => {});
  }

  /** Resolves with what `decide` returns, once its changes are on disk. `load` reads for it, under the same lock. */
  async write<T, Loaded = undefined>(
    decide: (draft: Draft, loaded: Loaded) => T,
    load?: (reader: Reader) => Promise<Loaded>,
  ): Promise<T> {
    const { result, draft } = await this.#commit(decide, load);
    // A long queue is served in several writes, with other callers in between. A newer pass takes over from this one.
    const pass = draft.hasServedQueue ? draft.queuePass : undefined;
    while (pass && !pass.isFinished && (this.#queuePass ?? pass) === pass && !this.isClosing) {
      // The caller's own write has been made, so a fault here is not theirs.
      await this.#commit((next) => next.takeUp(pass)).catch((error: unknown) => {
        pass.isFinished = true;
        this.options.onError?.(error);
      });
    }
    return result;
  }

  #commit<T, Loaded>(
    decide: (draft: Draft, loaded: Loaded) => T,
    load?: (reader: Reader) => Promise<Loaded>,
  ): Promise<{ result: T; draft: Draft }> {
    const attempt = async (): Promise<{ result: T; draft: Draft }> => {
      const { result, draft, version } = await this.options.ledger.locked(async (writer) => {
        await this.#catchUp(writer, writer.lockedAt);
        const loaded = (await load?.(writer)) as Loaded;
        const { result, draft } = this.#decide((draft) => decide(draft, loaded));
        const { entries, events, forgotten } = draft;
        await writer.purge(forgotten);
        const version =
          entries.length + events.length > 0 ? await writer.write(entries, events.map(rowOf)) : writer.lockedAt;
        return { result, draft, version };
      });
      if (!this.isPassive) this.#reviewed = draft.scheduler.world.substrate;
      this.#queuePass = draft.queuePass;
      await this.#absorb(draft.entries);
      this.view.version = version;
      this.#announce(draft.events);
      return { result, draft };
    };
    // A write that finds the ledger locked gives up its turn, so reads go on while it waits.
    const deadline = Date.now() + PATIENCE;
    return this.#inOrder(() => patiently(() => this.#enqueue(attempt), deadline - Date.now())).catch(
      (error: unknown) => {
        // The pass may have counted on leases that were not started after all.
        if (error instanceof LedgerError) this.#queuePass = undefined;
        throw error;
      },
    );
  }

  /** Starts the waiting leases that a change of settings or advertisements has made room for. */
  review(): Promise<void> {
    return this.write(({ scheduler }) => {
      scheduler.queueMayMove = true;
    });
  }

  /** Throws for good once the ledger has lost writes that the view holds, since other servers reuse their versions. */
  checkLineage(): void {
    if (this.#isOrphaned) throw new LedgerError('The ledger has gone back to an earlier state. Restart this server.');
  }

  /** Resolves when all that has been asked so far is done. */
  idle(): Promise<void> {
    return this.#inOrder(() => this.#enqueue(async () => {}));
  }

  #decide<T>(decide: (draft: Draft) => T): { result: T; draft: Draft } {
    const draft = this.draft();
    const schedules = !this.isPassive;
    try {
      if (schedules) applyDue(draft.scheduler);
      // New advertisements can change what a slice holds, so nothing is decided before that is known.
      if (schedules && draft.scheduler.world.substrate !== this.#reviewed) draft.review(this.#reviewed);
      const result = decide(draft);
      if (schedules) draft.finish();
      return { result, draft };
    } finally {
      draft.undo();
    }
  }

  async #catchUp(reader: Reader, version: number): Promise<void> {
    const known = this.view.version;
    this.#isOrphaned ||= version < known;
    this.checkLineage();
    if (version === known) return;
    const entries: Entry[] = [];
    for await (const batch of reader.changesSince(known, this.view.kinds)) {
      entries.push(...batch);
      await this.#pace();
    }
    const events: SliceEvent[] = [];
    for (let seq = known; this.#listeners.size > 0 && seq < version; await this.#pace()) {
      const page = await reader.eventsAfter(seq, EVENTS_AT_ONCE);
      events.push(...page.filter((event) => event.seq <= version));
      seq = page.at(-1)?.seq ?? version;
    }
    // Another server may have given room back, and has then served the queue itself. A pass under way here goes on
    // regardless, since starting it again after each such write might never end.
    if (entries.length > 0) this.#queuePass = undefined;
    await this.#absorb(entries, this.#pace);
    this.view.version = version;
    this.#announce(events);
  }

  async #absorb(entries: readonly Entry[], pace?: () => Promise<void>): Promise<void> {
    const changes = entries
      .filter(({ kind }) => kind === 'advertisement')
      .map(({ key, value }) => ({ name: key, advertisement: value as StoredAdvertisement | undefined }));
    if (changes.length > 0) await this.options.onAdvertisements?.(changes);
    for (const entry of entries) {
      this.view.absorb(entry);
      if (pace) await pace();
    }
  }

  #announce(events: readonly SliceEvent[]): void {
    for (const event of events) for (const listener of this.#listeners) this.#tell(listener, event);
  }

  /** A listener's fault must not turn a committed write into an error. */
  #tell(listener: Listener, event: SliceEvent): void {
    try {
      listener(event);
    } catch (error) {
      this.options.onError?.(error);
    }
  }

  #enqueue<T>(work: () => Promise<T>): Promise<T> {
    const done = this.#tail.then(this.#pace).then(work);
    this.#tail = done.catch(() => {});
    return done;
  }
}

function rowOf(event: SliceEvent): { seq: number; history: string | null; body: string } {
  const history = event.event === 'progress' ? null : toColumn(event.slice);
  return { seq: event.seq, history, body: JSON.stringify(event) };
}
