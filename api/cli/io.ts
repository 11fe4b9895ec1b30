import { stripVTControlCharacters } from 'node:util';

export const EXIT_REFUSED = 1;
export const EXIT_UNUSABLE = 2;

/** Wrong usage that the option parser cannot see. It ends the command with status 2. */
export class UsageError extends Error {
  override readonly name = 'UsageError';
}

/** Writes a result to standard output. Nothing calls `process.exit`, so a slow pipe gets all of it. */
export function print(text: string): void {
  process.stdout.write(text.endsWith('\n') ? text : `${text}\n`);
}

export function printJson(value: unknown): void {
  print(JSON.stringify(value, null, 2));
}

/** Prints a result as JSON, if that is the format, and otherwise its text. */
export function printAs({ format }: { readonly format: string }, result: unknown, text: string): void {
  print(format === 'json' ? JSON.stringify(result, null, 2) : text);
}

/** Writes to standard error, where all that is not the result goes. */
export function note(text: string): void {
  process.stderr.write(`${stripVTControlCharacters(text).split('\n').map(printable).join('\n')}\n`);
}

/** Shows control characters as escapes, so that a document's text cannot drive the terminal. */
export function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, (character) => `\\x${character.charCodeAt(0).toString(16).padStart(2, '0')}`);
}

/** Aborts on SIGINT or SIGTERM. A second signal finds no listener, and so ends the process at once. */
export function stopSignal(): AbortSignal {
  const stopping = new AbortController();
  const stop = (signal: NodeJS.Signals): void => {
    process.off('SIGINT', stop).off('SIGTERM', stop);
    stopping.abort(signal);
  };
  process.on('SIGINT', stop).on('SIGTERM', stop);
  return stopping.signal;
}
