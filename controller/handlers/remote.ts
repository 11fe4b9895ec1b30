import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { z } from 'zod';
import type { Task } from '../../model/task.ts';
import { jsonIn } from '../../ontology/plain-json.ts';
import { checkedAnswer, findingSchema, outcomeSchema, quote } from './answers.ts';
import { type Action, type Call, type Handler, HandlerError } from './handler.ts';

const MAX_REPLY_BYTES = 2 ** 20;
const KEPT_ERROR_CHARACTERS = 400;

/** What a webhook or a command is given. */
export interface Message extends Omit<Call, 'signal'> {
  readonly action: Action;
  readonly task: Task;
}

/** `complaint` is set if the other side failed; its `text` may then say more. */
export type Send = (message: Message, signal: AbortSignal) => Promise<Reply>;

export interface Reply {
  readonly text: string;
  readonly complaint?: string;
  readonly permanent?: boolean;
}

const errorSchema = z.object({
  error: z.string(),
  permanent: z.boolean().optional(),
  failed: findingSchema.shape.failed,
});

/** A handler whose work is done by something that takes one JSON message and gives one JSON reply. */
export function remoteHandler(send: Send): Handler {
  async function ask(action: Action, task: Task, { signal, ...call }: Call): Promise<string> {
    const { text, complaint, permanent } = await send({ action, task, ...call }, signal);
    const { data } = errorSchema.safeParse(jsonIn(text));
    if (data) throw new HandlerError(data.error, { permanent: data.permanent ?? permanent, failed: data.failed });
    if (complaint === undefined) return text;
    throw new HandlerError(text.trim() ? `${complaint}: ${quote(text)}` : complaint, { permanent });
  }
  return {
    setup: async (task, call) => read(outcomeSchema, await ask('setup', task, call)),
    modify: async (task, call) => read(outcomeSchema, await ask('modify', task, call)),
    teardown: async (task, call) => void (await ask('teardown', task, call)),
    probe: async (task, call) => read(findingSchema, await ask('probe', task, call)),
  };
}

function read<T>(schema: z.ZodType<T>, text: string): T {
  const json = jsonIn(text.trim() || '{}');
  if (json === undefined) throw new HandlerError(`the reply is not JSON: ${quote(text)}`);
  return checkedAnswer(schema, json);
}

/** A reply's text, which must stay within the limit. */
export async function readReply(stream: AsyncIterable<Uint8Array>): Promise<string> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of stream) {
    bytes += chunk.length;
    if (bytes > MAX_REPLY_BYTES) throw new HandlerError(`the reply is larger than ${MAX_REPLY_BYTES / 2 ** 20} MiB`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}

/** Waits for a program to end, and gives its reply and the end of its standard error. */
export async function replyOf(child: ChildProcessWithoutNullStreams): Promise<Reply & { errors: string }> {
  let errors = '';
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    errors = (errors + text).slice(-KEPT_ERROR_CHARACTERS);
  });
  const [text] = await Promise.all([readReply(child.stdout), once(child, 'close')]);
  return { text, errors: errors.trim() };
}
