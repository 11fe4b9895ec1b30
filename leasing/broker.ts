import type { Booked, Claim } from '../embedder/load.ts';
import type { Substrate } from '../embedder/substrate.ts';
import type { Embedding, Refusal } from '../model/plan.ts';
import type { Request } from '../model/request.ts';
import { type Booking, book } from './broker/book.ts';
import { findSlice } from './broker/change-slice.ts';
import { type Idempotency, recall } from './broker/idempotency.ts';
import { Journal, type Listener } from './broker/journal.ts';
import { close, type Extension, extendTicket, type Renewal, redeem, renew } from './broker/lifecycle.ts';
import { listSlices, type SliceFilter, type SlicePage } from './broker/listing.ts';
import { type Modification, modify } from './broker/modify.ts';
import { withEarliestStart } from './broker/not-now.ts';
import { Notes } from './broker/notes.ts';
import type { BrokerOptions } from './broker/options.ts';
import { Retention } from './broker/retention.ts';
import { Advertisements, Quotas, Tokens } from './broker/settings.ts';
import type { Denial } from './denial.ts';
import type { Interval } from './lease.ts';
import type { Ledger } from './ledger/ledger.ts';
import { patiently } from './ledger/ledger-error.ts';
import { Maintenance } from './maintenance.ts';
import { type Availability, availability, type Inquiry } from './outlook/availability.ts';
import { Rehearsal } from './outlook/impact.ts';
import { Provisioning } from './provisioning/provisioning.ts';
import { outOfService } from './scheduler/placement.ts';
import type { Policy } from './scheduler/policy.ts';
import { propose } from './scheduler/propose.ts';
import { quickThenLong, type Searcher } from './searcher.ts';
import type { Slice, SliceEvent } from './slice.ts';

const POLL_INTERVAL = 200;
/** How often repairs are tried again, since others may have made room, or a server may have stopped halfway. */
const MEND_INTERVAL = 60_000;

/**
 * Books slices through time, and never promises one thing twice, however many brokers share the ledger.
 * Asynchronous methods see every write acknowledged before them; the others are as of the last `sync`.
 * It checks nobody's rights.
 */
export class Broker {
  readonly advertisements: Advertisements;
  readonly tokens: Tokens;
  readonly quotas: Quotas;
  readonly provisioning: Provisioning;
  readonly maintenance: Maintenance;
  readonly notes: Notes;
  readonly retention: Retention;
  readonly #journal: Journal;
  readonly #ledger: Ledger;
  #timer?: NodeJS.Timeout;
  #stopped?: Promise<void>;
  #mended = { at: performance.now(), version: -1 };

