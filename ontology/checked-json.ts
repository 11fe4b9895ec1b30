import type { z } from 'zod';
import type { Source } from './description.ts';
import { lineOfPath, type Path, parseJson } from './json.ts';
import { readText } from './text.ts';
import { UnreadableError } from './unreadable.ts';

/** How a schema checks JSON of this length. A long text can have millions of faults, so there it stops at the first. */
export function checkingOf(length: number): { error: z.core.$ZodErrorMap; abortEarly: boolean } {
  return {
    error: ({ code, input }) => (code === 'invalid_type' && input === undefined ? 'it is missing' : undefined),
    abortEarly: length > 2 ** 16,
  };
}

/** JSON that must fit a schema. Every fault names its line. */
export function readJsonAs<T>(
  schema: z.ZodType<T>,
  source: Source,
): { value: T; faultAt(path: Path, problem: string): UnreadableError } {
  const { name, text } = readText(source);
  const faultAt = (path: Path, problem: string): UnreadableError =>
    new UnreadableError(name, path.length > 0 ? `${path.join('.')}: ${problem}` : problem, lineOfPath(text, path));
  const result = schema.safeParse(parseJson({ name, text }).value, checkingOf(text.length));
  if (result.success) return { value: result.data, faultAt };
  // A misspelt key is the likelier cause of one that is missing.
  const { issues } = result.error;
  const stray = issues.find((issue) => issue.code === 'unrecognized_keys');
  if (stray) throw faultAt([...stray.path, stray.keys[0]] as Path, 'there is no such setting');
  throw faultAt(issues[0]?.path as Path, issues[0]?.message as string);
}
