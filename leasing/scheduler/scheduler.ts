import type { Substrate } from '../../embedder/substrate.ts';
import type { Request } from '../../model/request.ts';
import type { Lease } from '../lease.ts';
import { type LeaseEvent, stateAfter } from '../states.ts';
import type { Outage } from './outages.ts';
import type { Policy } from './policy.ts';
import type { Quota } from './quota.ts';
import type { Schedule } from './schedule.ts';

/** All that scheduling depends on, besides the leases and the time. */
export interface World {
  readonly substrate: Substrate;
  /** Domains and ports that no new plan may use. */
  readonly failed: ReadonlySet<string>;
  /** Planned maintenance, which a new plan avoids if its term overlaps. */
  readonly outages: readonly Outage[];
  readonly policy: Policy;
  /** The search steps that one embedding of the request may take. */
  budgetOf(request: Request): number;
  quotaOf(owner: string): Quota | undefined;
}

export interface HistoryNote {
  readonly event: 'book' | 'teardown' | LeaseEvent;
  readonly at: number;
  readonly detail?: string;
}

/** Stores a changed lease, and returns it as stored. */
export type Recorder<L> = (lease: L, note?: HistoryNote) => L;

/** Events after which no waiting lease has a better chance than before. */
const FREES_NOTHING = new Set<HistoryNote['event']>([
  'book',
  'redeem',
  'enqueue',
  'start',
  'delay',
  'suspend',
  'preempt',
  'affect',
  'stall',
]);

/** The scheduler as of one instant, `now`. Every change to a lease goes through it, so that none goes unrecorded. */
export class Scheduler<L extends Lease> {
  /** Set when something has happened that may let a waiting lease start. */
  queueMayMove = false;
  /** Set when a lease has joined the queue, which gives no other a better chance. */
  queueHasGrown = false;

  constructor(
    readonly schedule: Schedule<L>,
    readonly world: World,
    readonly now: number,
    private readonly record: Recorder<L>,
  ) {}

  /** Moves the lease through the state machine. The caller has checked that the event can happen. */
  apply(lease: L, event: LeaseEvent, change: Partial<Lease> = {}, note: Partial<Omit<HistoryNote, 'event'>> = {}): L {
    const state = stateAfter(lease.state, event);
    if (!state) throw new RangeError(`Lease ${lease.id} cannot ${event} while it is ${lease.state}.`);
    return this.store({ ...lease, ...change, state }, { event, at: this.now, ...note });
  }

  /** Stores a change that leaves the state as it is. Only a change with a note appears in the history. */
  store(lease: L, note?: HistoryNote): L {
    const old = this.schedule.get(lease.id);
    const kept = this.record(lease, note);
    this.schedule.put(kept.id, kept);
    const onlyLastsLonger = note?.event === 'renew' && (kept.run?.end ?? 0) >= (old?.run?.end ?? 0);
    this.queueMayMove ||= note !== undefined && !FREES_NOTHING.has(note.event) && !onlyLastsLonger;
    this.queueHasGrown ||= note?.event === 'enqueue';
    return kept;
  }
}