  private constructor(options: BrokerOptions) {
    this.#ledger = options.ledger;
    this.#journal = new Journal(options);
    this.advertisements = new Advertisements(this.#journal);
    this.retention = new Retention(this.#journal);
    this.tokens = new Tokens(this.#journal);
    this.quotas = new Quotas(this.#journal);
    this.maintenance = new Maintenance(this.#journal);
    this.provisioning = new Provisioning(this.#journal);
    this.notes = new Notes(this.#journal);
  }

  static async open(options: BrokerOptions): Promise<Broker> {
    const broker = new Broker(options);
    try {
      await broker.sync();
      if (!options.passive) await broker.start();
    } catch (error) {
      await broker.stop();
      throw error;
    }
    return broker;
  }

  /** Begins to move leases along, and to follow other brokers. A passive broker does neither before this. */
  async start(): Promise<void> {
    this.#journal.isPassive = false;
    await this.#journal.review();
    this.#poll();
    this.retention.start();
  }

  /** Finishes the writes under way, and closes the ledger. */
  stop(): Promise<void> {
    clearTimeout(this.#timer);
    this.retention.stop();
    this.#journal.isClosing = true;
    this.#stopped ??= this.#journal.idle().then(() => this.#ledger.close());
    return this.#stopped;
  }

  sync(): Promise<void> {
    return this.#journal.sync();
  }

  now(): number {
    return this.#journal.now();
  }

  get policy(): Policy {
    return this.#journal.policy;
  }

  get substrate(): Substrate {
    return this.#journal.options.substrate();
  }

  /** Throws once the ledger has lost writes that this broker has seen. Only a restart mends that. */
  checkLineage(): void {
    this.#journal.checkLineage();
  }

  /** Throws unless the ledger can be read, and takes a write within `patience` milliseconds. */
  async probe(patience: number): Promise<void> {
    await this.sync();
    await patiently(() => this.#ledger.probe(), patience);
  }

  /** Rises with every write. */
  get version(): number {
    return this.#journal.view.version;
  }

  /** What `book` would answer, quotas apart. Books nothing. */
  async plan(request: Request, searcher = this.#journal.options.searcher): Promise<Embedding> {
    const result = await quickThenLong(searcher, async (search) => {
      await this.sync();
      const proposal = propose(this.#journal.draft().scheduler, { request }, search);
      return 'outcome' in proposal ? proposal : proposal.plan;
    });
    return result.outcome === 'embedded' ? result : withEarliestStart(this.#journal, { request }, result, searcher);
  }

  availability(inquiry: Inquiry): Promise<Availability | Refusal> {
    return availability(this.#journal, inquiry);
  }

  /** A copy of the schedule in which failures can be tried out. */
  rehearsal(searcher: Searcher, signal?: AbortSignal): Promise<Rehearsal> {
    return Rehearsal.of(this.#journal, searcher, signal);
  }

  booked(window: Interval): Booked {
    return this.#journal.view.schedule.calendar.during(window);
  }

  /** All that is held in the window, each amount at its peak. */
  claimsDuring(window: Interval): Claim[] {
    return [...this.#journal.view.schedule.calendar.claimsDuring(window)];
  }

  /** What has failed, and what is under maintenance at some moment of the window. */
  outOfService(window: Interval): ReadonlySet<string> {
    return outOfService(this.#journal.draft().scheduler, window);
  }

  book(booking: Booking): Promise<Slice | Denial> {
    return book(this.#journal, booking);
  }

  async modify(id: string, modification: Modification): Promise<Slice | Denial> {
    const result = await modify(this.#journal, id, modification);
    return modification.dryRun ? result : this.maintenance.afterChange(result);
  }

  /** The answer to a modification that was made already, which might not apply a second time. */
  async replay(owner: string, idempotency: Idempotency): Promise<Slice | Denial | undefined> {
    await this.sync();
    return recall(this.#journal, this.#ledger, owner, idempotency);
  }

  async redeem(id: string, renewal: Partial<Renewal> = {}): Promise<Slice | Denial> {
    return this.maintenance.afterChange(await redeem(this.#journal, id, renewal));
  }

  async renew(id: string, renewal: Renewal | Extension, idempotencyKey?: string): Promise<Slice | Denial> {
    return this.maintenance.afterChange(await renew(this.#journal, id, renewal, idempotencyKey));
  }

  extendTicket(id: string, redeemBy: number): Promise<Slice | Denial> {
    return extendTicket(this.#journal, id, redeemBy);
  }

  close(id: string): Promise<Slice | Denial> {
    return close(this.#journal, id);
  }

  async get(id: string): Promise<Slice | undefined> {
    await this.sync();
    return findSlice(this.#journal, this.#ledger, id);
  }

  /** Only unfinished slices have a claim on a name. */
  async findByName(name: string): Promise<Slice | undefined> {
    await this.sync();
    return this.#journal.view.named(name);
  }

  async history(id: string): Promise<SliceEvent[]> {
    await this.sync();
    return this.#ledger.history(id);
  }

  /** Oldest first. */
  async list(filter: SliceFilter): Promise<SlicePage> {
    await this.sync();
    return listSlices(this.#journal, filter);
  }

  liveSlices(): Iterable<Slice> {
    return this.#journal.view.schedule.leases();
  }

  /** The slices of which the advertisements no longer hold something. Their `reasons` say what. */
  affected(): Slice[] {
    return this.#journal.view.affectedSlices();
  }

  /** Checks every slice against the substrate again, and returns those affected. */
  review(): Promise<Slice[]> {
    return this.#journal.review().then(() => this.affected());
  }

  /** Hears every event from now on, in order, other servers' too. Returns the function that ends this. */
  subscribe(listener: Listener): () => void {
    return this.#journal.subscribe(listener);
  }

  eventsAfter(seq: number, limit: number): Promise<SliceEvent[]> {
    return this.#ledger.eventsAfter(seq, limit);
  }

  async #mendIfDue(): Promise<void> {
    if (performance.now() < this.#mended.at + MEND_INTERVAL || this.version === this.#mended.version) return;
    this.#mended = { at: performance.now(), version: this.version };
    await this.provisioning.mend();
  }

  /** Only the first fault of a series is reported. */
  #poll(isFailing = false): void {
    if (this.#stopped) return;
    const onFault = (error: unknown): void => {
      if (!isFailing && !this.#stopped) this.#journal.options.onError?.(error);
      this.#poll(true);
    };
    this.#timer = setTimeout(
      () =>
        this.sync()
          .then(() => this.maintenance.attend())
          .then(() => this.#mendIfDue())
          .then(() => this.#poll(), onFault),
      POLL_INTERVAL,
    ).unref();
  }
}
