import { z } from 'zod';
import { HandlerError } from './handler.ts';

const MAX_QUOTED_CHARACTERS = 500;

export const outcomeSchema = z.object({
  labels: z.record(z.string(), z.object({ tag: z.int(), token: z.string().optional() })).optional(),
  busy: z.boolean().optional(),
  output: z.record(z.string(), z.unknown()).optional(),
});

export const findingSchema = outcomeSchema.extend({
  state: z.enum(['up', 'partial', 'down']),
  failed: z.array(z.string()).optional(),
});

export const quote = (text: string): string => text.trim().slice(0, MAX_QUOTED_CHARACTERS);

/** An answer that the ledger could not take is the handler's failure, found here. */
export function checkedAnswer<T>(schema: z.ZodType<T>, answer: unknown): T {
  const result = schema.safeParse(answer);
  if (result.success) return result.data;
  const problems = result.error.issues.map(({ path, message }) => [path.join('.'), message].filter(Boolean).join(': '));
  throw new HandlerError(`the reply is not as expected: ${quote(problems.join('; '))}`);
}
