import type { Substrate } from '../../embedder/substrate.ts';
import type { Request } from '../../model/request.ts';
import type { Lease } from '../lease.ts';
import { type LeaseEvent, stateAfter } from '../states.ts';
import type { Policy } from './policy.ts';
import type { Quota } from './quota.ts';
import type { Schedule } from './schedule.ts';

/** All that scheduling depends on, besides the leases and the time. */
export interface World {
  readonly substrate: Substrate;
  /** Domains and ports that no new plan may use. */
  readonly failed: ReadonlySet<string>;
  readonly policy: Policy;
  /** The search steps that one embedding of the request may take. */
  budgetOf(request: Request): number;
  quotaOf(owner: string): Quota | undefined;
}

export interface Note {
  readonly event: 'book' | 'teardown' | LeaseEvent;
  readonly at: number;
  readonly detail?: string;
}

/** Is told of each changed lease before the schedule is, and returns the lease to keep. */
export type Recorder<L> = (lease: L, note?: Note) => L;

/** Events after which no waiting lease has a better chance than before. */
const NO_NEWS = new Set<Note['event']>(['book', 'redeem', 'start', 'delay', 'suspend', 'preempt', 'affect']);

/** The scheduler's work at one instant. Every change to a lease goes through here. */
export class Turn<L extends Lease> {
  /** Whether the queue is worth another look. */
  stirred = false;

  constructor(
    readonly schedule: Schedule<L>,
    readonly world: World,
    readonly now: number,
    private readonly record: Recorder<L>,
  ) {}

  /** Moves the lease through the state machine. The caller has checked that the event can happen. */
  apply(lease: L, event: LeaseEvent, change: Partial<Lease> = {}, note: Partial<Omit<Note, 'event'>> = {}): L {
    const state = stateAfter(lease.state, event);
    if (!state) throw new RangeError(`Lease ${lease.id} cannot ${event} while it is ${lease.state}.`);
    return this.store({ ...lease, ...change, state }, { event, at: this.now, ...note });
  }

  /** Keeps a change that is no transition. Without a note it leaves no trace in the history. */
  store(lease: L, note?: Note): L {
    const kept = this.record(lease, note);
    this.schedule.put(kept.id, kept);
    this.stirred ||= note !== undefined && (!NO_NEWS.has(note.event) || kept.state === 'queued');
    return kept;
  }
}
