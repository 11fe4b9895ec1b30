import { z } from 'zod';
import type { Availability, Room } from '../../../leasing/outlook/availability.ts';
import type { Reason } from '../../../model/reason.ts';
import { formatTags } from '../../../model/tags.ts';
import { intervalOf, intervalSchema, reasonsSchema } from '../schemas.ts';

const roomSchema = z.object({
  available: z.boolean().describe('False if it cannot be had at all, not even with no bandwidth.'),
  bandwidth: z.number().nullable().describe('The most bit/s, both ways. Null if nothing on the way states a limit.'),
  ends: z
    .array(z.object({ id: z.string(), port: z.string(), tags: z.string().describe('Such as 100-199,300.') }))
    .describe('Each of its stitch ports, with the tags that can be had there at that bandwidth.'),
});

const linkSchema = roomSchema.extend({
  id: z.string(),
  periods: z.array(intervalSchema.extend(roomSchema.shape)).describe('The term, cut wherever the answer changes.'),
});

export const availabilitySchema = intervalSchema
  .extend({
    links: z.array(linkSchema).describe('What each can have through the whole term. All of it can be booked together.'),
    reasons: reasonsSchema.describe('Why some link cannot be had through the whole term.'),
    warnings: reasonsSchema,
  })
  .meta({ id: 'Availability' });

export type AvailabilityView = z.infer<typeof availabilitySchema>;

const roomView = ({ available, bandwidth, ends }: Room): z.infer<typeof roomSchema> => ({
  available,
  bandwidth: Number.isFinite(bandwidth) ? bandwidth : null,
  ends: ends.map((end) => ({ ...end, tags: formatTags(end.tags) })),
});

export function availabilityView(result: Availability & { readonly warnings: readonly Reason[] }): AvailabilityView {
  const links = result.links.map(({ id, periods, ...room }) => ({
    id,
    ...roomView(room),
    periods: periods.map((period) => ({ ...intervalOf(period), ...roomView(period) })),
  }));
  return { ...result, ...intervalOf(result), links };
}
