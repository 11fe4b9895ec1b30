import type { TaskStep } from '../model/task.ts';

/** One line of a controller's progress. */
export interface Notice {
  readonly level: 'info' | 'warn';
  readonly message: string;
  readonly slice?: string;
  readonly step?: TaskStep;
}

/** An error as one line, with its cause, which is where `fetch` says what went wrong. */
export function describeError(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  return error.cause instanceof Error && error.cause.message
    ? `${error.message}: ${error.cause.message}`
    : error.message;
}
