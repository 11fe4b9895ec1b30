import { DEFAULT_BUDGET, embed } from '../embedder/embed.ts';
import { SortedList } from '../leasing/calendar/sorted-list.ts';
import { type Lease, type Run, remainingOf } from '../leasing/lease.ts';
import { admit, redeem } from '../leasing/scheduler/admit.ts';
import { applyDue, startWhatCan } from '../leasing/scheduler/clock.ts';
import type { Policy } from '../leasing/scheduler/policy.ts';
import { propose } from '../leasing/scheduler/propose.ts';
import { release } from '../leasing/scheduler/release.ts';
import { Schedule } from '../leasing/scheduler/schedule.ts';
import { type HistoryNote, Scheduler, type World } from '../leasing/scheduler/scheduler.ts';
import type { LeaseSite } from './lease-site.ts';
import type { LeaseRequest } from './lease-workload.ts';

export interface PlacedRun extends Run {
  /** The host of each virtual node, counted from 1. */
  readonly hosts: readonly number[];
}

export interface LeaseOutcome {
  readonly request: LeaseRequest;
  accepted: boolean;
  readonly runs: PlacedRun[];
}

interface TracedLease extends Lease {
  readonly outcome: LeaseOutcome;
}

interface EarlyEnd {
  readonly at: number;
  readonly id: string;
  readonly runStart: number;
}

/** Runs the broker's scheduler over a workload, on a clock that jumps from one event to the next. */
export function replayLeases(site: LeaseSite, requests: readonly LeaseRequest[], policy: Policy): LeaseOutcome[] {
  const { substrate } = site;
  const world: World = {
    substrate,
    policy,
    failed: new Set(),
    budgetOf: () => DEFAULT_BUDGET,
    outages: [],
    quotaOf: () => undefined,
  };
  const schedule = new Schedule<TracedLease>();
  const outcomes = requests.map((request): LeaseOutcome => ({ request, accepted: false, runs: [] }));
  const arrivals = outcomes.toSorted((a, b) => a.request.arrival - b.request.arrival);
  const earlyEnds = new SortedList<EarlyEnd>((a, b) => a.at - b.at || Number(a.id) - Number(b.id));

  const record = (lease: TracedLease, note?: HistoryNote): TracedLease => {
    const { id, run, pastRuns, plan, outcome } = lease;
    const { realDuration, duration } = outcome.request;
    const ended = pastRuns[outcome.runs.length];
    if (ended)
      outcome.runs.push({
        ...ended,
        hosts: plan.nodes.map(({ domain }) => (substrate.domainIndexOf(domain) ?? 0) + 1),
      });
    if (run && realDuration !== undefined && (note?.event === 'start' || note?.event === 'resume')) {
      const at = (run.resumedAt ?? run.start) + remainingOf(lease) - (duration - realDuration);
      earlyEnds.add({ at, id, runStart: run.start });
    }
    return lease;
  };

  for (let next = 0; ; ) {
    const now = Math.min(
      schedule.nextDue,
      earlyEnds.items[0]?.at ?? Infinity,
      arrivals[next]?.request.arrival ?? Infinity,
    );
    if (now === Infinity) return outcomes;
    const scheduler = new Scheduler(schedule, world, now, record);
    applyDue(scheduler);
    for (let [end] = earlyEnds.items; end?.at === now; [end] = earlyEnds.items) {
      earlyEnds.remove(end);
      const lease = schedule.get(end.id);
      if (lease?.run?.start === end.runStart && now <= (lease.run.suspendAt ?? now)) release(scheduler, lease, 'close');
    }
    for (let outcome = arrivals[next]; outcome?.request.arrival === now; outcome = arrivals[++next]) {
      submit(scheduler, site, outcome, next);
    }
    startWhatCan(scheduler);
  }
}

function submit(scheduler: Scheduler<TracedLease>, site: LeaseSite, outcome: LeaseOutcome, position: number): void {
  const { id, start = scheduler.now } = outcome.request;
  // In a trace a reservation's start is exact, so one that has passed is missed.
  if (start < scheduler.now) return;
  const request = site.requestOf(outcome.request);
  const proposal = propose(scheduler, { request }, (question) => embed(site.substrate, request, question));
  if ('outcome' in proposal) return;
  outcome.accepted = true;
  redeem(scheduler, admit(scheduler, { id: String(id), owner: '', position, request, outcome }, proposal));
}
