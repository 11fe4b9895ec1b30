import pLimit from 'p-limit';
import type { Substrate } from '../../embedder/substrate.ts';
import { compact } from '../../model/collections.ts';
import { LedgerError, PATIENCE, patiently } from '../ledger/ledger-error.ts';
import { type Entry, type Reader, toColumn } from '../ledger/reader.ts';
import type { StoredAdvertisement } from '../records.ts';
import { applyDue } from '../scheduler/clock.ts';
import { DEFAULT_POLICY, type Policy } from '../scheduler/policy.ts';
import type { World } from '../scheduler/scheduler.ts';
import type { SliceEvent } from '../slice.ts';
import { Draft } from './draft.ts';
import type { BrokerOptions } from './options.ts';
import { View } from './view.ts';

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
    return new Draft(this.view, world, this.now());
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
  write<T, Loaded = undefined>(
    decide: (draft: Draft, loaded: Loaded) => T,
    load?: (reader: Reader) => Promise<Loaded>,
  ): Promise<T> {
    const attempt = async (): Promise<T> => {
      const { result, draft, version } = await this.options.ledger.locked(async (writer) => {
        await this.#catchUp(writer, writer.lockedAt);
        const loaded = (await load?.(writer)) as Loaded;
        const { result, draft } = this.#decide((draft) => decide(draft, loaded));
        const { entries, events } = draft;
        const version = entries.length > 0 ? await writer.write(entries, events.map(rowOf)) : writer.lockedAt;
        return { result, draft, version };
      });
      this.#reviewed = draft.scheduler.world.substrate;
      await this.#absorb(draft.entries, draft.events, version);
      return result;
    };
    // A write that finds the ledger locked gives up its turn, so reads go on while it waits.
    const deadline = Date.now() + PATIENCE;
    return this.#inOrder(() => patiently(() => this.#enqueue(attempt), deadline - Date.now()));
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
      if (schedules && draft.scheduler.world.substrate !== this.#reviewed) draft.review();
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
    const entries = await reader.changesSince(known, this.view.kinds);
    const events = this.#listeners.size > 0 ? await reader.eventsAfter(known, version - known) : [];
    const missed = events.filter(({ seq }) => seq <= version);
    await this.#absorb(entries, missed, version);
  }

  async #absorb(entries: readonly Entry[], events: readonly SliceEvent[], version: number): Promise<void> {
    const changes = entries
      .filter(({ kind }) => kind === 'advertisement')
      .map(({ key, value }) => ({ name: key, advertisement: value as StoredAdvertisement | undefined }));
    if (changes.length > 0) await this.options.onAdvertisements?.(changes);
    for (const entry of entries) this.view.absorb(entry);
    this.view.version = version;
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
    const done = this.#tail.then(work);
    this.#tail = done.catch(() => {});
    return done;
  }
}

function rowOf(event: SliceEvent): { seq: number; history: string | null; body: string } {
  const history = event.event === 'progress' ? null : toColumn(event.slice);
  return { seq: event.seq, history, body: JSON.stringify(event) };
}
