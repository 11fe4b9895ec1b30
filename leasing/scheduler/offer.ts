import type { Plan, Refusal } from '../../model/plan.ts';
import type { Reason } from '../../model/reason.ts';
import type { Request } from '../../model/request.ts';
import { formatTime } from '../../model/units.ts';
import type { Interval, Lease } from '../lease.ts';
import type { Search } from '../searcher.ts';
import { earliestFit, fitterOf } from './fitter.ts';
import { place, probe, quotaReasons, refuse } from './placement.ts';
import { makeRoom, type Victim } from './preemption.ts';
import { type Move, rearrange } from './relocation.ts';
import { transferTime } from './repository.ts';
import { END_OF_TIME, type Wanted, wantedBy } from './terms.ts';
import type { Turn } from './turn.ts';

export interface Application {
  readonly request: Request;
  /** Absent in a dry run, to which no quota applies. */
  readonly owner?: string;
  readonly notAfter?: number;
}

/** What the scheduler would book. */
export interface Offer<L> {
  readonly wanted: Wanted;
  readonly plan: Plan;
  /** Absent for a best-effort lease, which goes to the queue. */
  readonly run?: Interval;
  readonly transfer?: Interval;
  readonly moves?: readonly Move<L>[];
  readonly victims?: readonly Victim<L>[];
}

/** Decides on a new request. Changes nothing. */
export function offer<L extends Lease>(turn: Turn<L>, application: Application, search: Search): Offer<L> | Refusal {
  const { request, notAfter } = application;
  const wanted = wantedBy(request, turn.now, notAfter);
  if ('code' in wanted) return refuse('invalid', wanted);
  const found = find(turn, application, wanted, search);
  const reasons = 'plan' in found ? quotaReasons(turn, application, found.plan, found.run) : [];
  const result = reasons.length > 0 ? refuse('infeasible', ...reasons) : found;
  if ('plan' in result || result.outcome !== 'infeasible' || wanted.kind === 'best-effort') return result;
  return { ...result, reasons: [...result.reasons, ...notNow(turn, application, wanted)] };
}

function find<L extends Lease>(
  turn: Turn<L>,
  { request, notAfter = END_OF_TIME }: Application,
  wanted: Wanted,
  search: Search,
): Offer<L> | Refusal {
  const { substrate, failed, policy } = turn.world;
  const { repository } = turn.schedule;
  if (wanted.kind === 'best-effort') {
    const plan = place(turn, search, { request, failed });
    return plan.outcome === 'embedded' ? { wanted, plan } : plan;
  }
  let run: Interval = { start: wanted.start, end: wanted.end };
  let transfer: Interval | undefined;
  const length = transferTime(request, policy);
  if (length > 0) {
    const cached = repository.whereCached(request, substrate);
    const plan = cached && probe(turn, cached, run);
    if (plan?.outcome === 'embedded') return { wanted, plan, run };
    transfer =
      wanted.kind === 'advance'
        ? repository.latestSlot({ start: turn.now, end: run.start }, length)
        : repository.earliestSlot(turn.now, length);
    if (!transfer || transfer.end >= notAfter) return refuse('infeasible', imageLate(request, length));
    if (transfer.end > run.start)
      run = { start: transfer.end, end: Math.min(notAfter, transfer.end + run.end - run.start) };
  }
  const plan = place(turn, search, { request, window: run, failed });
  if (plan.outcome === 'embedded') return { wanted, plan, run, transfer };
  const room =
    rearrange(turn, request, fitterOf(turn, { request }), run) ??
    (wanted.kind === 'advance' ? makeRoom(turn, request, run) : undefined);
  return room ? { wanted, run, transfer, ...room } : plan;
}

function imageLate({ id }: Request, length: number): Reason {
  const message = `The disk images take ${length / 1000} s to send, and cannot arrive before the term begins.`;
  return { code: 'image-late', message, element: id, retryable: true };
}

/** The suggestion of the earliest start, if there is one. */
function notNow<L extends Lease>(turn: Turn<L>, application: Application, wanted: Wanted): Reason[] {
  const { request, notAfter = END_OF_TIME } = application;
  const { repository } = turn.schedule;
  const idle = probe(turn, request);
  if (idle.outcome !== 'embedded' || quotaReasons(turn, application, idle).length > 0) return [];
  const fitter = fitterOf(turn, application, idle);
  const sending = transferTime(request, turn.world.policy);
  const from = Math.max(wanted.start, sending > 0 ? repository.earliestSlot(turn.now, sending).end : wanted.start);
  const duration = wanted.end - wanted.start;
  const start = earliestFit(turn, fitter, from, duration)?.window.start;
  if (start === undefined || start >= notAfter) return [];
  const [begin, end] = [formatTime(start), formatTime(Math.min(start + duration, notAfter))];
  return [
    {
      code: 'not-now',
      message: `The request does not fit in its term, but does from ${begin}.`,
      element: request.id,
      retryable: true,
      suggestion: { message: `Move the term to run from ${begin} to ${end}.`, element: request.id, start: begin, end },
    },
  ];
}
