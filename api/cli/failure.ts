import { RefusedError } from '../../service/errors.ts';
import { EXIT_REFUSED, EXIT_UNUSABLE, note, print, printJson } from './io.ts';
import { type Verdict, verdictText } from './text/reasons.ts';

/** Ends a command with a message and a status, and never a stack trace unless `SELVEDGE_DEBUG` asks for one. */
export function reportFailure(error: unknown, format?: string): void {
  if (error instanceof RefusedError) {
    reportRefusal(error.refusal, format);
    return;
  }
  const { message, stack } = error as Error;
  note(`selvedge: ${process.env.SELVEDGE_DEBUG ? stack : message}`);
  process.exitCode = EXIT_UNUSABLE;
}

/** A refusal is the result in `text` and `json`. Where a document was asked for, standard output stays empty. */
export function reportRefusal(refusal: Verdict, format: string | undefined, file?: string): void {
  process.exitCode = EXIT_REFUSED;
  if (format === 'json') printJson(refusal);
  else (format === 'text' ? print : note)(verdictText(refusal, file));
}
