import { Calendar } from '../calendar/calendar.ts';
import { SortedList } from '../calendar/sorted-list.ts';
import { isWaiting, type Lease } from '../lease.ts';
import { isFinal } from '../states.ts';
import { usageOf } from './quota.ts';
import { Repository } from './repository.ts';

/** Unfinished, or finished and not yet torn down. */
export function isLive({ state, provisioned }: Lease): boolean {
  return !isFinal(state) || provisioned;
}

/** When the clock next changes the lease's state. */
export function turningPointOf({ state, run, redeemBy, notAfter, delayed }: Lease): number {
  if (state === 'ticketed') return Math.min(redeemBy ?? Infinity, run?.end ?? notAfter ?? Infinity);
  if (!run) return isFinal(state) ? Infinity : (notAfter ?? Infinity);
  if (state === 'reserved' && !delayed) return run.start;
  return state === 'active' ? (run.suspendAt ?? run.end) : run.end;
}

export function dueOf(lease: Lease): number {
  const woken = lease.state === 'queued' ? lease.notBefore : undefined;
  return Math.min(turningPointOf(lease), lease.residueUntil ?? Infinity, woken ?? Infinity);
}

/** A reservation is tied to its place once images are to be sent there, or its suspension is planned. */
function isMovable({ kind, state, request, transfer, run }: Lease): boolean {
  const isFree = !transfer && run?.suspendAt === undefined;
  return kind === 'advance' && state === 'reserved' && request.term.movable === true && isFree;
}

/** The live leases, with every index that scheduling needs. The indexes are derived from the leases alone. */
export class Schedule<L extends Lease> {
  readonly calendar = new Calendar();
  /** What each owner holds. */
  readonly accounts = new Calendar();
  readonly repository = new Repository();
  readonly queue = new SortedList<L>((a, b) => a.position - b.position);
  /** By what is due first; at one moment, those that give something back come before those that start. */
  readonly agenda = new SortedList<L>(
    (a, b) =>
      Math.sign(dueOf(a) - dueOf(b)) ||
      Number(a.state === 'reserved') - Number(b.state === 'reserved') ||
      a.position - b.position,
  );
  /** Reservations that may still be placed elsewhere, by start. */
  readonly movable = new SortedList<L>((a, b) => (a.run?.start ?? 0) - (b.run?.start ?? 0) || a.position - b.position);
  readonly preemptible = new Set<L>();
  /** Leases whose suspension is planned. */
  readonly preempted = new Set<L>();
  /** Leases with a residue. */
  readonly lingering = new Set<L>();
  readonly delayed = new Set<L>();
  readonly #leases = new Map<string, L>();
  readonly #counts = new Map<string, number>();

  get(id: string): L | undefined {
    return this.#leases.get(id);
  }

  leases(): IterableIterator<L> {
    return this.#leases.values();
  }

  /** The order in which leases compete for room. Unlike that of `leases`, it is the same on every server. */
  oldestFirst(): L[] {
    return [...this.#leases.values()].sort((a, b) => a.position - b.position);
  }

  get nextDue(): number {
    const [next] = this.agenda.items;
    return next ? dueOf(next) : Infinity;
  }

  unfinishedOf(owner: string): number {
    return this.#counts.get(owner) ?? 0;
  }

  /** Replaces the lease of that id. One that is absent or no longer live leaves the schedule. */
  put(id: string, lease: L | undefined): void {
    const old = this.#leases.get(id);
    const next = lease && isLive(lease) ? lease : undefined;
    const holdsTheSame = old?.run === next?.run && old?.claims === next?.claims;
    if (old) this.#index(old, 'remove', holdsTheSame);
    if (next) this.#index(next, 'add', holdsTheSame);
    if (next) this.#leases.set(id, next);
    else this.#leases.delete(id);
  }

  /** Answers a question as if the lease held nothing. */
  without<T>(lease: L, ask: () => T): T {
    this.#book(lease, 'release');
    this.#bookResidue(lease, 'release');
    try {
      return ask();
    } finally {
      this.#book(lease, 'hold');
      this.#bookResidue(lease, 'hold');
    }
  }

  #index(lease: L, change: 'add' | 'remove', holdsTheSame: boolean): void {
    const [booking, membership] = change === 'add' ? (['hold', 'add'] as const) : (['release', 'delete'] as const);
    const { owner, run, residueUntil } = lease;
    if (!holdsTheSame) this.#book(lease, booking);
    this.#bookResidue(lease, booking);
    if (residueUntil !== undefined) this.lingering[membership](lease);
    this.repository[booking](lease);
    if (isWaiting(lease)) this.queue[change](lease);
    if (dueOf(lease) < Infinity) this.agenda[change](lease);
    if (run && lease.request.term.preemptible) this.preemptible[membership](lease);
    if (isMovable(lease)) this.movable[change](lease);
    if (run?.suspendAt !== undefined) this.preempted[membership](lease);
    if (lease.delayed) this.delayed[membership](lease);
    if (!isFinal(lease.state)) this.#counts.set(owner, this.unfinishedOf(owner) + (change === 'add' ? 1 : -1));
  }

  #bookResidue({ residue, residueUntil }: L, change: 'hold' | 'release'): void {
    if (residueUntil !== undefined) this.calendar[change]({ start: 0, end: residueUntil }, residue);
  }

  #book({ run, claims, owner, plan }: L, change: 'hold' | 'release'): void {
    if (!run) return;
    this.calendar[change](run, claims);
    this.accounts[change](run, usageOf(owner, plan));
  }
}
