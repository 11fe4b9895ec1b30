import { QUICK_BUDGET } from '../../embedder/embed.ts';
import type { Embedding, Refusal } from '../../model/plan.ts';
import type { Reason } from '../../model/reason.ts';
import { formatTime } from '../../model/units.ts';
import { searchEarliest } from '../calendar/earliest.ts';
import type { Denial } from '../denial.ts';
import type { Interval } from '../lease.ts';
import { pacer } from '../pace.ts';
import { outOfService, probe, quotaReasons, snapshotOf } from '../scheduler/placement.ts';
import type { Submission } from '../scheduler/propose.ts';
import { overTermQuota } from '../scheduler/quota.ts';
import { transferTime } from '../scheduler/repository.ts';
import type { Scheduler } from '../scheduler/scheduler.ts';
import { END_OF_TIME, wantedBy } from '../scheduler/terms.ts';
import { MAX_UNDECIDED, openings, windowPlanner } from '../scheduler/window-planner.ts';
import type { Searcher } from '../searcher.ts';
import type { Slice } from '../slice.ts';
import type { Journal } from './journal.ts';

/**
 * Adds the earliest start at which the request would fit, if there is one. Finding it can take a hundred searches, so
 * it is done without the lock, while other calls go on. It promises nothing anyway.
 */
export async function withEarliestStart<R extends Refusal | Denial>(
  journal: Journal,
  submission: Submission,
  refusal: R,
  searcher = journal.options.searcher,
): Promise<R> {
  const reason =
    refusal.outcome === 'infeasible' ? await notNow(journal.draft().scheduler, submission, searcher) : undefined;
  return reason ? { ...refusal, reasons: [...refusal.reasons, reason] } : refusal;
}

async function notNow(
  scheduler: Scheduler<Slice>,
  submission: Submission,
  searcher: Searcher,
): Promise<Reason | undefined> {
  const { world, schedule, now } = scheduler;
  const { request, owner, notAfter = END_OF_TIME } = submission;
  const wanted = wantedBy(request, now, notAfter);
  if ('code' in wanted || wanted.kind === 'best-effort') return undefined;
  const ask = prober(searcher, scheduler, submission);
  const idle = await ask();
  if (idle.outcome !== 'embedded' || quotaReasons(scheduler, submission, idle).length > 0) return undefined;

  const planFor = windowPlanner(scheduler, submission, idle);
  const sending = transferTime(request, world.policy);
  const from = Math.max(wanted.start, sending > 0 ? schedule.repository.earliestSlot(now, sending).end : wanted.start);
  const duration = wanted.end - wanted.start;
  const search = searchEarliest([...openings(scheduler)], from, duration);
  let step = search.next();
  for (let undecided = 0; !step.done; ) {
    const probed = undecided < MAX_UNDECIDED ? await ask(step.value) : undefined;
    if (probed?.outcome === 'undecided') undecided++;
    step = search.next(planFor(step.value, probed) !== undefined);
  }
  const start = step.value;
  if (start === undefined || start >= notAfter) return undefined;
  const term = { start, end: Math.min(start + duration, notAfter) };
  if (owner !== undefined && overTermQuota(scheduler, { owner, request }, { start, duration }).length > 0)
    return undefined;
  const [begin, end] = [formatTime(term.start), formatTime(term.end)];
  return {
    code: 'not-now',
    message: `The request does not fit in its term, but does from ${begin}.`,
    element: request.id,
    retryable: true,
    suggestion: { message: `Move the term to run from ${begin} to ${end}.`, element: request.id, start: begin, end },
  };
}

/** Probes a window. A request that is too large for this thread is probed on another. */
function prober(
  searcher: Searcher,
  scheduler: Scheduler<Slice>,
  { request }: Submission,
): (window?: Interval) => Promise<Embedding> {
  const { substrate } = scheduler.world;
  const pace = pacer();
  return async (window) => {
    await pace();
    if (searcher.quickBudget(request) > 0) return probe(scheduler, request, window);
    const [booked, failed] = [snapshotOf(scheduler, window), outOfService(scheduler, window)];
    return searcher.search(substrate, request, { booked, failed, budget: QUICK_BUDGET, explain: false });
  };
}
