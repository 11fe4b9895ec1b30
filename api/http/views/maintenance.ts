import { z } from 'zod';
import { MAINTENANCE_EFFECTS } from '../../../leasing/records.ts';
import type { Window } from '../../../service/maintenance.ts';
import { intervalOf, intervalSchema } from '../schemas.ts';

export const effectSchema = z
  .enum(MAINTENANCE_EFFECTS)
  .describe('It has moved off the element, will do so shortly before the window, or cannot and will be down.');

export const windowFactsSchema = intervalSchema.extend({
  id: z.string(),
  element: z.string().describe('The IRI of a domain, switch, port or host.'),
  message: z.string().optional(),
});

export const windowSchema = windowFactsSchema
  .extend({
    slices: z
      .array(z.object({ id: z.string(), effect: effectSchema }))
      .readonly()
      .describe('Those that it concerns, as far as the caller may see them.'),
  })
  .meta({ id: 'MaintenanceWindow' });

export type WindowView = z.infer<typeof windowSchema>;

export const windowView = (window: Window): WindowView => ({ ...window, ...intervalOf(window) });
