import { z } from 'zod';
import type { Progress } from '../../../leasing/provisioning/progress.ts';
import { STEP_STATES } from '../../../model/control-plane.ts';

const stepSchema = z.object({
  id: z.string(),
  key: z.string().describe('During a repair, one id may be here twice, under two keys.'),
  kind: z.string(),
  element: z.string(),
  domain: z.string().optional(),
  state: z.enum(STEP_STATES),
  tags: z.record(z.string(), z.int()).describe('By label.'),
  failures: z.int().optional().describe('Failed attempts in a row.'),
  error: z.string().optional(),
  output: z.record(z.string(), z.unknown()).optional().describe('What the handler says of it.'),
});

export const progressSchema: z.ZodType<Progress> = z
  .object({
    state: z.enum(['down', 'setting-up', 'up', 'stopped', 'tearing-down']),
    desired: z.enum(['up', 'stopped', 'down']),
    controlled: z.boolean().describe('A controller is looking after it.'),
    impairedBy: z.array(z.string()).describe('Failed domains and ports that the plan still uses.'),
    steps: z.array(stepSchema).describe('A step that is not listed is down.'),
  })
  .meta({ id: 'Progress' });
