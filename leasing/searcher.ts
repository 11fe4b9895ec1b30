import { isDeepStrictEqual } from 'node:util';
import pLimit, { type LimitFunction } from 'p-limit';
import { type EmbedOptions, embed } from '../embedder/embed.ts';
import type { Booked } from '../embedder/load.ts';
import type { Substrate } from '../embedder/substrate.ts';
import type { Embedding, Plan } from '../model/plan.ts';
import type { Request } from '../model/request.ts';

/** Searches in two stages, so that a hard request does not hold up other callers. */
export interface Searcher {
  /** The steps that the request may search for on this thread. With 0, it goes straight to `search`. */
  quickBudget(request: Request): number;
  /** Searches on another thread, by default with the whole budget. */
  search(substrate: Substrate, request: Request, options: EmbedOptions): Promise<Embedding>;
}

export interface Question extends Omit<EmbedOptions, 'budget'> {
  readonly substrate: Substrate;
  readonly request: Request;
  /** Copies `booked`, if other bookings may change it during a long search. */
  snapshot?(): Booked;
  /** Whether a plan that a long search found can still be had. */
  stillFits?(plan: Plan): boolean;
  /** Makes a plan that no longer fits into one that does, if that is quick. */
  mend?(plan: Plan): Plan | undefined;
}

export type Search = (question: Question) => Embedding;

/** The search for a caller who only wants to know whether there is a plan. */
export const unexplained =
  (search: Search): Search =>
  (question) =>
    search({ ...question, explain: false });

/** How often a long search is repeated because others took what it found. */
const MAX_SEARCHES = 20;

/** By searcher, the line in which repeated searches wait. */
const lines = new WeakMap<Searcher, LimitFunction>();

/** Thrown to leave an attempt, and any lock that it holds, before a long search. */
export class Undecided {
  constructor(readonly question: Question) {}
}

/** Searches within the quick budget. If that settles nothing, it throws `Undecided`. */
function quickOnly(searcher: Searcher): Search {
  return ({ substrate, request, snapshot, stillFits: _, mend: __, ...options }) => {
    const budget = searcher.quickBudget(request);
    const quick = budget > 0 ? embed(substrate, request, { ...options, budget }) : undefined;
    if (quick && quick.outcome !== 'undecided') return quick;
    throw new Undecided({ substrate, request, ...options, booked: snapshot?.() ?? options.booked });
  };
}

/**
 * Runs `attempt`, which may hold a lock while it calls `search`. If the quick budget settles nothing, the attempt is
 * abandoned, the long search runs without the lock, and the attempt is made again with that answer.
 *
 * Searches that run side by side see the same free resources and choose alike, so all but one of them lose. The losers
 * then search one after another, and each sees what the one before it has booked.
 */
export function quickThenLong<T>(searcher: Searcher, attempt: (search: Search) => T | Promise<T>): Promise<T> {
  const quick = quickOnly(searcher);
  const line = lines.get(searcher) ?? pLimit(1);
  lines.set(searcher, line);
  // An attempt may ask for less once it is refused, and must not then wait for the same refusal again.
  const refusals: Answered[] = [];

  async function run(searches: number, isInLine: boolean, last?: Answered): Promise<T> {
    try {
      return await attempt((question) => {
        const known = [...refusals, ...(last ? [last] : [])];
        const reused = known.map((answered) => reuse(question, answered, isInLine)).find(Boolean);
        return reused ?? (searches < MAX_SEARCHES ? quick(question) : contended(question.request));
      });
    } catch (error) {
      if (!(error instanceof Undecided)) throw error;
      if (last && !isInLine) return line(() => run(searches, true));
      const { substrate, request, ...options } = error.question;
      const answer = await searcher.search(substrate, request, options);
      const answered = { asked: error.question, answer };
      if (answer.outcome !== 'embedded') refusals.push(answered);
      return run(searches + 1, isInLine, answered);
    }
  }
  return run(0, false);
}

interface Answered {
  readonly asked: Question;
  readonly answer: Embedding;
}

/** An answer is void once the advertisements, the links, or what it was to keep or to avoid, have changed. */
function reuse(
  { substrate, request, keep, failed, reroute, stillFits, mend }: Question,
  { asked, answer }: Answered,
  mends: boolean,
): Embedding | undefined {
  if (
    substrate !== asked.substrate ||
    !isDeepStrictEqual(
      [request.links, keep, failed, reroute],
      [asked.request.links, asked.keep, asked.failed, asked.reroute],
    )
  )
    return undefined;
  if (answer.outcome !== 'embedded' || (stillFits?.(answer) ?? true)) return answer;
  // Quick bookings do not wait in line, and a stream of them could otherwise beat a long search every time.
  return mends ? mend?.(answer) : undefined;
}

function contended({ id }: Request): Embedding {
  const message = 'Other bookings kept taking what the search had found. Try again.';
  return {
    outcome: 'undecided',
    reasons: [{ code: 'contended', message, element: id, retryable: true }],
    warnings: [],
  };
}
