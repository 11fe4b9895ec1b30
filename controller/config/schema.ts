import { z } from 'zod';
import { MAX_CLAIM_SECONDS } from '../../model/control-plane.ts';
import { STEP_KINDS } from '../../model/workflow.ts';
import { PLAIN_DIRECTORY } from '../handlers/ssh/ssh.ts';

const name = z.string().min(1);
const kind = z.enum([...STEP_KINDS, 'component']);
const selector = z.strictObject({ id: name, kind, element: name, domain: name }).partial();
const seconds = (least: number): z.ZodNumber => z.number().min(least).max(86_400);
const entry = z.strictObject({ for: selector.optional() });

const url = z.url({ protocol: /^https?$/, abort: true }).refine((text) => {
  const { username, password } = new URL(text);
  return username === '' && password === '';
}, 'Put credentials in "headers", not in the URL');

const headers = z.record(
  z.string().regex(/^[\w!#$%&'*+.^`|~-]+$/),
  z.string().regex(/^[\t -~]*$/, 'Use printable ASCII'),
);

const handler = z.discriminatedUnion('type', [
  entry.extend({ type: z.literal('webhook'), url, headers: headers.optional() }),
  entry.extend({
    type: z.literal('command'),
    command: z.tuple([name], z.string(), 'Give the program and each argument as a list, since no shell splits them'),
  }),
  entry.extend({ type: z.literal('ovs'), directory: name }),
  entry.extend({
    type: z.literal('ssh'),
    knownHosts: name,
    identity: name,
    user: name.optional(),
    config: name.optional(),
    directory: z.string().regex(PLAIN_DIRECTORY, 'Use letters, digits and . _ / -').optional(),
    packages: z.array(url).optional(),
  }),
  entry.extend({ type: z.literal('module'), path: name, options: z.unknown().optional() }),
]);

export type HandlerEntry = z.output<typeof handler>;

export const configSchema = z
  .strictObject({
    keys: z.record(name, name),
    requireSignatures: z.boolean(),
    components: z
      .array(z.strictObject({ id: name, after: selector.optional(), before: selector.optional() }))
      .refine((all) => new Set(all.map(({ id }) => id)).size === all.length, 'Two components have the same id'),
    guards: z.array(
      z.strictObject({
        on: selector,
        by: selector,
        relevant: z.enum(['setup', 'teardown']),
        enabled: z.enum(['up', 'down']),
      }),
    ),
    attempts: z.int().min(1),
    backoffSeconds: seconds(0.001),
    maxBackoffSeconds: seconds(0.001),
    timeoutSeconds: seconds(0.1),
    probeSeconds: seconds(0.1),
    claimSeconds: z.number().min(0.5).max(MAX_CLAIM_SECONDS),
    concurrency: z.int().min(1),
  })
  .partial()
  .extend({ handlers: z.array(handler).min(1) });
