import { isDeepStrictEqual } from 'node:util';
import { type EmbedOptions, embed } from '../embedder/embed.ts';
import type { Booked } from '../embedder/load.ts';
import type { Substrate } from '../embedder/substrate.ts';
import type { Embedding, Plan } from '../model/plan.ts';
import type { Request } from '../model/request.ts';

export type SearchOptions = Omit<EmbedOptions, 'budget'>;

/** Searches in two stages, so that a hard request does not hold up other callers. */
export interface Searcher {
  /** The steps that the request may search for on this thread. With 0, it goes straight to `search`. */
  quickBudget(request: Request): number;
  /** Searches with the whole budget, on another thread. */
  search(substrate: Substrate, request: Request, options: SearchOptions): Promise<Embedding>;
}

export interface Question extends SearchOptions {
  readonly substrate: Substrate;
  readonly request: Request;
  /** Copies `booked`, if other bookings may change it during a long search. */
  snapshot?(): Booked;
  /** Whether a plan that a long search found can still be had. */
  stillFits?(plan: Plan): boolean;
}

export type Search = (question: Question) => Embedding;

/** How often a long search is repeated because others took what it found. */
const MAX_SEARCHES = 3;

/** Thrown to leave an attempt, and any lock that it holds, before a long search. */
export class Undecided {
  constructor(readonly question: Question) {}
}

/**
 * Runs `attempt`, which may hold a lock while it calls `search`. If the quick budget settles nothing, the attempt is
 * abandoned, the long search runs without the lock, and the attempt is made again with that answer.
 */
export async function quickThenLong<T>(searcher: Searcher, attempt: (search: Search) => T | Promise<T>): Promise<T> {
  let last: { readonly asked: Question; readonly answer: Embedding } | undefined;
  for (let searches = 0; ; searches++) {
    try {
      return await attempt((question) => {
        if (last && stillAnswers(question, last.asked, last.answer)) return last.answer;
        const { substrate, request, snapshot, stillFits: _, ...options } = question;
        const budget = searcher.quickBudget(request);
        const quick = budget > 0 ? embed(substrate, request, { ...options, budget }) : contended(request);
        if (quick.outcome !== 'undecided' || searches === MAX_SEARCHES) return quick;
        throw new Undecided({ substrate, request, ...options, booked: snapshot?.() ?? options.booked });
      });
    } catch (error) {
      if (!(error instanceof Undecided)) throw error;
      const { substrate, request, ...options } = error.question;
      last = { asked: error.question, answer: await searcher.search(substrate, request, options) };
    }
  }
}

/** An answer is void once the advertisements, or the plan that it was to keep, have changed. */
function stillAnswers({ substrate, keep, stillFits }: Question, asked: Question, answer: Embedding): boolean {
  if (substrate !== asked.substrate || !isDeepStrictEqual(keep, asked.keep)) return false;
  return answer.outcome !== 'embedded' || (stillFits?.(answer) ?? true);
}

function contended({ id }: Request): Embedding {
  const message = 'Other bookings kept taking what the search had found. Try again.';
  return {
    outcome: 'undecided',
    reasons: [{ code: 'contended', message, element: id, retryable: true }],
    warnings: [],
  };
}
