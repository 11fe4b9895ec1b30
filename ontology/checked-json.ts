import type { z } from 'zod';
import type { Source } from './description.ts';
import { lineOfPath, type Path, parseJson } from './json.ts';
import { readText } from './text.ts';
import { UnreadableError } from './unreadable.ts';

/** JSON that must fit a schema. Every fault names its line. */
export function readJsonAs<T>(
  schema: z.ZodType<T>,
  source: Source,
): { value: T; faultAt(path: Path, problem: string): UnreadableError } {
  const { name, text } = readText(source);
  const faultAt = (path: Path, problem: string): UnreadableError =>
    new UnreadableError(name, path.length > 0 ? `${path.join('.')}: ${problem}` : problem, lineOfPath(text, path));
  const error: z.core.$ZodErrorMap = ({ input }) => (input === undefined ? 'it is missing' : undefined);
  // A long file can have millions of faults, and one is reported.
  const context = { error, abortEarly: text.length > 2 ** 16 };
  const result = schema.safeParse(parseJson({ name, text }).value, context);
  if (result.success) return { value: result.data, faultAt };
  // A misspelt key is the likelier cause of one that is missing.
  const { issues } = result.error;
  const stray = issues.find((issue) => issue.code === 'unrecognized_keys');
  if (stray) throw faultAt([...stray.path, stray.keys[0]] as Path, 'there is no such setting');
  throw faultAt(issues[0]?.path as Path, issues[0]?.message as string);
}
