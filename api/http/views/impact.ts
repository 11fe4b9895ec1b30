import { z } from 'zod';
import { EFFECTS } from '../../../leasing/outlook/impact.ts';

const ids = z.array(z.string()).readonly();

const effectSchema = z
  .enum(EFFECTS)
  .describe('It switches to its backup, is planned anew beside the others, or has no way round.');

export const impactSchema = z
  .object({
    elements: ids.describe('The IRIs of what was taken to be down.'),
    slices: z.array(z.object({ id: z.string(), owner: z.string(), effect: effectSchema })).readonly(),
    backupsHit: ids.describe('The slices of which only a backup path is hit. Their traffic goes on as it is.'),
  })
  .meta({ id: 'Impact' });

export const singleFailuresSchema = z
  .object({
    failures: z.array(
      z.object({
        element: z.string(),
        kind: z.enum(['domain', 'switch', 'port', 'host']).optional().describe('Absent if it is no longer advertised.'),
        lost: ids.describe('The slices that its failure alone would lose.'),
      }),
    ),
  })
  .meta({ id: 'SingleFailures' });

export type ImpactView = z.infer<typeof impactSchema>;
export type SingleFailuresView = z.infer<typeof singleFailuresSchema>;
