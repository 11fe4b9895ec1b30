import { UnreadableError } from './unreadable.ts';

/**
 * Parsers and writers spend up to 100 bytes of memory on each escape in a value, or character that needs one. A boot
 * script of 4 MB has about 200,000.
 */
export const MAX_ESCAPES = 1_000_000;

export function tooManyEscapes(name: string, line?: number): UnreadableError {
  const problem = `one value has more than ${MAX_ESCAPES} escapes, line breaks or marks that need escaping`;
  return new UnreadableError(name, problem, line, 'too-large');
}

/** Counts the matches of a global pattern, and builds nothing. */
export function countMatches(text: string, pattern: RegExp): number {
  let count = 0;
  while (pattern.test(text)) count++;
  return count;
}

/** For JSON and Turtle, before they are parsed. A quote that is not escaped ends a value. */
export function requireFewBackslashes(name: string, text: string): void {
  if (text.length <= 2 * MAX_ESCAPES) return;
  const marks = /\\.|"/gs;
  for (let start = 0, count = 0; marks.test(text); start = marks.lastIndex) {
    const isEscape = marks.lastIndex - start > 1 && text[marks.lastIndex - 2] === '\\';
    count = isEscape ? count + 1 : 0;
    if (count > MAX_ESCAPES) throw tooManyEscapes(name);
  }
}
