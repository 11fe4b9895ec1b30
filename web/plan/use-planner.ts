import { call, callJson, documentBody, newIdempotencyKey, Problem } from '../api/client.ts';
import { useDraft } from '../api/session.ts';
import type { Plan, SliceView, Suggestion } from '../api/types.ts';
import { useTask } from '../api/use-task.ts';
import { addressOf } from '../parts/address.ts';
import { readFile } from './read-file.ts';

/** What the server said of one text. */
export interface Attempt {
  readonly text: string;
  readonly result: Plan | Problem;
  /** Booking the same answer twice, by a double click or a retry, makes one slice. */
  readonly idempotencyKey: string;
  /** The text before a suggestion was applied, if applying it lost comments. */
  readonly commented?: string;
}

export interface Planner {
  readonly text: string;
  readonly attempt?: Attempt;
  /** Trouble that says nothing about the request, such as a server that is down. */
  readonly problem?: Problem;
  readonly isBusy: boolean;
  readonly edit: (text: string) => void;
  readonly plan: (text: string) => void;
  /** Plans a text that the editor had, and leaves alone what has been typed since. */
  readonly check: (text: string) => void;
  readonly open: (file: File) => void;
  readonly follow: (suggestion: Suggestion) => void;
  readonly book: () => void;
}

const VERDICTS = new Set(['unreadable', 'too-large', 'invalid', 'infeasible', 'undecided']);

/** In XML, in Turtle, and in JSON with comments. */
const COMMENT = /<!--|(^|\s)(#\s|#$|\/\/|\/\*)|^\s*#/m;

async function attemptOf(text: string, answer: Promise<Plan>): Promise<Attempt> {
  const result = await answer.catch((error: unknown) => {
    if (error instanceof Problem && VERDICTS.has(error.outcome)) return error;
    throw error;
  });
  return { text, result, idempotencyKey: newIdempotencyKey() };
}

const dryRun = (text: string, signal: AbortSignal): Promise<Attempt> =>
  attemptOf(text, callJson<Plan>('v1/embed', { body: documentBody(text), signal }));

export function usePlanner(draft: string, initial?: string): Planner {
  const [text, setText] = useDraft(draft, initial);
  const { value: attempt, problem, isBusy, run } = useTask<Attempt>();

  /** The editor holds plain line feeds, so a text that differs from it in nothing else must not count as edited. */
  function embed(source: string, signal: AbortSignal): Promise<Attempt> {
    const lines = source.replace(/\r\n?/g, '\n');
    setText(lines);
    return dryRun(lines, signal);
  }

  async function followed(suggestion: Suggestion, signal: AbortSignal): Promise<Attempt> {
    const body = JSON.stringify({ document: text, suggestion });
    const changed = await (await call('v1/follow', { body, signal })).text();
    const losesComments = COMMENT.test(text) && !COMMENT.test(changed);
    return { ...(await embed(changed, signal)), commented: losesComments ? text : undefined };
  }

  /** The text is then planned again, since the plan that was shown has been taken. */
  async function booked({ idempotencyKey }: Attempt, signal: AbortSignal): Promise<Plan> {
    const [body, headers] = [documentBody(text), { 'Idempotency-Key': idempotencyKey }];
    const slice = await callJson<SliceView>('v1/slices', { body, headers });
    location.assign(addressOf('slices', slice.id));
    return callJson<Plan>('v1/embed', { body, signal });
  }

  return {
    text,
    attempt,
    problem,
    isBusy,
    edit: setText,
    plan: (source) => run((signal) => embed(source, signal)),
    check: (source) => run((signal) => dryRun(source, signal)),
    open: (file) => run(async (signal) => embed(await readFile(file), signal)),
    follow: (suggestion) => run((signal) => followed(suggestion, signal)),
    book: () => attempt && run((signal) => attemptOf(text, booked(attempt, signal))),
  };
}
