import { z } from 'zod';
import { reasonSchema } from '../../formats/manifest/schemas.ts';
import type { Interval } from '../../leasing/lease.ts';
import { formatTime } from '../../model/units.ts';
import { OWNER_NAME, OWNER_NAME_RULE } from '../../service/caller.ts';

export const reasonsSchema = z.array(reasonSchema).readonly();

export const problemSchema = z
  .object({
    type: z.string(),
    title: z.string(),
    status: z.int(),
    detail: z.string(),
    outcome: z.string(),
    reasons: reasonsSchema,
    warnings: reasonsSchema,
  })
  .meta({ id: 'Problem', description: 'An RFC 9457 problem document.' });

export const validationSchema = z.object({
  outcome: z.enum(['valid', 'invalid']),
  reasons: reasonsSchema,
  warnings: reasonsSchema,
});

export const ownerSchema = z.string().regex(OWNER_NAME, OWNER_NAME_RULE);

export const advertisementNameSchema = z
  .string()
  .max(200)
  .regex(/^[^\p{Cc}]+$/u, 'must hold no control characters');

export const intervalSchema = z.object({ start: z.iso.datetime(), end: z.iso.datetime() });
export const intervalOf = ({ start, end }: Interval) => ({ start: formatTime(start), end: formatTime(end) });

const timeSchema = z.iso.datetime({ offset: true, error: 'must be a time with a zone, such as 2030-01-31T09:00:00Z' });

/** An RFC 3339 time, as milliseconds since 1970. */
export const instantSchema = timeSchema.transform(Date.parse);

/** In a query, where a typed `+` arrives as a space. */
export const momentSchema = z
  .string()
  .describe('`now`, or a time in RFC 3339 form.')
  .transform((text) => (text === 'now' ? new Date().toISOString() : text.replace(/ (?=\d\d:\d\d$)/, '+')))
  .pipe(instantSchema);

export const flagSchema = z.stringbool({ truthy: ['true', '1', 'yes', ''] }).meta({ type: 'boolean' });
