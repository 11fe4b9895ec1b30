import { useEffect } from 'preact/hooks';
import { asProblem, type Problem } from './client.ts';
import { useTask } from './use-task.ts';

/** Long enough that someone who is typing does not ask at every key. */
export const TYPING_PAUSE_MS = 300;

export interface Preview<T> {
  readonly value?: T;
  readonly problem?: Problem;
  readonly isBusy: boolean;
}

/** The answer to a question that changes as the reader types. An answer to an earlier question is never given. */
export function usePreview<T>(
  question: string | undefined,
  ask: (question: string, signal: AbortSignal) => Promise<T>,
): Preview<T> {
  const { value: answer, run } = useTask<{ question: string; value?: T; problem?: Problem }>();
  useEffect(() => {
    if (question === undefined) return undefined;
    const answerTo = (signal: AbortSignal) =>
      ask(question, signal).then(
        (value) => ({ question, value }),
        (error: unknown) => ({ question, problem: asProblem(error) }),
      );
    const timer = setTimeout(() => run(answerTo), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [question]);
  return answer && answer.question === question ? { ...answer, isBusy: false } : { isBusy: question !== undefined };
}
